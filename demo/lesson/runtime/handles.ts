/** The kit's draggable handle, in three forms, each tied to a key of the figure's URL. */
import { setAttributes, svg } from "../../kit/dom.ts";
import { fixed } from "../../kit/format.ts";
import { angleOf, direction, minus, ORIGIN, pair, plus } from "../../kit/geometry.ts";
import { handle, type HandleOptions } from "../../kit/handle.ts";
import { arrowSign } from "../../kit/keys.ts";
import { clamp } from "../../kit/numbers.ts";
import type { Point } from "../../kit/pen.ts";
import type { Plot } from "../../kit/plot.ts";
import type { Range } from "../parts/numbers.ts";
import type { Input } from "./derived.ts";
import type { Figure } from "./figure.ts";
import { numberIn, pointIn, rounded } from "./settings.ts";

type Looks = Pick<HandleOptions, "label" | "color" | "step">;

/** To a thousandth of the range, or a little finer. */
function within(value: number, [min, max]: Range): number {
  const decimals = Math.max(0, 3 - Math.floor(Math.log10(max - min)));
  return Number(clamp(value, min, max).toFixed(decimals)) || 0;
}

/** A part of a plot, under its handles, in which a drag may begin. `onPress` gives what follows it. */
export function dragArea(
  plot: Plot,
  corners: () => [Point, Point],
  onPress: (at: Point) => (to: Point) => void,
): void {
  const area = svg("rect", { class: "drag-area" });
  let follow: ((to: Point) => void) | undefined;
  // Safari ignores touch-action inside an SVG, and would scroll the page.
  area.addEventListener("touchstart", (event) => event.preventDefault(), { passive: false });
  area.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    area.setPointerCapture(event.pointerId);
    follow = onPress(plot.locate(event));
  });
  area.addEventListener("pointermove", (event) => {
    if (area.hasPointerCapture(event.pointerId)) follow?.(plot.locate(event));
  });
  plot.overlay.prepend(area);
  plot.afterDraw.add(() => {
    const [[x1, y1], [x2, y2]] = corners().map(([x, y]) => [plot.x(x), plot.y(y)]);
    const [width, height] = [Math.abs(x2 - x1), Math.abs(y2 - y1)];
    setAttributes(area, { x: Math.min(x1, x2), y: Math.min(y1, y2), width, height });
  });
}

/** A point that moves freely within a box. With `from`, it is the tip of a vector that starts there. */
export function point(
  figure: Figure,
  plot: Plot,
  key: string,
  options: Looks & { value: Point; x: Range; y: Range; from?: Input<Point> },
): Input<Point> {
  const { x, y, from = { value: ORIGIN } } = options;
  const input = { value: options.value };
  input.value = figure.settings.add(key, pointIn(x, y), options.value, () => input.value);
  const dot = handle(plot, {
    ...options,
    describe: () => pair(input.value),
    onMove(to) {
      const [across, up] = minus(to, from.value);
      input.value = [within(across, x), within(up, y)];
      figure.changed();
    },
  });
  figure.onRefresh(() => (dot.value = plus(from.value, input.value)));
  return input;
}

/** A number shown as a handle at `place(value)`. Each arrow key adds or takes away one `step`. */
function scalar(
  figure: Figure,
  plot: Plot,
  key: string,
  options: Looks & {
    value: number;
    range: Range;
    step: number;
    place: (value: number) => Point;
    read: (point: Point) => number;
    limit: (value: number) => number;
    format: (value: number) => string;
  },
): Input<number> {
  const { range, step, place, read, limit, format } = options;
  let current = figure.settings.add(key, numberIn(range), options.value, (): number => current);

  function moveTo(value: number): void {
    current = rounded(limit(Math.round(value / step) * step));
    dot.value = place(current);
    figure.changed();
  }

  const dot = handle(plot, {
    ...options,
    value: place(current),
    describe: () => format(current),
    onMove: (to) => moveTo(read(to)),
  });
  dot.element.addEventListener(
    "keydown",
    (event) => {
      const sign = arrowSign(event.key);
      if (!sign) return;
      event.preventDefault();
      event.stopImmediatePropagation();
      moveTo(current + sign * step * (event.shiftKey ? 5 : 1));
    },
    { capture: true },
  );
  plot.afterDraw.add(() =>
    setAttributes(dot.element, {
      "aria-valuenow": current,
      "aria-valuemin": range[0],
      "aria-valuemax": range[1],
    }),
  );
  return {
    get value() {
      return current;
    },
    set value(value) {
      current = rounded(limit(value));
      dot.value = place(current);
    },
  };
}

/** The height of a bar that stands at `at`. The bar can be dragged, and so can the dot on its end. */
export function level(
  figure: Figure,
  plot: Plot,
  key: string,
  options: Looks & { at: number; value: number; range: Range; step: number },
): Input<number> {
  const { at, step } = options;
  const input = scalar(figure, plot, key, {
    ...options,
    place: (value) => [at, value],
    read: ([, height]) => height,
    limit: (value) => clamp(value, ...options.range),
    format: fixed,
  });
  const bar = (): [Point, Point] => [
    [at - 0.25, 0],
    [at + 0.25, input.value],
  ];
  dragArea(plot, bar, ([, pressed]) => {
    const grip = input.value - pressed;
    return ([, height]) => {
      input.value = Math.round((height + grip) / step) * step;
      figure.changed();
    };
  });
  return input;
}

/** An angle in degrees, turned on a circle about the origin. Its key is "angle". */
export function dial(
  figure: Figure,
  plot: Plot,
  options: Looks & { value: number; radius: number },
): Input<number> {
  return scalar(figure, plot, "angle", {
    ...options,
    range: [0, 360],
    step: 1,
    place: (angle) => direction(angle, options.radius),
    read: angleOf,
    limit: (angle) => (angle + 360) % 360,
    format: (angle) => `${fixed(angle, 0)} degrees`,
  });
}
