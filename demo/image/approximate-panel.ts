import type { CodingOptions, SparseCoding } from "linear-factors";
import { approximateAsync } from "linear-factors/image";
import { readout, select, slider } from "../kit/controls.ts";
import { el, fillSlots } from "../kit/dom.ts";
import { decibels, fixed } from "../kit/format.ts";
import type { Job } from "../kit/status.ts";
import { type Area, areaAround, type Point } from "./area.ts";
import { shapeOf } from "./atoms.ts";
import type { Tool } from "./gestures.ts";
import type { AtomSettings, LearnPanel } from "./learn-panel.ts";
import type { Destinations, Panel } from "./panel.ts";
import { PatchSum, sharpestPoint } from "./patch-sum.ts";
import type { Photo } from "./photo.ts";
import { crop } from "./pixels.ts";
import { psnr } from "./psnr.ts";
import { type Order, type Outcome, Workbench } from "./workbench.ts";

/** `lambda` is for pixels of 0 to 255. */
type Sparsity = { lambda: number } | { maxNonzeros: number };

interface Settings {
  atoms: AtomSettings;
  sparsity: Sparsity;
}

interface Figures {
  psnr: number;
  meanNonzeros: number;
}

function codingOf(sparsity: Sparsity, dictionary: SparseCoding, white = 255): CodingOptions {
  if ("lambda" in sparsity) return { lambda: (sparsity.lambda * white) / 255 };
  const { patchSize } = shapeOf(dictionary);
  return { maxNonzeros: Math.min(sparsity.maxNonzeros, dictionary.nComponents, patchSize ** 2) };
}

/** Rebuilds the photograph from a few atoms per patch. It is its viewer's tool: it picks a patch. */
export class ApproximatePanel implements Panel, Tool {
  readonly element: HTMLElement;
  readonly reports: HTMLElement;
  private readonly learner: LearnPanel;
  private readonly bench: Workbench<Settings, Figures>;
  private readonly method = select({
    label: "Method",
    options: { omp: "Matching pursuit", lasso: "Lasso" },
    onChange: (method) => {
      this.lambda.element.hidden = method !== "lasso";
      this.maxNonzeros.element.hidden = method === "lasso";
    },
  });
  private readonly maxNonzeros = slider({
    label: "Atoms per patch",
    min: 1,
    max: 32,
    step: 1,
    value: 3,
  });
  private readonly lambda = slider({
    label: "Sparsity penalty λ",
    min: 1,
    max: 1000,
    log: true,
    value: 30,
    format: (value) => fixed(value, value < 10 ? 1 : 0),
  });
  private readonly psnr = readout("PSNR");
  private readonly nonzeros = readout("Nonzeros per patch");
  private readonly sum = new PatchSum();
  private readonly marker = el("div", { class: "patch-marker" });
  private pointedAt: Point = { x: 0, y: 0 };

  constructor(element: HTMLElement, photo: Photo, destinations: Destinations, learner: LearnPanel) {
    this.element = element;
    this.learner = learner;
    this.bench = new Workbench<Settings, Figures>({
      element,
      photo,
      destinations,
      words: { verb: "Approximate", doing: "Approximating", done: "approximated" },
      sides: ["Original", "Approximated"],
      help: "Point at a patch, tap it, or use the arrow keys. Pinch or Ctrl + scroll to zoom.",
      tool: this,
      automatic: { isReady: () => this.dictionary !== undefined, grid: () => this.step },
      settings: () => ({ atoms: learner.settings, sparsity: this.sparsity }),
      process: (order, job) => this.process(order, job),
      report: (figures) => {
        this.psnr.set(decibels(figures?.psnr));
        this.nonzeros.set(figures ? fixed(figures.meanNonzeros, 1) : "–");
      },
    });
    this.reports = this.bench.reports;
    learner.onAtoms = () => {
      // Learning that was cancelled and is done again gives other atoms for the same settings.
      if (learner.atoms.state === "making") this.bench.forget();
      this.bench.update();
      this.explainPatch();
    };
    element.addEventListener("input", () => this.explainPatch());
    this.lambda.element.hidden = true;
    fillSlots(element, {
      controls: [this.method.element, this.maxNonzeros.element, this.lambda.element],
      results: [this.psnr.element, this.nonzeros.element],
      patch: [this.sum.element],
    });
  }

  get step(): number {
    const { dictionary } = this;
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
  }

  show(): void {
    this.learner.show();
    this.bench.show();
  }

  /** None while it is being learnt. */
  private get dictionary(): SparseCoding | undefined {
    const { state, current } = this.learner.atoms;
    return state === "making" ? undefined : current?.model;
  }

  private get sparsity(): Sparsity {
    if (this.method.value === "lasso") return { lambda: this.lambda.value };
    return { maxNonzeros: this.maxNonzeros.value };
  }

  private async process(order: Order<Settings>, job: Job): Promise<Outcome<Figures>> {
    const { photo, area, settings } = order;
    const { white } = photo.encoding;
    const atoms = await this.learner.atoms.obtain(settings.atoms, job.signal);
    if (!atoms) throw new Error("No atoms were learnt, so nothing was approximated.");
    const original = crop(photo.pixels, area);
    const { image, meanNonzeros } = await approximateAsync(original, atoms.model, {
      ...codingOf(settings.sparsity, atoms.model, white),
      signal: job.signal,
    });
    return { image, figures: { meanNonzeros, psnr: await psnr(original, image, white) } };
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
    const { dictionary } = this;
    this.marker.hidden = !dictionary;
    if (!dictionary || this.element.hidden) return this.sum.clear();
    const area = this.patchAt(this.pointedAt);
    this.bench.viewer.outline(this.marker, area);
    this.sum.show(this.bench.photo, area, dictionary, codingOf(this.sparsity, dictionary));
  }
}
