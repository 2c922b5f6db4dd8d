import { readout } from "../../kit/controls.ts";
import { type Child, el, setAttributes } from "../../kit/dom.ts";
import { Plot, type PlotOptions } from "../../kit/plot.ts";
import { Status } from "../../kit/status.ts";
import type { Settings } from "./settings.ts";
import { withSymbols } from "./symbols.ts";

export interface ViewOptions {
  /** Symbols in square brackets take their colours: "The code [h]". */
  title: string;
  /** The narrowest it may be, in rem. Views share a row in proportion to this. */
  width?: number;
  /** Shown under the picture, such as a legend. */
  note?: Child;
}

/** Work in the background, as `Results` of the kit has it. */
interface Work {
  readonly element: HTMLElement;
  readonly state: string;
  readonly previous: unknown;
}

/** Work that ends sooner than this shows no sign, so that a drag does not flicker. */
const UNNOTICED_MS = 250;

/** Lets a plot be scaled as a whole, since a page is not drawn again for the paper's width. */
function keepShape({ element }: Plot): void {
  const { clientWidth: width, clientHeight: height } = element;
  element.style.setProperty("--shape", `${width} / ${height}`);
  for (const layer of element.querySelectorAll("svg")) {
    setAttributes(layer, { viewBox: `0 0 ${width} ${height}` });
  }
}

/** The frame that every figure fills: views, then controls, then readouts. */
export class Figure {
  readonly status = new Status();
  readonly controls = el("div", { class: "controls" });
  /** Ways for the reader to bring material of their own. */
  readonly own = el("div", { class: "own row" });
  /** Called when the figure scrolls out of sight. */
  readonly onHidden = new Set<() => void>();

  private readonly views = el("div", { class: "views" });
  private readonly readouts = el("div", { class: "readouts" });
  private readonly refreshers: (() => void)[] = [];
  private readonly waitingToBeSeen: (() => void)[] = [];
  private readonly waitingForWork: (() => void)[] = [];
  private readonly works: Work[] = [];
  private isVisible = false;
  private isWantedUnseen = false;
  private slowTimer?: number;
  private lastResults: unknown[] = [];

  constructor(
    private readonly element: HTMLElement,
    readonly settings: Settings,
  ) {
    new IntersectionObserver((entries) => {
      this.isVisible = entries[entries.length - 1].isIntersecting;
      const listeners = this.isVisible ? this.waitingToBeSeen.splice(0) : this.onHidden;
      for (const listener of listeners) listener();
    }).observe(element);
  }

  get parts(): HTMLElement[] {
    const works = this.works.map(({ element }) => element);
    return [this.views, this.controls, this.own, this.readouts, ...works, this.status.element];
  }

  view({ title, width = 17, note }: ViewOptions, content: Node): void {
    const heading = el("p", { class: "view-title" }, ...withSymbols(title));
    const style = `flex: ${width} 1 ${width}rem`;
    this.views.append(el("div", { class: "view", style }, heading, content, note));
  }

  /** Starts a new row of views. */
  newRow(): void {
    this.views.append(el("div", { class: "row-break" }));
  }

  /** For many views of one size: three to a row, or two on a phone. */
  arrangeInGrid(): void {
    this.views.classList.add("grid");
  }

  plot(options: ViewOptions & PlotOptions): Plot {
    const plot = new Plot({ height: options.aspect ? undefined : 280, ...options });
    if (!options.aspect) plot.element.classList.add(options.axes ? "scene" : "chart");
    this.view(options, plot.element);
    this.onRefresh(plot.redraw);
    plot.afterDraw.add(() => keepShape(plot));
    return plot;
  }

  /** It goes in the strip under the controls, unless it is then given to a view as its note. */
  readout(label: string, text: () => string): HTMLElement {
    const { element, set } = readout(label);
    element.firstElementChild?.replaceChildren(...withSymbols(label));
    this.readouts.append(element);
    this.onRefresh(() => set(text()));
    return element;
  }

  onRefresh(refresher: () => void): void {
    this.refreshers.push(refresher);
  }

  /** Brings every view and readout up to date. */
  readonly refresh = (): void => {
    for (const refresher of this.refreshers) refresher();
    this.showWhetherBusy();
  };

  /** Shows the progress and the errors of some work, and fades the pictures while they are stale. */
  watch(work: Work): void {
    this.works.push(work);
  }

  private get isBusy(): boolean {
    return this.works.some(({ state }) => state === "making");
  }

  private showWhetherBusy(): void {
    const { element, isBusy } = this;
    const results = this.works.map(({ previous }) => previous);
    if (!isBusy || results.some((result, i) => result !== this.lastResults[i])) {
      clearTimeout(this.slowTimer);
      this.slowTimer = undefined;
      element.classList.remove("slow");
    }
    this.lastResults = results;
    element.classList.toggle("busy", isBusy);
    if (isBusy)
      this.slowTimer ??= window.setTimeout(() => element.classList.add("slow"), UNNOTICED_MS);
    else for (const listener of this.waitingForWork.splice(0)) listener();
  }

  /** Does any work that is waiting for the figure to be seen, and resolves once it is drawn. */
  async finish(): Promise<void> {
    this.isWantedUnseen = true;
    for (const listener of this.waitingToBeSeen.splice(0)) listener();
    if (this.isBusy) await new Promise<void>((resolve) => this.waitingForWork.push(resolve));
    this.isWantedUnseen = false;
    await new Promise(requestAnimationFrame);
  }

  /** To be called when a setting has changed. */
  readonly changed = (): void => {
    this.refresh();
    for (const listener of this.settings.listeners) listener();
  };

  /** Resolves once the figure is on screen. Work that awaits it pauses while nobody is looking. */
  async seen(): Promise<void> {
    if (this.isVisible || this.isWantedUnseen) return;
    await new Promise<void>((resolve) => this.waitingToBeSeen.push(resolve));
  }

  /**
   * Calls `tick` at each frame on screen, with the seconds gone by, until it returns false.
   * Meanwhile screen readers are spared the readouts' changes.
   */
  async animate(tick: (seconds: number) => boolean): Promise<void> {
    const longestFrame = 0.1;
    let before = await new Promise(requestAnimationFrame);
    for (let goesOn = true; goesOn;) {
      await this.seen();
      const now = await new Promise(requestAnimationFrame);
      goesOn = tick(Math.min((now - before) / 1000, longestFrame));
      this.readouts.ariaBusy = String(goesOn);
      before = now;
    }
  }
}
