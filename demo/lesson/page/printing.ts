// A page cannot make the browser's print dialog wait, so the lesson opens it once all is drawn.
import { button } from "../../kit/controls.ts";
import { el, find } from "../../kit/dom.ts";
import { FIGURES, running, start } from "./figures.ts";

export function offerPrinting(): void {
  const progress = el("p", { class: "print-progress", role: "status" });
  let drawing: Promise<void> | undefined;
  let isWaitingToPrint = false;

  async function drawAll(): Promise<void> {
    let left = FIGURES.length;
    const draw = async (element: HTMLElement) => {
      progress.textContent = "Drawing the figures for printing…";
      await start(element);
      await running.get(element.id)?.finish();
      progress.textContent = `Drawing the figures for printing: ${--left} to go…`;
    };
    await Promise.all(FIGURES.map(draw));
    progress.textContent = "";
    drawing = undefined;
  }

  const prepare = () => (drawing ??= drawAll());

  async function printWhenDrawn(): Promise<void> {
    if (isWaitingToPrint) return;
    isWaitingToPrint = true;
    await prepare();
    print();
    isWaitingToPrint = false;
  }

  addEventListener("keydown", (event) => {
    if (
      event.key !== "p" ||
      !(event.ctrlKey || event.metaKey) ||
      event.altKey ||
      event.defaultPrevented
    )
      return;
    event.preventDefault();
    void printWhenDrawn();
  });
  // From the browser's menu: too late for this print, but in time for the next.
  addEventListener("beforeprint", () => isWaitingToPrint || prepare());
  matchMedia("print").addEventListener(
    "change",
    ({ matches }) => matches && !isWaitingToPrint && prepare(),
  );

  const printButton = button("Print the lesson", printWhenDrawn, { small: true });
  find(".lesson-intro").append(el("div", { class: "print-tools" }, printButton, progress));
}
