import { handle } from "../../kit/handle.ts";
import { clamp } from "../../kit/numbers.ts";
import type { Point } from "../../kit/pen.ts";
import type { Plot } from "../../kit/plot.ts";
import type { Figure } from "./figure.ts";
import { dragArea } from "./handles.ts";

/**
 * An eraser for a square image of `side` pixels that fills a plot from 0 to 1, with y upwards. A
 * stroke may begin anywhere. The arrow keys erase too, unless Space has lifted it.
 */
export function eraser(
  figure: Figure,
  plot: Plot,
  side: number,
  erase: (pixel: number) => void,
): void {
  const indexAt = (position: number) => clamp(Math.floor(position * side), 0, side - 1);
  let before: Point = [(side + 1) / 2 / side, (side - 1) / 2 / side];
  let isLifted = false;

  function strokeTo(to: Point): void {
    // A quick drag skips pixels, so the whole stretch is erased.
    for (let part = 0; part <= 1 && !isLifted; part += 1 / (2 * side)) {
      const [x, y] = before.map((from, axis) => from + part * (to[axis] - from));
      erase(indexAt(1 - y) * side + indexAt(x));
    }
    dot.value = before = to;
    figure.changed();
  }

  function setDown(isDown: boolean, at: Point): void {
    isLifted = !isDown;
    dot.element.classList.toggle("lifted", isLifted);
    strokeTo((before = at));
  }

  const dot = handle(plot, {
    label: "Eraser",
    color: "c4",
    value: before,
    step: 1 / side,
    describe: ([x, y]) =>
      `column ${indexAt(x) + 1}, row ${indexAt(1 - y) + 1}${isLifted ? ", lifted" : ""}`,
    onMove: strokeTo,
  });
  dot.element.addEventListener("keydown", (event) => {
    if (event.key !== " ") return;
    event.preventDefault();
    setDown(isLifted, before);
  });

  // The dot's reach covers several pixels, so a press on it must go through to the one beneath.
  dot.element.style.pointerEvents = "none";
  const inside = ([x, y]: Point): Point => [clamp(x), clamp(y)];
  const corners: [Point, Point] = [
    [0, 0],
    [1, 1],
  ];
  dragArea(
    plot,
    () => corners,
    (at) => {
      setDown(true, inside(at));
      return (to) => strokeTo(inside(to));
    },
  );
}
