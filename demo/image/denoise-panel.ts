import { denoiseAsync } from "linear-factors/image";
import { checkbox, readout, slider } from "../kit/controls.ts";
import { el, fillSlots } from "../kit/dom.ts";
import { decibels, fixed } from "../kit/format.ts";
import { Results } from "../kit/results.ts";
import type { Job } from "../kit/status.ts";
import type { Destinations, Panel } from "./panel.ts";
import type { Photo } from "./photo.ts";
import type { Picture } from "./picture.ts";
import { crop } from "./pixels.ts";
import { psnr } from "./psnr.ts";
import { type Quality, qualityChoice } from "./quality.ts";
import { withWhiteNoise } from "./white-noise.ts";
import { type Order, type Outcome, Workbench } from "./workbench.ts";

// Here, as on the page, a σ is on the scale 0 to 255 whatever the photograph's depth.
const SAMPLE_NOISE = 25;
const FAINT_NOISE = 1;

interface Settings {
  added: number;
  strength: number;
  quality: Quality;
  sigma: number | undefined;
}

interface Figures {
  sigma: number;
  /** Against the clean image, if the page added the noise. */
  psnrs?: [before: number, after: number];
}

export class DenoisePanel implements Panel {
  readonly element: HTMLElement;
  readonly reports: HTMLElement;
  private readonly bench: Workbench<Settings, Figures>;
  private readonly noisy: Results<{ photo: Photo; added: number }, Picture>;
  private readonly strength = slider({ label: "Strength", min: 0, max: 2.5, step: 0.05, value: 1 });
  private readonly quality = qualityChoice("fast");
  private readonly added = slider({
    label: "Add simulated noise",
    min: 0,
    max: 50,
    step: 1,
    value: 0,
    format: (sigma) => (sigma > 0 ? `σ = ${sigma}` : "none"),
  });
  private readonly estimate = checkbox({
    label: "Estimate the noise level",
    value: true,
    onChange: (isEstimated) => (this.level.element.hidden = isEstimated),
  });
  private readonly level = slider({
    label: "Noise level to remove",
    min: 1,
    max: 75,
    step: 1,
    value: 10,
    format: (sigma) => `σ = ${sigma}`,
  });
  private readonly sigma = readout("Noise σ");
  private readonly psnrs = [readout("PSNR before"), readout("PSNR after")];

  constructor(element: HTMLElement, photo: Photo, destinations: Destinations) {
    this.element = element;
    this.bench = new Workbench<Settings, Figures>({
      element,
      photo,
      destinations,
      words: { verb: "Denoise", doing: "Denoising", done: "denoised" },
      sides: ["Noisy", "Denoised"],
      help: "Pinch or Ctrl + scroll to zoom. Drag or use the arrow keys to move about.",
      automatic: { thenFullSize: true },
      settings: () => ({
        added: this.added.value,
        strength: this.strength.value,
        quality: this.quality.value,
        sigma: this.estimate.value ? undefined : this.level.value,
      }),
      process: (order, job) => this.process(order, job),
      report: (figures) => this.report(figures),
    });
    this.noisy = new Results({
      controls: element,
      settings: () => ({ photo: this.bench.photo, added: this.added.value }),
      describe: () => "Adding noise…",
      make: async ({ photo, added }, { signal }) =>
        added > 0 ? withWhiteNoise(photo, added, signal) : photo,
      onChange: () => {
        const { state, current } = this.noisy;
        if (current) this.bench.viewer.showBefore(current);
        else if (state === "none" && !element.hidden) this.noisy.start();
      },
    });
    this.reports = el("div", {}, this.noisy.element, this.bench.reports);
    this.level.element.hidden = true;
    fillSlots(element, {
      controls: [this.strength.element, this.quality.element],
      results: [this.sigma, ...this.psnrs].map((result) => result.element),
      experiments: [this.added, this.estimate, this.level].map((control) => control.element),
    });
  }

  open(photo: Photo): void {
    this.added.value = photo.isClean ? SAMPLE_NOISE : 0;
    this.bench.open(photo);
    this.noisy.forget();
    this.noisy.update();
  }

  show(): void {
    this.noisy.start();
    this.bench.show();
  }

  private async process(order: Order<Settings>, job: Job): Promise<Outcome<Figures>> {
    const { photo, area } = order;
    const { added, sigma: given, ...options } = order.settings;
    const { white } = photo.encoding;
    const noisy = await this.noisy.obtain({ photo, added }, job.signal);
    if (!noisy) throw new Error("The simulated noise was not added, so nothing was denoised.");
    const { image, ...found } = await denoiseAsync(noisy.pixels, {
      ...job,
      ...options,
      sigma: given && (given * white) / 255,
      region: { left: area.x, top: area.y, width: area.width, height: area.height },
    });
    const sigma = (found.sigma * 255) / white;
    if (given === undefined && sigma < FAINT_NOISE) {
      job.onWarning({ message: "Hardly any noise was found, so little has changed." });
    }
    if (added === 0) return { image, figures: { sigma } };
    const clean = crop(photo.pixels, area);
    const before = await psnr(clean, crop(noisy.pixels, area), white);
    return { image, figures: { sigma, psnrs: [before, await psnr(clean, image, white)] } };
  }

  private report(figures: Figures | undefined): void {
    this.sigma.set(figures ? fixed(figures.sigma, 1) : "–");
    this.psnrs.forEach((result, i) => {
      result.element.hidden = this.added.value === 0;
      result.set(decibels(figures?.psnrs?.[i]));
    });
  }
}
