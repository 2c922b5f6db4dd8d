import type { Scale } from "./axes.ts";
import { setAttributes, svg } from "./dom.ts";
import { fixed } from "./format.ts";
import { ARROWS } from "./keys.ts";
import { clamp } from "./numbers.ts";
import type { Point } from "./pen.ts";
import type { Plot } from "./plot.ts";

export interface HandleOptions {
  label: string;
  value: Point;
  /** A colour token; "w" by default. */
  color?: string;
  /** How far an arrow key moves it, in data units (five times as far with Shift). */
  step?: number;
  /** Maps where the visitor points to the nearest allowed place: a circle, a line, a box. */
  constrain?: (point: Point) => Point;
  /** What a screen reader says; by default the two coordinates. */
  describe?: (point: Point) => string;
  onMove: (point: Point) => void;
}

export interface Handle {
  readonly element: SVGElement;
  /** Setting it moves the handle and redraws the plot, without calling `onMove`. */
  value: Point;
}

function clampTo(scale: Scale, value: number): number {
  return clamp(value, Math.min(...scale.domain()), Math.max(...scale.domain()));
}

/** A point of a plot that moves by mouse, finger or arrow keys. Each move redraws the plot. */
export function handle(plot: Plot, options: HandleOptions): Handle {
  const { constrain = (point) => point, describe = ([x, y]) => `${fixed(x)}, ${fixed(y)}` } =
    options;
  const element = svg(
    "g",
    {
      class: "handle",
      style: `color: var(--${options.color ?? "w"})`,
      tabindex: 0,
      role: "slider",
      "aria-roledescription": "draggable point",
      "aria-label": options.label,
    },
    svg("circle", { class: "handle-reach", r: 22 }),
    svg("circle", { class: "handle-halo", r: 13 }),
    svg("circle", { class: "handle-dot", r: 7 }),
  );
  let value = options.value;
  let grip: Point = [0, 0];

  function set(point: Point): void {
    value = point;
    setAttributes(element, { "aria-valuenow": value[0], "aria-valuetext": describe(value) });
    plot.redraw();
  }

  function moveTo(x: number, y: number): void {
    set(constrain([clampTo(plot.x, x), clampTo(plot.y, y)]));
    options.onMove(value);
  }

  // Safari ignores touch-action inside an SVG, and would scroll the page.
  element.addEventListener("touchstart", (event) => event.preventDefault(), { passive: false });
  element.addEventListener("pointerdown", (event) => {
    const [x, y] = plot.locate(event);
    grip = [value[0] - x, value[1] - y];
    element.setPointerCapture(event.pointerId);
  });
  element.addEventListener("pointermove", (event) => {
    if (!element.hasPointerCapture(event.pointerId)) return;
    const [x, y] = plot.locate(event);
    moveTo(x + grip[0], y + grip[1]);
  });
  element.addEventListener("keydown", (event) => {
    const direction = ARROWS[event.key];
    if (!direction) return;
    event.preventDefault();
    const [dx, dy] = [plot.x, plot.y].map((scale, axis) => {
      const step = options.step ?? (scale.domain()[1] - scale.domain()[0]) / 50;
      return direction[axis] * step * (event.shiftKey ? 5 : 1);
    });
    moveTo(value[0] + dx, value[1] + dy);
  });

  plot.overlay.append(element);
  plot.afterDraw.add(() =>
    setAttributes(element, {
      transform: `translate(${plot.x(value[0])} ${plot.y(value[1])})`,
      "aria-valuemin": Math.min(...plot.x.domain()),
      "aria-valuemax": Math.max(...plot.x.domain()),
    }),
  );
  set(value);
  return {
    element,
    get value() {
      return value;
    },
    set value(point) {
      set(point);
    },
  };
}
