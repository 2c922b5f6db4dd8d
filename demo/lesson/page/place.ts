// A browser restores a scroll position in pixels, and figures that have yet to start are of other
// heights. So the lesson remembers for itself where the reader was, and how they had set things.
import { FIGURES, queries, running } from "./figures.ts";

const KEY = "linear-factors lesson";

interface Place {
  /** The first block in view, and how far down the window it began. */
  block: number;
  top: number;
  figures: { id: string; query: string; height: number }[];
}

const blocks = () => [...document.querySelectorAll(".lesson-intro, .chapter > *")];

function save(): void {
  const boxes = blocks().map((block) => block.getBoundingClientRect());
  const block = boxes.findIndex(({ bottom }) => bottom > 0);
  const figures = FIGURES.map((element) => ({
    id: element.id,
    query: running.get(element.id)?.settings.query() ?? queries.get(element.id) ?? "",
    height: element.getBoundingClientRect().height,
  }));
  sessionStorage.setItem(
    KEY,
    JSON.stringify({ block, top: boxes[block]?.top, figures } satisfies Place),
  );
}

function restore({ block, top, figures }: Place): void {
  for (const { id, query, height } of figures) {
    queries.set(id, query);
    FIGURES.find((element) => element.id === id)?.style.setProperty("--height", `${height}px`);
  }
  const align = () => scrollBy(0, (blocks()[block]?.getBoundingClientRect().top ?? top) - top);
  align();
  addEventListener("pageshow", align, { once: true }); // after the browser's own attempt
}

export function keepPlace(): void {
  const [{ type }] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  try {
    const saved = sessionStorage.getItem(KEY);
    addEventListener("pagehide", save);
    if (saved && type === "back_forward") restore(JSON.parse(saved));
  } catch {
    // Where storage is forbidden, the browser's position has to do.
  }
}
