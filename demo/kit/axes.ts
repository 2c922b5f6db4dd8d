import type { ScaleLinear } from "d3-scale";
import { svg } from "./dom.ts";

export type Scale = ScaleLinear<number, number>;

export interface Axis {
  label?: string;
  /** Where the ticks go: by default at round numbers. `[]` for none. */
  ticks?: number[];
  format?: (value: number) => string;
}

const PIXELS_PER_TICK = { x: 80, y: 50 };

function ticksOf(scale: Scale, axis: Axis, spacing: number): [pixel: number, text: string][] {
  const [start, end] = scale.range();
  const count = Math.max(2, Math.abs(end - start) / spacing);
  const format = axis.format ?? scale.tickFormat(count);
  return (axis.ticks ?? scale.ticks(count)).map((value) => [scale(value), format(value)]);
}

/** Grid lines, tick labels and axis titles around the area that the scales map to. */
export function frameAxes(x: Scale, y: Scale, xAxis: Axis, yAxis: Axis): SVGElement[] {
  const [left, right] = x.range();
  const [bottom, top] = y.range();
  const centred = { "text-anchor": "middle" };
  const title = { ...centred, class: "axis-label" };
  return [
    ...ticksOf(x, xAxis, PIXELS_PER_TICK.x).flatMap(([at, text]) => [
      svg("line", { x1: at, x2: at, y1: top, y2: bottom + 4 }),
      svg("text", { ...centred, x: at, y: bottom + 16 }, text),
    ]),
    ...ticksOf(y, yAxis, PIXELS_PER_TICK.y).flatMap(([at, text]) => [
      svg("line", { x1: left - 4, x2: right, y1: at, y2: at }),
      svg("text", { "text-anchor": "end", x: left - 7, y: at + 4 }, text),
    ]),
    svg("line", { class: "axis-line", x1: left, x2: right, y1: bottom, y2: bottom }),
    svg("text", { ...title, x: (left + right) / 2, y: bottom + 33 }, xAxis.label),
    svg(
      "text",
      { ...title, transform: `translate(11 ${(top + bottom) / 2}) rotate(-90)` },
      yAxis.label,
    ),
  ];
}

/** Two lines through the origin, with their titles at the positive ends. */
export function crossAxes(x: Scale, y: Scale, xAxis: Axis, yAxis: Axis): SVGElement[] {
  const [left, right] = x.range();
  const [bottom, top] = y.range();
  return [
    svg("line", { class: "axis-line", x1: left, x2: right, y1: y(0), y2: y(0), opacity: 0.6 }),
    svg("line", { class: "axis-line", x1: x(0), x2: x(0), y1: top, y2: bottom, opacity: 0.6 }),
    svg(
      "text",
      { class: "axis-label", "text-anchor": "end", x: right - 4, y: y(0) + 15 },
      xAxis.label,
    ),
    svg(
      "text",
      { class: "axis-label", "text-anchor": "end", x: x(0) - 6, y: top + 13 },
      yAxis.label,
    ),
  ];
}
