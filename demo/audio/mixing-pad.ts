import { el } from "../kit/dom.ts";
import { fixed, subscripted } from "../kit/format.ts";
import { type Handle, handle } from "../kit/handle.ts";
import { clamp } from "../kit/numbers.ts";
import type { Pen, Point } from "../kit/pen.ts";
import { Plot } from "../kit/plot.ts";
import { voiceColor } from "./track.ts";

/** Any leading square of this mixes well and is far from singular. */
const INITIAL_WEIGHTS = [
  [0.9, 0.55, -0.55, 0.8],
  [0.4, 0.9, 0.8, -0.35],
  [0.6, -0.5, 0.8, 0.5],
  [-0.5, 0.6, 0.5, 0.9],
];
const CLOUD_POINTS = 5000;
const REACH = 1.2;

const toWeight = (value: number) => Math.round(100 * clamp(value, -1, 1)) / 100;

/**
 * The mixing matrix W, twice over: as a table of numbers, and as one draggable arrow per voice on
 * the scatter plot of the first two mixtures.
 */
export class MixingPad {
  readonly element: HTMLElement;
  private readonly weights = structuredClone(INITIAL_WEIGHTS);
  private readonly table = el("table", { class: "matrix" });
  private readonly axesKey = el(
    "span",
    { hidden: true },
    " Dashed lines are the axes that ICA found.",
  );
  private readonly plot = new Plot({
    label: "Scatter plot of mixture 1 against mixture 2",
    axes: "cross",
    aspect: 1,
    x: { domain: [-REACH, REACH], label: "x₁" },
    y: { domain: [-REACH, REACH], label: "x₂" },
    draw: (pen) => this.draw(pen),
  });
  private readonly handles: Handle[];
  private cells: HTMLInputElement[][] = [];
  private cloud?: Float32Array[];
  private foundAxes: Point[] = [];

  constructor(private readonly onChange: () => void) {
    this.handles = this.weights.map((_, voice) =>
      handle(this.plot, {
        label: "",
        value: this.column(voice),
        color: voiceColor(voice),
        step: 0.05,
        constrain: ([x, y]) => [toWeight(x), toWeight(y)],
        describe: ([x, y]) => `${fixed(x)} in mixture 1, ${fixed(y)} in mixture 2`,
        onMove: (point) => {
          point.forEach((weight, row) => {
            this.weights[row][voice] = weight;
            this.cells[row][voice].value = weight.toFixed(2);
          });
          onChange();
        },
      }),
    );
    const caption = el(
      "figcaption",
      {},
      "Each dot is one instant of mixtures 1 and 2.",
      this.axesKey,
    );
    this.element = el(
      "div",
      { class: "pad stack" },
      el("figure", { class: "stack" }, this.plot.element, caption),
      this.table,
    );
  }

  /** W: a row per mixture and a column per voice. */
  get matrix(): number[][] {
    const size = this.cells.length;
    return this.weights.slice(0, size).map((row) => row.slice(0, size));
  }

  setVoices(names: string[]): void {
    this.handles.forEach(({ element }, voice) => {
      element.style.display = voice < names.length ? "" : "none";
      element.ariaLabel = `Weights of ${names[voice]}`;
    });
    this.cells = names.map((_, row) => names.map((name, voice) => this.cell(row, voice, name)));
    const headings = names.map((name, voice) =>
      el("th", { scope: "col", title: name, style: `color: var(--${voiceColor(voice)})` }, name),
    );
    const rows = this.cells.map((cells, row) =>
      el(
        "tr",
        {},
        el("th", { scope: "row", class: "sym-x" }, subscripted("x", row)),
        ...cells.map((cell) => el("td", {}, cell)),
      ),
    );
    this.table.replaceChildren(
      el("caption", {}, "The mixing matrix W, in x = W h"),
      el("tbody", {}, el("tr", {}, el("td"), ...headings), ...rows),
    );
    this.plot.redraw();
  }

  setCloud(mixtures: Float32Array[] | undefined): void {
    this.cloud = mixtures;
    this.plot.redraw();
  }

  /** The directions that ICA found, one per voice. */
  setFoundAxes(directions: Point[]): void {
    this.foundAxes = directions;
    this.axesKey.hidden = directions.length === 0;
    this.plot.redraw();
  }

  private column(voice: number): Point {
    return [this.weights[0][voice], this.weights[1][voice]];
  }

  private cell(row: number, voice: number, name: string): HTMLInputElement {
    const label = `${name} in mixture ${row + 1}`;
    const input = el("input", { type: "number", min: -1, max: 1, step: 0.01, "aria-label": label });
    const showWeight = () => (input.value = this.weights[row][voice].toFixed(2));
    input.addEventListener("input", () => {
      if (Number.isNaN(input.valueAsNumber)) return;
      this.weights[row][voice] = toWeight(input.valueAsNumber);
      this.handles[voice].value = this.column(voice);
      this.onChange();
    });
    input.addEventListener("change", showWeight);
    showWeight();
    return input;
  }

  private draw(pen: Pen): void {
    if (this.cloud) {
      const [xs, ys] = this.cloud
        .slice(0, 2)
        .map((samples) =>
          Float32Array.from(
            { length: CLOUD_POINTS },
            (_, i) => samples[Math.floor((i * samples.length) / CLOUD_POINTS)],
          ),
        );
      pen.points(xs, ys, { color: "x", alpha: 0.35, radius: 0.9 });
    }
    for (const axis of this.foundAxes) pen.lineAlong(axis, { width: 1, dash: [5, 4] });
    for (const voice of this.cells.keys()) {
      pen.segment([0, 0], this.column(voice), { color: voiceColor(voice), width: 2.5 });
    }
  }
}
