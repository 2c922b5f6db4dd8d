import { showPixels } from "../../kit/canvas.ts";
import { clamp, type Numbers, peak } from "../../kit/numbers.ts";
import type { Pen, Point } from "../../kit/pen.ts";
import type { PlotOptions } from "../../kit/plot.ts";
import { rgb } from "../../kit/theme.ts";

/** A value's red, green and blue. */
export type Shade = (value: number) => number[];

const blend = (from: number[], to: number[], amount: number) =>
  from.map((start, i) => start + (to[i] - start) * clamp(amount));

/** From blank at 0 to a token's colour at `full`. */
export function inked(token: string, full: number): Shade {
  const [blank, ink] = [rgb("sunken"), rgb(token)];
  return (value) => blend(blank, ink, value / full);
}

/** A token's colour for positive values, and grey for negative ones. */
export function signed(token: string, full: number): Shade {
  const [positive, negative] = [inked(token, full), inked("noise", full)];
  return (value) => (value < 0 ? negative(-value) : positive(value));
}

/** Black at −`full`, white at `full`, whatever the colour scheme: for light and dark themselves. */
export function grey(full: number): Shade {
  return (value) => blend([0, 0, 0], [255, 255, 255], 0.5 + value / (2 * full));
}

export function largestMagnitude(values: Numbers): number {
  return peak(values) || 1;
}

/** A bare plot of `columns` × `rows` units, with y growing downwards as in an image. */
export function sheet(
  columns: number,
  rows: number,
): Pick<PlotOptions, "x" | "y" | "axes" | "aspect"> {
  return {
    x: { domain: [0, columns] },
    y: { domain: [rows, 0] },
    axes: "none",
    aspect: columns / rows,
  };
}

const scratch = new OffscreenCanvas(1, 1);

/** Values, row after row of `columns`, as sharp pixels between two corners. */
export function pixels(
  pen: Pen,
  values: Numbers,
  columns: number,
  shade: Shade,
  [from, to]: [Point, Point],
): void {
  const image = new ImageData(columns, values.length / columns);
  image.data.fill(255);
  for (let i = 0; i < values.length; i++) image.data.set(shade(values[i]), 4 * i);
  showPixels(scratch, image);

  const context = pen.begin();
  const [left, top] = [pen.x(from[0]), pen.y(from[1])];
  context.imageSmoothingEnabled = false;
  context.drawImage(scratch, left, top, pen.x(to[0]) - left, pen.y(to[1]) - top);
}

/** A square image in one cell of a `sheet`. */
export function tile(
  pen: Pen,
  values: Numbers,
  shade: Shade,
  [x, y]: Point,
  { gap = 0.04, size = 1 } = {},
): void {
  pixels(pen, values, Math.sqrt(values.length), shade, [
    [x + gap, y + gap],
    [x + size - gap, y + size - gap],
  ]);
}

/** The cell of a `sheet` that comes at `index` in reading order. */
export function cell(index: number, columns: number): Point {
  return [index % columns, Math.floor(index / columns)];
}
