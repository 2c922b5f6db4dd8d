/** The kit's draggable handle, in three forms, each tied to a key of the figure's URL. */
import { setAttributes } from "../../kit/dom.ts";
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
import { numberIn, pointIn } from "./settings.ts";

type Looks = Pick<HandleOptions, "label" | "color" | "step">;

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
      input.value = [clamp(across, ...x), clamp(up, ...y)];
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
    current = limit(Math.round(value / step) * step);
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
      current = limit(value);
      dot.value = place(current);
    },
  };
}

/** The top of a bar that stands at `at`. */
export function level(
  figure: Figure,
  plot: Plot,
  key: string,
  options: Looks & { at: number; value: number; range: Range; step: number },
): Input<number> {
  return scalar(figure, plot, key, {
    ...options,
    place: (value) => [options.at, value],
    read: ([, height]) => height,
    limit: (value) => clamp(value, ...options.range),
    format: fixed,
  });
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
