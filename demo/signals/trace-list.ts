import { scaleLinear } from "d3-scale";
import type { Matrix } from "linear-factors";
import { el } from "../kit/dom.ts";
import type { Pen, Style } from "../kit/pen.ts";
import { Plot } from "../kit/plot.ts";
import type { Timeline } from "./timeline.ts";

/** Standard deviations from the middle of a trace to its edge. */
const REACH = 4;
const PIXELS_PER_TICK = 70;

export interface Layer extends Style {
  matrix: Matrix;
  column: number;
  /** The value that is drawn in the middle, and the size of a standard deviation. */
  centre: number;
  spread: number;
}

/** Rows of traces under a time axis. Only those that are scrolled into view are drawn. */
export class TraceList {
  readonly element: HTMLElement;
  private readonly plots = new Map<Element, Plot>();
  private readonly visible = new Set<Element>();
  private readonly axis: Plot;
  private readonly scrolls = new IntersectionObserver(
    (entries) => {
      for (const { target, isIntersecting } of entries) {
        if (!isIntersecting) this.visible.delete(target);
        else this.plots.get(target)?.redraw();
        if (isIntersecting) this.visible.add(target);
      }
    },
    { rootMargin: "100% 0px" },
  );

  constructor(
    label: string,
    private readonly timeline: Timeline,
  ) {
    this.axis = this.plot("Time axis", timeline.markers.length > 0 ? 38 : 22, (pen) =>
      this.drawAxis(pen),
    );
    const unit = timeline.sampleRate ? "Seconds" : "Sample";
    this.element = el(
      "div",
      { class: "traces", tabindex: 0, role: "group", "aria-label": label },
      el("div", { class: "trace-row time-axis" }, unit, this.axis.element),
    );
    timeline.follow(this.element);
    timeline.listeners.add(this.redraw);
  }

  /** A trace for one row. `layers` is asked at each drawing. */
  trace(label: string, height: number, layers: () => Layer[]): HTMLElement {
    return this.plot(label, height, (pen) => {
      for (const { at } of this.markersInView()) {
        pen.segment([at, -1], [at, 1], { color: "b", width: 1, alpha: 0.4 });
      }
      for (const layer of layers()) this.drawLayer(pen, layer);
    }).element;
  }

  readonly redraw = (): void => {
    for (const element of this.visible) this.plots.get(element)?.redraw();
  };

  dispose(): void {
    this.scrolls.disconnect();
    this.timeline.listeners.delete(this.redraw);
    for (const plot of this.plots.values()) plot.dispose();
    this.element.remove();
  }

  private plot(label: string, height: number, draw: (pen: Pen) => void): Plot {
    const plot: Plot = new Plot({
      label,
      height,
      axes: "none",
      x: { domain: [0, 1] },
      y: { domain: [-1, 1] },
      draw: (pen) => this.visible.has(plot.element) && draw(pen),
    });
    this.plots.set(plot.element, plot);
    this.scrolls.observe(plot.element);
    return plot;
  }

  private markersInView(): { at: number; text: string }[] {
    const { markers, start, span } = this.timeline;
    return markers
      .filter(({ sample }) => sample >= start && sample < start + span)
      .map(({ sample, text }) => ({ at: (sample - start) / (span - 1), text }));
  }

  private drawLayer(pen: Pen, { matrix, column, centre, spread, ...style }: Layer): void {
    const { start, span } = this.timeline;
    const gain = this.timeline.gain / (REACH * (spread || 1));
    const samples = new Float64Array(span);
    for (let i = 0; i < span; i++)
      samples[i] = matrix.data[(start + i) * matrix.cols + column] - centre;
    pen.trace(samples, { gain, ...style });
  }

  private drawAxis(pen: Pen): void {
    const { start, span, sampleRate = 1 } = this.timeline;
    const width = pen.x(1);
    const time = scaleLinear([start / sampleRate, (start + span - 1) / sampleRate], [0, 1]);
    const tickCount = Math.max(2, width / PIXELS_PER_TICK);
    for (const tick of time.ticks(tickCount)) {
      const at = time(tick);
      const align = at * width < 16 ? "left" : at * width > width - 16 ? "right" : "center";
      pen.text(time.tickFormat(tickCount)(tick), [at, 1], { color: "muted", align, dy: 10 });
    }
    let free = 0;
    for (const { at, text } of this.markersInView()) {
      if (pen.x(at) < free) continue;
      pen.text(text, [at, -1], { color: "b", align: "left", dy: -9 });
      free = pen.x(at) + pen.context.measureText(text).width + 6;
    }
  }
}
