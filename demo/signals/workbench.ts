// The results: components to tick, and the channels before and after.
import { electrodePositions } from "linear-factors";
import { button, checkbox, legend, readout, select } from "../kit/controls.ts";
import { el, find } from "../kit/dom.ts";
import { percent } from "../kit/format.ts";
import { latest } from "../kit/latest.ts";
import { countOf } from "../kit/lists.ts";
import { indexOfLargest } from "../kit/numbers.ts";
import type { Point } from "../kit/pen.ts";
import type { Plot } from "../kit/plot.ts";
import { type Choice, firstChoices, removalsOf, WHOLE } from "./choices.ts";
import { describeComponent } from "./components.ts";
import { highPassed, remove, type Separation, type View, viewOf } from "./separation.ts";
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

/** A map needs four places or more, each with one channel. Bipolar chains share theirs. */
function scalpPositions(names: string[]): (Point | undefined)[] | undefined {
  const positions = electrodePositions(names);
  const placed = positions.filter(Boolean).map(String);
  return placed.length >= 4 && new Set(placed).size === placed.length ? positions : undefined;
}

export class Workbench {
  private readonly removed = readout("Components removed");
  private readonly mostChanged = readout("Most changed");
  readonly readouts = [this.removed.element, this.mostChanged.element];
  private readonly components: TraceList;
  private readonly channels: TraceList;
  private readonly weightPlots: Plot[] = [];
  /** Each brings a component's controls up to date with its choice. */
  private readonly showChoices: (() => void)[] = [];
  private readonly losses: HTMLElement[] = [];
  private readonly componentTools = el("div", { class: "row trace-tools" });
  private readonly channelTools = el("div", { class: "row trace-tools" });
  private readonly clean: () => void;
  private after: View;

  constructor(
    readonly separation: Separation,
    readonly choices: Choice[],
    timeline: Timeline,
    onError: (error: unknown) => void,
  ) {
    this.after = separation.before;
    this.clean = latest(() => this.showCleaned(), onError);
    this.components = new TraceList("Traces of the components", timeline);
    this.channels = new TraceList("Traces of the channels", timeline);
    this.addComponents();
    this.addChannels();
    this.update();
  }

  dispose(): void {
    for (const part of [this.components, this.channels, ...this.weightPlots]) part.dispose();
    this.componentTools.remove();
    this.channelTools.remove();
  }

  private update(): void {
    for (const show of this.showChoices) show();
    const ticked = this.choices.filter(({ isTicked }) => isTicked);
    const inPart = countOf(ticked, ({ extent }) => extent !== WHOLE);
    this.removed.set(
      `${ticked.length} of ${this.choices.length}${inPart ? `, ${inPart} only in part` : ""}`,
    );
    this.components.redraw();
    this.clean();
  }

  private componentRow(
    column: number,
    names: string[],
    positions?: (Point | undefined)[],
  ): HTMLElement {
    const { name, weights, facts, marks } = describeComponent(this.separation, column);
    const choice = this.choices[column];
    const change = (changed: Partial<Choice>) => {
      Object.assign(choice, changed);
      this.update();
    };
    const box = checkbox({ label: name, onChange: (isTicked) => change({ isTicked }) });
    const extent = select({
      label: "Take out",
      options: Object.fromEntries([...choice.extents.keys()].map((text) => [text, text])),
      value: choice.extent,
      onChange: (text) => change({ extent: text }),
    });
    extent.input.ariaLabel = `Take out of ${name}`;
    this.showChoices.push(() => {
      box.value = choice.isTicked;
      extent.element.hidden = !choice.isTicked || choice.extents.size === 1;
    });

    const map = weightPlot(name, weights, names, positions);
    this.weightPlots.push(map);
    const view = this.separation.sources;
    const spread = 1.4 * Math.sqrt(view.variances[column]);
    const plots = this.components.plotsOf(`Course of ${name}`, `Spectrum of ${name}`, 48, () => [
      { view, column, centre: 0, spread, color: choice.isTicked ? "w" : "h" },
    ]);
    const reasons = marks.map(({ title, reason }) =>
      el("p", { class: "reason" }, el("strong", {}, title), `: ${reason}`),
    );
    const heading = el(
      "div",
      { class: "row" },
      box.element,
      el("span", { class: "hint" }, facts),
      ...reasons,
      extent.element,
    );
    return el("div", { class: "trace-row component" }, heading, map.element, ...plots);
  }

  private addComponents(): void {
    const { channels, artifacts } = this.separation;
    const names = channels.map(({ name }) => name);
    const positions = scalpPositions(names);
    // What is marked or ticked comes first, since there may be dozens of others.
    const standsOut = (k: number) =>
      Number(this.choices[k].isTicked || artifacts.some(({ component }) => component === k));
    const order = [...this.choices.keys()].sort((a, b) => standsOut(b) - standsOut(a));
    this.components.element.append(...order.map((k) => this.componentRow(k, names, positions)));

    const tickButton = (text: string, isTicked: (k: number) => boolean) => {
      const tick = () => {
        this.choices.forEach((choice, k) => (choice.isTicked = isTicked(k)));
        this.update();
      };
      return button(text, tick, { small: true });
    };
    const usual = firstChoices(this.separation);
    if (usual.some(({ isTicked }) => isTicked)) {
      this.componentTools.append(
        tickButton("Tick the artefacts", (k) => this.choices[k].isTicked || usual[k].isTicked),
      );
    }
    this.componentTools.append(
      tickButton("Invert the ticks", (k) => !this.choices[k].isTicked),
      tickButton("Clear", () => false),
    );
    find("#components").append(this.componentTools, this.components.element);
  }

  private addChannels(): void {
    const { channels, before, model, settings } = this.separation;
    const spreads = displaySpreads(before.variances);
    const height = Math.round(Math.min(80, Math.max(36, 610 / channels.length)));
    channels.forEach(({ name }, column) => {
      const scale = { column, centre: model.mean[column], spread: spreads[column] };
      const plots = this.channels.plotsOf(
        `${name}, before and after`,
        `Spectrum of ${name}`,
        height,
        () => [
          ...(this.after === before ? [] : [{ ...scale, view: before, color: "w", alpha: 0.55 }]),
          { ...scale, view: this.after, color: "x" },
        ],
      );
      const loss = el("span", { class: "hint" });
      const heading = el("div", { class: "channel-name" }, el("span", {}, name), loss);
      this.channels.element.append(el("div", { class: "trace-row channel" }, heading, ...plots));
      this.losses.push(loss);
    });
    const filtering = settings.cutoff ? `Both are drawn high-passed at ${settings.cutoff} Hz.` : "";
    this.channelTools.append(
      legend([
        ["Before", "w"],
        ["After", "x"],
      ]),
      el("span", { class: "hint" }, filtering),
    );
    find("#channels").append(this.channelTools, this.channels.element);
  }

  private async showCleaned(): Promise<void> {
    const { separation } = this;
    const { before, channels } = separation;
    const removals = removalsOf(this.choices);
    const isChanged = removals.length > 0;
    this.after = isChanged
      ? await viewOf(await highPassed(await remove(separation, removals), separation), separation)
      : before;
    const losses = before.variances.map(
      (variance, j) => 1 - this.after.variances[j] / variance || 0,
    );
    losses.forEach((loss, j) => {
      this.losses[j].textContent = isChanged ? percent(-loss, 1) : "";
    });
    const most = indexOfLargest(losses);
    this.mostChanged.set(isChanged ? `${channels[most].name}, ${percent(-losses[most])}` : "–");
    this.channels.redraw();
  }
}
