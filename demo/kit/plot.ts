import { scaleLinear } from "d3-scale";
import { type Axis, crossAxes, frameAxes, type Scale } from "./axes.ts";
import { el, svg } from "./dom.ts";
import { Pen, type Point } from "./pen.ts";
import { darkScheme } from "./theme.ts";

export interface PlotAxis extends Axis {
  domain: readonly [number, number];
}

type Margin = Record<"top" | "right" | "bottom" | "left", number>;

export interface PlotOptions {
  /** What the picture shows, for those who cannot see it. */
  label: string;
  x: PlotAxis;
  y: PlotAxis;
  /** "frame" (the default) has a grid and ticks; "cross" has two lines through the origin. */
  axes?: "frame" | "cross" | "none";
  /** Width over height, 1.5 by default. The width is the container's. */
  aspect?: number;
  /** A fixed height in pixels, instead of `aspect`. */
  height?: number;
  /** Widens one domain so that a unit is as long on both axes, and angles are true. */
  equal?: boolean;
  margin?: Partial<Margin>;
  draw: (pen: Pen) => void;
}

function widen(scale: Scale, factor: number): void {
  const [low, high] = scale.domain();
  const extra = ((high - low) * (Math.max(1, factor) - 1)) / 2;
  scale.domain([low - extra, high + extra]);
}

function pixelsPerUnit(scale: Scale): number {
  return Math.abs(scale(1) - scale(0));
}

/**
 * Axes in SVG, marks on a canvas, and handles in SVG on top. It draws itself when it is first laid
 * out, when it is resized, when the colour scheme changes, and on `redraw()`.
 */
export class Plot {
  readonly element: HTMLElement;
  readonly x: Scale = scaleLinear();
  readonly y: Scale = scaleLinear();
  /** The top layer, for handles and for SVG marks of one's own. */
  readonly overlay = svg("svg");
  /** Called after each drawing, when the scales are up to date. */
  readonly afterDraw = new Set<() => void>();

  private readonly axes = svg("svg", { class: "plot-axes", "aria-hidden": "true" });
  private readonly canvas: HTMLCanvasElement;
  private readonly resizes = new ResizeObserver(() => this.render());
  private pendingFrame = 0;
  private axesAreStale = true;
  private size = "";

  constructor(private readonly options: PlotOptions) {
    const { height, aspect = 1.5, label } = options;
    const style = height ? `height: ${height}px` : `aspect-ratio: ${aspect}`;
    this.canvas = el("canvas", { role: "img", "aria-label": label });
    this.element = el("div", { class: "plot", style }, this.axes, this.canvas, this.overlay);
    this.resizes.observe(this.element);
    darkScheme.addEventListener("change", this.recolour);
  }

  /** Asks for a drawing at the next frame. Many calls make one drawing. */
  readonly redraw = (): void => {
    this.pendingFrame ||= requestAnimationFrame(() => this.render());
  };

  /** At once, since printing turns a dark page light and waits for no frame. */
  private readonly recolour = (): void => this.render();

  /** Changes domains, titles or ticks. */
  setAxes(axes: { x?: Partial<PlotAxis>; y?: Partial<PlotAxis> }): void {
    this.options.x = { ...this.options.x, ...axes.x };
    this.options.y = { ...this.options.y, ...axes.y };
    this.axesAreStale = true;
    this.redraw();
  }

  /** Where a pointer is, in data coordinates. */
  locate(event: MouseEvent): Point {
    const { left, top } = this.element.getBoundingClientRect();
    return [this.x.invert(event.clientX - left), this.y.invert(event.clientY - top)];
  }

  /** Removes a plot that the page no longer needs. */
  dispose(): void {
    cancelAnimationFrame(this.pendingFrame);
    this.resizes.disconnect();
    darkScheme.removeEventListener("change", this.recolour);
    this.element.remove();
  }

  private layOut(width: number, height: number): void {
    const { x, y, axes = "frame", equal } = this.options;
    const margin = {
      ...(axes === "frame"
        ? { top: 8, right: 12, bottom: x.label ? 38 : 22, left: y.label ? 52 : 38 }
        : { top: 0, right: 0, bottom: 0, left: 0 }),
      ...this.options.margin,
    };
    this.x.domain(x.domain).range([margin.left, width - margin.right]);
    this.y.domain(y.domain).range([height - margin.bottom, margin.top]);
    if (equal) {
      const ratio = pixelsPerUnit(this.x) / pixelsPerUnit(this.y);
      widen(this.x, ratio);
      widen(this.y, 1 / ratio);
    }
    if (axes === "none") return;
    this.axes.replaceChildren(...(axes === "frame" ? frameAxes : crossAxes)(this.x, this.y, x, y));
  }

  private render(): void {
    cancelAnimationFrame(this.pendingFrame);
    this.pendingFrame = 0;
    const { clientWidth: width, clientHeight: height } = this.element;
    const context = this.canvas.getContext("2d");
    if (!width || !height || !context) return;

    const size = `${width} ${height} ${devicePixelRatio}`;
    if (size !== this.size) {
      this.canvas.width = Math.round(width * devicePixelRatio);
      this.canvas.height = Math.round(height * devicePixelRatio);
    }
    if (size !== this.size || this.axesAreStale) this.layOut(width, height);
    this.size = size;
    this.axesAreStale = false;

    const [left, right] = this.x.range();
    const [bottom, top] = this.y.range();
    const bleed = 4; // so that a point on the edge is drawn whole
    context.save();
    context.scale(this.canvas.width / width, this.canvas.height / height);
    context.clearRect(0, 0, width, height);
    context.beginPath();
    context.rect(left - bleed, top - bleed, right - left + 2 * bleed, bottom - top + 2 * bleed);
    context.clip();
    this.options.draw(new Pen(context, this.x, this.y));
    context.restore();
    for (const listener of this.afterDraw) listener();
  }
}
