import { el, setAttributes } from "../kit/dom.ts";
import { arrowSign } from "../kit/keys.ts";
import { clamp } from "../kit/numbers.ts";

const ARROW_STEP = 5;

/** The slider between before and after. It sets `--split` on the frame, and CSS does the rest. */
export function divider(frame: HTMLElement, split = 50): HTMLElement {
  const handle = el("div", {
    class: "divider",
    role: "slider",
    tabindex: 0,
    "aria-label": "Divider between before and after",
  });

  function moveTo(percent: number): void {
    split = clamp(percent, 0, 100);
    frame.style.setProperty("--split", `${split}%`);
    const rounded = Math.round(split);
    setAttributes(handle, { "aria-valuenow": rounded, "aria-valuetext": `${rounded}% before` });
  }

  handle.addEventListener("pointerdown", ({ pointerId }) => handle.setPointerCapture(pointerId));
  handle.addEventListener("pointermove", ({ pointerId, clientX }) => {
    if (!handle.hasPointerCapture(pointerId)) return;
    const { left, width } = frame.getBoundingClientRect();
    moveTo((100 * (clientX - left)) / width);
  });
  handle.addEventListener("keydown", (event) => {
    const step = { Home: -100, End: 100 }[event.key] ?? ARROW_STEP * arrowSign(event.key);
    if (!step) return;
    event.preventDefault();
    moveTo(split + step);
  });
  moveTo(split);
  return handle;
}
