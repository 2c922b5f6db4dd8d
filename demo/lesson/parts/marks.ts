import type { Matrix } from "linear-factors";
import { direction, times } from "../../kit/geometry.ts";
import type { Numbers } from "../../kit/numbers.ts";
import type { Pen, Point, Style } from "../../kit/pen.ts";
import type { PlotOptions } from "../../kit/plot.ts";
import { gaussianDensity, list, spaced } from "./numbers.ts";

/** The look of a truth or an answer, against which something is compared. */
export const REFERENCE: Style = { color: "ink", width: 1.25, dash: [5, 4] };

type Axes = Pick<PlotOptions, "x" | "y" | "axes" | "equal" | "margin">;

/** A plane with true angles, reaching at least `reach` from the origin. */
export function plane(reach: number, xLabel = "x₁", yLabel = "x₂"): Axes {
  const domain = [-reach, reach] as const;
  return { x: { domain, label: xLabel }, y: { domain, label: yLabel }, axes: "cross", equal: true };
}

/** A bar for each name, at 0, 1, 2, … */
export function categories(names: string[]): PlotOptions["x"] {
  return { domain: [-0.5, names.length - 0.5], ticks: [...names.keys()], format: (i) => names[i] };
}

/** Named traces one under another, over `duration`. Draw them with `lane`. */
export function lanes(
  names: string[],
  duration: number,
  label: string,
  { left = 62, headroom = 0.6 } = {},
): Axes {
  return {
    x: { domain: [0, duration], label },
    y: {
      domain: [names.length - 0.4, -headroom],
      ticks: [...names.keys()],
      format: (i) => names[i],
    },
    margin: { left },
  };
}

/** `reach` is the value that touches the next lane's edge. */
export function lane(pen: Pen, index: number, samples: Numbers, reach: number, style: Style): void {
  pen.trace(samples, { ...style, offset: index, gain: -0.5 / reach });
}

const coordinates = (points: Point[]) =>
  [points.map(([x]) => x), points.map(([, y]) => y)] as const;

export function dots(pen: Pen, points: Point[], style: Style & { radius?: number } = {}): void {
  pen.points(...coordinates(points), { color: "x", alpha: 0.5, ...style });
}

export function path(pen: Pen, points: Point[], style: Style & { fill?: boolean }): void {
  pen.line(...coordinates(points), style);
}

/** A thin line from each point to its partner. */
export function ties(pen: Pen, from: Point[], to: Point[], style: Style = {}): void {
  from.forEach((point, i) =>
    pen.segment(point, to[i], { color: "noise", width: 1, alpha: 0.6, ...style }),
  );
}

/** The points of a circle about the origin. */
export function ring(radius: number): Point[] {
  return spaced(0, 360, 91).map((angle) => direction(angle, radius));
}

export function circle(pen: Pen, radius: number): void {
  path(pen, ring(radius), { color: "rule", width: 1 });
}

/** The contour of a centred two-dimensional Gaussian at two standard deviations. */
export function ellipse(pen: Pen, covariance: Matrix, color: string): void {
  // The Cholesky factor [[a, 0], [b, c]] takes a circle to the contour.
  const a = Math.sqrt(covariance.get(0, 0));
  const b = covariance.get(1, 0) / a;
  const c = Math.sqrt(Math.max(0, covariance.get(1, 1) - b * b));
  const contour = ring(2).map(([u, v]): Point => [a * u, b * u + c * v]);
  path(pen, contour, { color, alpha: 0.08, fill: true });
  path(pen, contour, { color, width: 1.25 });
}

export function bars(
  pen: Pen,
  values: Numbers,
  { shift = 0, breadth = 0.6, ...style }: Style & { shift?: number; breadth?: number },
): void {
  for (let i = 0; i < values.length; i++) {
    pen.rect([i + shift - breadth / 2, 0], [i + shift + breadth / 2, values[i]], style);
  }
}

/** A function over the whole x axis. With `fill`, the area under it too. */
export function curve(pen: Pen, f: (x: number) => number, style: Style & { fill?: boolean }): void {
  const [left, right] = pen.x.domain();
  const points = spaced(left, right, 401).map((x): Point => [x, f(x)]);
  if (style.fill) path(pen, [[left, 0], ...points, [right, 0]], { ...style, alpha: 0.15 });
  path(pen, points, { width: 2, ...style, fill: false });
}

export function horizontal(pen: Pen, height: number): void {
  const [left, right] = pen.x.domain();
  pen.segment([left, height], [right, height], REFERENCE);
}

export function vertical(pen: Pen, at: number, style: Style = REFERENCE): void {
  const [bottom, top] = pen.y.domain();
  pen.segment([at, bottom], [at, top], style);
}

/** The density of standardized values, under the outline of the standard Gaussian. */
export function histogram(pen: Pen, values: Numbers, color: string, binCount = 41): void {
  const [left, right] = pen.x.domain();
  const width = (right - left) / binCount;
  const counts = list(binCount, () => 0);
  for (let i = 0; i < values.length; i++) {
    const bin = Math.floor((values[i] - left) / width);
    if (bin >= 0 && bin < binCount) counts[bin]++;
  }
  counts.forEach((count, bin) => {
    const density = count / (values.length * width);
    const [from, to] = [bin + 0.06, bin + 0.94].map((edge) => left + edge * width);
    pen.rect([from, 0], [to, density], { color, alpha: 0.7 });
  });
  curve(pen, gaussianDensity, REFERENCE);
}

/** A symbol in the formulas' italic, set a little beyond `at` in the direction `away`. */
export function symbol(pen: Pen, text: string, at: Point, color: string, away = at): void {
  const [dx, dy] = times(away, 22 / (Math.hypot(...away) || 1));
  const context = pen.begin({ color });
  context.font = "italic 17px KaTeX_Math, serif";
  context.textAlign = "center";
  context.textBaseline = "middle";
  context.fillText(text, pen.x(at[0]) + dx, pen.y(at[1]) - dy);
}
