import { scaleLinear } from "d3-scale";
import { el } from "../kit/dom.ts";
import type { Pen, Style } from "../kit/pen.ts";
import { Plot } from "../kit/plot.ts";
import type { View } from "./separation.ts";
import type { Timeline } from "./timeline.ts";

/** Standard deviations from the middle of a trace to its edge. */
const REACH = 4;
const PIXELS_PER_TICK = 70;
/** A spectrum shows this many powers of ten below its peak. */
const DECADES = 5;
/** At most, in hertz, for a recording whose rate is that of EEG. */
const TOP_FREQUENCY = { shown: 80, upToRate: 2048 };

export interface Layer extends Style {
  view: View;
  column: number;
  /** The value that is drawn in the middle, and the size of a standard deviation. */
  centre: number;
  spread: number;
}

/** Rows of traces, each beside its spectrum, under their axes. Only those that are scrolled into view are drawn. */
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
      el("div", { class: "trace-row time-axis" }, unit, this.axis.element, this.frequencyAxis()),
    );
    timeline.follow(this.element);
    timeline.listeners.add(this.redraw);
  }

  /** The trace and the spectrum of one row. `layers` is asked at each drawing. */
  plotsOf(
    traceLabel: string,
    spectrumLabel: string,
    height: number,
    layers: () => Layer[],
  ): HTMLElement[] {
    const trace = this.plot(traceLabel, height, (pen) => {
      for (const { at } of this.markersInView()) {
        pen.segment([at, -1], [at, 1], { color: "b", width: 1, alpha: 0.4 });
      }
      for (const layer of layers()) this.drawLayer(pen, layer);
    });
    const spectrum = this.plot(spectrumLabel, height, (pen) => this.drawSpectra(pen, layers()));
    spectrum.element.classList.add("spectrum");
    return [trace.element, spectrum.element];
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

  private drawLayer(pen: Pen, { view, column, centre, spread, ...style }: Layer): void {
    const matrix = view.data;
    const { start, span } = this.timeline;
    const gain = this.timeline.gain / (REACH * (spread || 1));
    const samples = new Float64Array(span);
    for (let i = 0; i < span; i++)
      samples[i] = matrix.data[(start + i) * matrix.cols + column] - centre;
    pen.trace(samples, { gain, ...style });
  }

  /** With no sample rate, in cycles per sample. */
  private get topFrequency(): number {
    const { sampleRate = 1 } = this.timeline;
    return Math.min(
      sampleRate / 2,
      sampleRate > TOP_FREQUENCY.upToRate ? Infinity : TOP_FREQUENCY.shown,
    );
  }

  private frequencyAxis(): HTMLElement {
    const top = Number(this.topFrequency.toPrecision(3));
    const end = this.timeline.sampleRate ? `${top} Hz` : String(top);
    return el("div", { class: "frequency-axis" }, el("span", {}, "0"), el("span", {}, end));
  }

  private drawSpectra(pen: Pen, layers: Layer[]): void {
    const shown = layers[0].view.spectrum.frequencies.filter((hertz) => hertz <= this.topFrequency);
    const xs = shown.map((hertz) => hertz / this.topFrequency);
    const levels = layers.map(({ view, column }) =>
      view.spectrum.density.column(column).slice(0, xs.length).map(Math.log10),
    );
    const top = Math.max(...levels[0]);
    layers.forEach(({ color, alpha }, i) => {
      const ys = levels[i].map((level) => 0.9 * Math.max(-1, 1 + (2 * (level - top)) / DECADES));
      pen.line(xs, ys, { color, alpha, width: 1 });
    });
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
