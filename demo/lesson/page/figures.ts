// Starts each figure of a page as the reader nears it.
import { find } from "../../kit/dom.ts";
import type { Figure } from "../runtime/figure.ts";

export const FIGURES = [...document.querySelectorAll<HTMLElement>("figure.live")];

/** Those that have started, by id. */
export const running = new Map<string, Figure>();
/** The settings that a figure is to start with, by id. */
export const queries = new Map<string, string>();

const starts = new Map<HTMLElement, Promise<void>>();
const FOCUSABLE = "a, button, select, input:not([hidden]), [tabindex]";

/** Its code, the kit and the WebAssembly are all fetched only now. */
async function load(element: HTMLElement): Promise<void> {
  const hint = find(".placeholder", element);
  try {
    const { mount } = await import("../runtime/mount.ts");
    const { figure, show } = await mount(element, queries.get(element.id) ?? "");
    const hadFocus = document.activeElement === hint;
    show();
    running.set(element.id, figure);
    if (hadFocus) passFocus(element, hint.dataset.entered === "backwards");
  } catch (error) {
    hint.className = "notice error";
    hint.textContent = `This figure could not start. Reload the page to try again. ${error}`;
  }
}

/** To where Tab or Shift+Tab would have led, had the figure been there. */
function passFocus(element: HTMLElement, isBackwards: boolean): void {
  const [, ...stops] = element.querySelectorAll<HTMLElement>(FOCUSABLE); // after the title's link
  stops.at(isBackwards ? -1 : 0)?.focus();
}

export async function start(element: HTMLElement): Promise<void> {
  if (!starts.has(element)) starts.set(element, load(element));
  await starts.get(element);
}

const nearViewport = new IntersectionObserver(
  (entries) => {
    for (const { target, isIntersecting } of entries) {
      if (isIntersecting) void start(target as HTMLElement);
    }
  },
  { rootMargin: "500px 0px" },
);

for (const element of FIGURES) {
  const hint = find(".placeholder", element);
  hint.textContent = "Loading the figure…";
  hint.tabIndex = 0; // It stands in for the controls, so that the keyboard does not pass them by.
  hint.addEventListener("focus", ({ relatedTarget }) => {
    const position = relatedTarget && hint.compareDocumentPosition(relatedTarget as Node);
    const isBackwards = Number(position) & Node.DOCUMENT_POSITION_FOLLOWING;
    hint.dataset.entered = isBackwards ? "backwards" : "forwards";
  });
  nearViewport.observe(element);
}
