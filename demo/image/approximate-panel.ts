import type { CodingOptions } from "linear-factors";
import { approximateAsync } from "linear-factors/image";
import { readout, select, slider } from "../kit/controls.ts";
import { el, fillSlots } from "../kit/dom.ts";
import { decibels, fixed } from "../kit/format.ts";
import { latest } from "../kit/latest.ts";
import type { Job, Status } from "../kit/status.ts";
import { type Area, areaAround, crop, type Point } from "./area.ts";
import { shapeOf } from "./atoms.ts";
import type { Tool } from "./gestures.ts";
import type { LearnPanel } from "./learn-panel.ts";
import type { Panel } from "./panel.ts";
import { PatchSum, sharpestPoint } from "./patch-sum.ts";
import type { Photo } from "./photo.ts";
import { type Outcome, Workbench } from "./workbench.ts";

const NO_ATOMS = "There are no atoms yet. Learn some, or load a dictionary, in the Learn tab.";

interface Figures {
  psnr: number;
  meanNonzeros: number;
}

/** Rebuilds the photograph from a few atoms per patch. It is its viewer's tool: it picks a patch. */
export class ApproximatePanel implements Panel, Tool {
  readonly element: HTMLElement;
  readonly status: Status;
  private readonly learner: LearnPanel;
  private readonly bench: Workbench<Figures>;
  private readonly method = select({
    label: "Method",
    options: { omp: "Matching pursuit", lasso: "Lasso" },
    onChange: () => this.update(),
  });
  private readonly maxNonzeros = slider({
    label: "Atoms per patch",
    min: 1,
    max: 32,
    step: 1,
    value: 3,
    onInput: () => this.update(),
  });
  private readonly lambda = slider({
    label: "Sparsity penalty λ",
    min: 1,
    max: 1000,
    log: true,
    value: 30,
    format: (value) => fixed(value, value < 10 ? 1 : 0),
    onInput: () => this.update(),
  });
  private readonly psnr = readout("PSNR");
  private readonly nonzeros = readout("Nonzeros per patch");
  private readonly sum = new PatchSum();
  private readonly marker = el("div", { class: "patch-marker" });
  private readonly preview: () => void;
  private pointedAt: Point = { x: 0, y: 0 };
  private isStale = true;
  private isNewPhoto = false;

  constructor(element: HTMLElement, learner: LearnPanel) {
    this.element = element;
    this.learner = learner;
    this.bench = new Workbench<Figures>({
      words: {
        verb: "Approximate",
        doing: "Approximating",
        done: "approximated",
        wait: "some seconds",
      },
      sides: ["Original", "Approximated"],
      help: "Point at a patch, tap it, or use the arrow keys. Pinch or Ctrl + scroll to zoom.",
      tool: this,
      previewSize: { width: 864, height: 624 },
      grid: () => this.step,
      isAutomatic: true,
      process: (photo, area, job) => this.process(photo, area, job),
      report: (figures) => {
        this.psnr.set(decibels(figures?.psnr));
        this.nonzeros.set(figures ? fixed(figures.meanNonzeros, 1) : "–");
      },
    });
    this.status = this.bench.status;
    this.preview = latest(async () => {
      if (this.isReady) await this.bench.run(this.bench.previewArea);
    }, this.status.fail);
    this.bench.onMove = this.preview;
    learner.onDictionary = () => {
      this.bench.discard();
      if (!learner.dictionary) this.status.show("info", NO_ATOMS);
      this.update();
    };
    this.lambda.element.hidden = true;
    fillSlots(element, {
      viewer: [this.bench.viewer.element],
      controls: [this.method.element, this.maxNonzeros.element, this.lambda.element],
      results: [this.psnr.element, this.nonzeros.element],
      patch: [this.sum.element],
      actions: [this.bench.actions],
    });
  }

  get step(): number {
    const { dictionary } = this.learner;
    return dictionary ? shapeOf(dictionary).patchSize : 1;
  }

  get position(): Point {
    return this.pointedAt;
  }

  set position(point: Point) {
    const [before, after] = [this.patchAt(this.pointedAt), this.patchAt(point)];
    this.pointedAt = point;
    if (before.x !== after.x || before.y !== after.y) this.explainPatch();
  }

  open(photo: Photo): void {
    this.bench.open(photo);
    this.pointedAt = sharpestPoint(photo.pixels);
    this.sum.clear();
    this.isStale = this.isNewPhoto = true;
  }

  show(): void {
    this.learner.show();
    if (this.isNewPhoto) this.bench.closeInOn(this.bench.previewArea);
    this.isNewPhoto = false;
    if (this.isStale || !this.bench.result) this.update();
  }

  private get isReady(): boolean {
    return !this.element.hidden && !this.learner.isLearning && !!this.learner.dictionary;
  }

  private get coding(): CodingOptions {
    if (this.method.value === "lasso") return { lambda: this.lambda.value };
    const mostAtoms = Math.min(this.learner.dictionary?.nComponents ?? 1, this.step ** 2);
    return { maxNonzeros: Math.min(this.maxNonzeros.value, mostAtoms) };
  }

  private update(): void {
    this.lambda.element.hidden = this.method.value !== "lasso";
    this.maxNonzeros.element.hidden = this.method.value === "lasso";
    this.isStale = !this.isReady;
    this.explainPatch();
    this.preview();
  }

  private async process(photo: Photo, area: Area, { signal }: Job): Promise<Outcome<Figures>> {
    const { dictionary } = this.learner;
    if (!dictionary) throw new Error(NO_ATOMS);
    const options = { ...this.coding, signal };
    const { image, ...figures } = await approximateAsync(
      crop(photo.pixels, area),
      dictionary,
      options,
    );
    return { image, figures };
  }

  /** Patches lie side by side from the top left, and the last of a row or column ends at the edge. */
  private patchAt(point: Point): Area {
    const { step } = this;
    const { photo } = this.bench.viewer.view;
    const { x, y } = areaAround(point, { width: step, height: step }, photo, step);
    return {
      x: Math.min(x, photo.width - step),
      y: Math.min(y, photo.height - step),
      width: step,
      height: step,
    };
  }

  private explainPatch(): void {
    const { photo } = this.bench;
    const { dictionary } = this.learner;
    this.marker.hidden = !this.isReady;
    if (!this.isReady || !photo || !dictionary) return this.sum.clear();
    const area = this.patchAt(this.pointedAt);
    this.bench.viewer.outline(this.marker, area);
    this.sum.show(photo, area, dictionary, this.coding);
  }
}
