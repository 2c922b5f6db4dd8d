import type { Scale } from "./axes.ts";
import { times } from "./geometry.ts";
import { type Numbers, peak } from "./numbers.ts";
import { color } from "./theme.ts";

export type Point = readonly [x: number, y: number];

export interface Style {
  /** A token of tokens.css, such as "x" or "c2". */
  color?: string;
  alpha?: number;
  /** Of a stroke, in pixels. */
  width?: number;
  dash?: number[];
}

/** Draws marks, given in data coordinates, on a plot's canvas. */
export class Pen {
  constructor(
    /** For marks of one's own. Its units are CSS pixels. */
    readonly context: CanvasRenderingContext2D,
    readonly x: Scale,
    readonly y: Scale,
  ) {}

  /** Sets the context's colours and stroke, and begins a path. */
  begin(style: Style = {}): CanvasRenderingContext2D {
    const { context } = this;
    context.fillStyle = context.strokeStyle = color(style.color ?? "ink");
    context.globalAlpha = style.alpha ?? 1;
    context.lineWidth = style.width ?? 1.5;
    context.lineJoin = "round";
    context.setLineDash(style.dash ?? []);
    context.beginPath();
    return context;
  }

  points(xs: Numbers, ys: Numbers, style: Style & { radius?: number } = {}): void {
    const context = this.begin(style);
    const radius = style.radius ?? 2;
    for (let i = 0; i < xs.length; i++) {
      const [left, top] = [this.x(xs[i]), this.y(ys[i])];
      if (radius <= 1) {
        // At this size a square looks the same, and is much quicker.
        context.fillRect(left - radius, top - radius, 2 * radius, 2 * radius);
      } else {
        context.beginPath();
        context.arc(left, top, radius, 0, 2 * Math.PI);
        context.fill();
      }
    }
  }

  /** A polyline, or with `fill` a polygon. */
  line(xs: Numbers, ys: Numbers, style: Style & { fill?: boolean } = {}): void {
    const context = this.begin(style);
    for (let i = 0; i < xs.length; i++) context.lineTo(this.x(xs[i]), this.y(ys[i]));
    if (style.fill) context.fill();
    else context.stroke();
  }

  segment(from: Point, to: Point, style?: Style): void {
    this.line([from[0], to[0]], [from[1], to[1]], style);
  }

  /** The whole line through the origin along a vector. */
  lineAlong(vector: Point, style: Style): void {
    const far = times(vector, (2 * peak(this.x.domain(), this.y.domain())) / Math.hypot(...vector));
    this.segment(times(far, -1), far, style);
  }

  arrow(from: Point, to: Point, style: Style = {}): void {
    const [dx, dy] = [this.x(to[0]) - this.x(from[0]), this.y(to[1]) - this.y(from[1])];
    const length = Math.hypot(dx, dy);
    const head = Math.min(10, length);
    const context = this.begin({ width: 2, ...style });
    context.save();
    context.translate(this.x(to[0]), this.y(to[1]));
    context.rotate(Math.atan2(dy, dx));
    context.moveTo(-length, 0);
    context.lineTo(-head, 0);
    context.stroke();
    context.beginPath();
    context.moveTo(0, 0);
    context.lineTo(-head, 0.45 * head);
    context.lineTo(-head, -0.45 * head);
    context.fill();
    context.restore();
  }

  /** A filled rectangle between two corners: a bar, or a cell of a heat map. */
  rect(from: Point, to: Point, style?: Style): void {
    const [left, top] = [this.x(from[0]), this.y(from[1])];
    this.begin(style).fillRect(left, top, this.x(to[0]) - left, this.y(to[1]) - top);
  }

  /**
   * Evenly spaced samples, over the whole x axis, drawn at offset + gain · sample.
   * Where many share a pixel it draws their range, so no peak is lost.
   */
  trace(samples: Numbers, style: Style & { offset?: number; gain?: number } = {}): void {
    const { offset = 0, gain = 1 } = style;
    const [left, right] = this.x.range();
    const width = right - left;
    const perColumn = Math.max(1, Math.floor(samples.length / (2 * width)));
    const context = this.begin({ width: 1, ...style });
    for (let first = 0; first < samples.length; first += perColumn) {
      let [low, high] = [Infinity, -Infinity];
      for (let i = first; i < Math.min(first + perColumn, samples.length); i++) {
        if (samples[i] < low) low = samples[i];
        if (samples[i] > high) high = samples[i];
      }
      const at = left + (width * first) / (samples.length - 1);
      context.lineTo(at, this.y(offset + gain * low));
      if (high > low) context.lineTo(at, this.y(offset + gain * high));
    }
    context.stroke();
  }

  /** Text with a halo that keeps it legible over other marks. `dx` and `dy` are in pixels. */
  text(
    text: string,
    at: Point,
    style: Style & { align?: CanvasTextAlign; dx?: number; dy?: number } = {},
  ): void {
    const context = this.begin({ ...style, width: 3 });
    const [left, top] = [this.x(at[0]) + (style.dx ?? 0), this.y(at[1]) + (style.dy ?? 0)];
    context.font = `500 12px ${color("sans")}`;
    context.textAlign = style.align ?? "center";
    context.textBaseline = "middle";
    context.strokeStyle = color("surface");
    context.strokeText(text, left, top);
    context.fillText(text, left, top);
  }

  /** A picture stretched over the whole plotting area. */
  image(source: CanvasImageSource): void {
    const [left, right] = this.x.range();
    const [bottom, top] = this.y.range();
    this.begin().drawImage(source, left, top, right - left, bottom - top);
  }
}
