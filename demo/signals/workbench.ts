// The results: components to tick, the channels before and after, and the download.
import type { Matrix } from "linear-factors";
import type { Saver } from "../files/saver.ts";
import type { CsvColumn } from "../files/write-csv.ts";
import { button, checkbox, type Control, legend, readout } from "../kit/controls.ts";
import { el, find } from "../kit/dom.ts";
import { scalpPositions } from "../kit/electrodes.ts";
import { derivedName } from "../kit/files.ts";
import { count, percent } from "../kit/format.ts";
import { latest } from "../kit/latest.ts";
import { indexOfLargest } from "../kit/numbers.ts";
import type { Plot } from "../kit/plot.ts";
import { describeComponents } from "./components.ts";
import type { Recording } from "./recording.ts";
import { columnVariances, remove, type Separation } from "./separation.ts";
import type { Timeline } from "./timeline.ts";
import { TraceList } from "./trace-list.ts";
import { weightPlot } from "./weight-plots.ts";

/** Channels within this factor of the typical one share its scale, so that they can be compared. */
const SAME_SCALE = 5;

function displaySpreads(variances: Float64Array): Float64Array {
  const spreads = variances.map(Math.sqrt);
  const typical = spreads.toSorted()[spreads.length >> 1];
  const isNear = (spread: number) => Math.abs(Math.log(spread / typical)) < Math.log(SAME_SCALE);
  return spreads.map((spread) => (isNear(spread) ? Math.max(typical, spread) : spread));
}

/** To a millionth of the spread or finer: far below any noise, and half the size of full digits. */
function rounded(values: Float64Array, variance: number): Float64Array {
  if (variance === 0) return values;
  const factor = 10 ** Math.max(0, Math.ceil(6 - Math.log10(variance) / 2));
  return values.map((value) => Math.round(value * factor) / factor);
}

export class Workbench {
  private readonly components: TraceList;
  private readonly channels: TraceList;
  private readonly weightPlots: Plot[] = [];
  private readonly boxes: Control<boolean>[] = [];
  private readonly losses: HTMLElement[] = [];
  private readonly removed = readout("Components removed");
  private readonly mostChanged = readout("Most changed");
  private readonly componentTools = el("div", { class: "row trace-tools" });
  private readonly channelTools = el("div", { class: "row trace-tools" });
  private readonly update: () => void;
  private cleaned: Matrix;

  constructor(
    private readonly source: { fileName: string; recording: Recording },
    private readonly separation: Separation,
    timeline: Timeline,
    private readonly saver: Saver,
  ) {
    this.cleaned = separation.data;
    this.update = latest(() => this.clean(), saver.status.fail);
    this.components = new TraceList("Traces of the components", timeline);
    this.channels = new TraceList("Traces of the channels", timeline);
    this.addComponents();
    this.addChannels();
    this.addExport();
    this.update();
  }

  dispose(): void {
    for (const part of [this.components, this.channels, ...this.weightPlots]) part.dispose();
    this.componentTools.remove();
    this.channelTools.remove();
  }

  private get ticked(): number[] {
    return [...this.boxes.keys()].filter((k) => this.boxes[k].value);
  }

  private addComponents(): void {
    const { channels, sources, sourceVariances } = this.separation;
    const names = channels.map(({ name }) => name);
    const positions = scalpPositions(names);
    const components = describeComponents(this.separation, positions);
    components.forEach(({ name, weights, facts, resemblance }, column) => {
      const box = checkbox({ label: name, onChange: this.update });
      const map = weightPlot(name, weights, names, positions);
      const spread = Math.sqrt(sourceVariances[column]);
      const trace = this.components.trace(`Course of ${name}`, 48, () => [
        { matrix: sources, column, centre: 0, spread: 1.4 * spread, color: box.value ? "w" : "h" },
      ]);
      const heading = el(
        "div",
        { class: "row" },
        box.element,
        resemblance && el("span", { class: "resemblance" }, resemblance),
        el("span", { class: "hint" }, facts),
      );
      this.components.element.append(
        el("div", { class: "trace-row component" }, map.element, heading, trace),
      );
      this.boxes.push(box);
      this.weightPlots.push(map);
    });

    const tickButton = (text: string, isTicked: (k: number) => boolean) => {
      const tick = () => {
        this.boxes.forEach((box, k) => (box.value = isTicked(k)));
        this.update();
      };
      return button(text, tick, { small: true });
    };
    const isBlinks = (k: number) => components[k].resemblance !== undefined;
    if (components.some((_, k) => isBlinks(k))) {
      this.componentTools.append(
        tickButton("Tick the blinks", (k) => this.boxes[k].value || isBlinks(k)),
      );
    }
    this.componentTools.append(
      tickButton("Invert the ticks", (k) => !this.boxes[k].value),
      tickButton("Clear", () => false),
    );
    find("#components").append(this.componentTools, this.components.element);
  }

  private addChannels(): void {
    const { channels, data, model, variances } = this.separation;
    const spreads = displaySpreads(variances);
    const height = Math.round(Math.min(80, Math.max(32, 610 / channels.length)));
    channels.forEach(({ name }, column) => {
      const scale = { column, centre: model.mean[column], spread: spreads[column] };
      const trace = this.channels.trace(`${name}, before and after`, height, () => [
        ...(this.cleaned === data ? [] : [{ ...scale, matrix: data, color: "w", alpha: 0.55 }]),
        { ...scale, matrix: this.cleaned, color: "x" },
      ]);
      const loss = el("span", { class: "hint" });
      const heading = el("div", { class: "channel-name" }, el("span", { title: name }, name), loss);
      this.channels.element.append(el("div", { class: "trace-row channel" }, heading, trace));
      this.losses.push(loss);
    });
    this.channelTools.append(
      legend([
        ["Before", "w"],
        ["After", "x"],
      ]),
    );
    find("#channels").append(this.channelTools, this.channels.element);
  }

  private addExport(): void {
    const { saver, separation } = this;
    const { cutoff } = separation.settings;
    const name = derivedName(this.source.fileName, "cleaned.csv");
    const filtered = cutoff ? `, high-passed at ${cutoff} Hz and` : ",";
    const contents = `The download has the ${count(separation.channels.length, "channel")} above${filtered} less the ticked components. Other columns stay as they were.`;
    find("#exports").replaceChildren(
      this.removed.element,
      this.mostChanged.element,
      button("Download the cleaned CSV", () => saver.save(name, () => this.cleanedColumns()), {
        primary: true,
      }),
      saver.style.element,
      saver.status.element,
      el("p", { class: "hint" }, contents),
    );
  }

  private async clean(): Promise<void> {
    const { ticked, separation } = this;
    this.components.redraw();
    this.cleaned = await remove(separation, ticked);
    const left = columnVariances(this.cleaned);
    const losses = separation.variances.map((variance, j) => 1 - left[j] / variance || 0);
    losses.forEach((loss, j) => {
      this.losses[j].textContent = ticked.length > 0 ? percent(-loss, 1) : "";
    });
    const most = indexOfLargest(losses);
    const change = `${separation.channels[most].name}, ${percent(-losses[most])}`;
    this.mostChanged.set(ticked.length > 0 ? change : "–");
    this.removed.set(`${ticked.length} of ${this.boxes.length}`);
    this.channels.redraw();
  }

  /** From the ticks, not from the picture, which may be a moment behind them. */
  private async cleanedColumns(): Promise<CsvColumn[]> {
    const { channels, variances } = this.separation;
    const cleaned = await remove(this.separation, this.ticked);
    return this.source.recording.columns.map((column) => {
      const j = channels.findIndex((channel) => channel.column === column);
      if (j < 0) return column;
      return {
        name: column.name,
        values: rounded(cleaned.column(j) as Float64Array, variances[j]),
      };
    });
  }
}
