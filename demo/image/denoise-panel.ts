import { denoiseAsync } from "linear-factors/image";
import { checkbox, readout, slider } from "../kit/controls.ts";
import { fillSlots } from "../kit/dom.ts";
import { decibels, fixed } from "../kit/format.ts";
import { latest } from "../kit/latest.ts";
import { type Job, Status } from "../kit/status.ts";
import { type Area, crop } from "./area.ts";
import { copyOf, inBackground } from "./background.ts";
import type { Panel } from "./panel.ts";
import type { Photo } from "./photo.ts";
import type { Picture } from "./picture.ts";
import { psnr } from "./psnr.ts";
import { qualityChoice, RESTORATION_PREVIEW } from "./restoration.ts";
import { type Outcome, Workbench } from "./workbench.ts";

const SAMPLE_NOISE = 25;
/** An estimate below this is the grain of the image itself. */
const FAINT_NOISE = 2;

interface Figures {
  sigma: number;
  /** Against the clean image, if the page added the noise. */
  psnrs?: [before: number, after: number];
}

export class DenoisePanel implements Panel {
  readonly element: HTMLElement;
  readonly status: Status;
  private readonly bench: Workbench<Figures>;
  private readonly added = slider({
    label: "Add simulated noise",
    min: 0,
    max: 50,
    step: 1,
    value: 0,
    format: (sigma) => (sigma > 0 ? `σ = ${sigma}` : "none"),
    onInput: () => {
      this.bench.discard();
      this.show();
    },
  });
  private readonly estimate = checkbox({
    label: "Estimate the noise level",
    value: true,
    onChange: (isEstimated) => (this.strength.element.hidden = isEstimated),
  });
  private readonly strength = slider({
    label: "Noise level to remove",
    min: 1,
    max: 75,
    step: 1,
    value: 10,
    format: (sigma) => `σ = ${sigma}`,
  });
  private readonly quality = qualityChoice();
  private readonly sigma = readout("Noise σ");
  private readonly psnrs = [readout("PSNR before"), readout("PSNR after")];
  private readonly noiseStatus = new Status();
  private noisy?: { sigma: number; picture: Promise<Picture> };

  readonly show = latest(
    async () => {
      const { photo } = this.bench;
      if (!photo) return;
      const picture = await this.withNoise(photo);
      if (photo === this.bench.photo) this.bench.viewer.showBefore(picture);
    },
    (error) => this.status.fail(error),
  );

  constructor(element: HTMLElement) {
    this.element = element;
    this.bench = new Workbench<Figures>({
      words: { verb: "Denoise", doing: "Denoising", done: "denoised", wait: "many minutes" },
      sides: ["Noisy", "Denoised"],
      help: "Pinch or Ctrl + scroll to zoom. Drag or use the arrow keys to move about.",
      previewSize: RESTORATION_PREVIEW,
      process: (photo, area, job) => this.process(photo, area, job),
      report: (figures) => this.report(figures),
    });
    this.status = this.bench.status;
    this.strength.element.hidden = true;
    const controls = [this.added, this.noiseStatus, this.estimate, this.strength, this.quality];
    fillSlots(element, {
      viewer: [this.bench.viewer.element],
      controls: controls.map((control) => control.element),
      actions: [this.bench.actions],
      results: [this.sigma, ...this.psnrs].map((result) => result.element),
    });
  }

  open(photo: Photo): void {
    this.added.value = photo.isSample ? SAMPLE_NOISE : 0;
    this.noisy = undefined;
    this.noiseStatus.cancel();
    this.bench.open(photo);
  }

  /** The photograph with as much noise as the slider says. The last one is remembered. */
  private withNoise(photo: Photo): Promise<Picture> {
    const sigma = this.added.value;
    if (this.noisy?.sigma !== sigma) this.noisy = { sigma, picture: this.addNoise(photo, sigma) };
    return this.noisy.picture;
  }

  private async addNoise(photo: Photo, sigma: number): Promise<Picture> {
    if (sigma === 0) return photo;
    const picture = await this.noiseStatus.run("Adding noise…", async ({ signal }) =>
      inBackground("addNoise", [await copyOf(photo.pixels), sigma, photo.isGrey], signal),
    );
    if (!picture && photo === this.bench.photo && sigma === this.added.value) {
      this.added.value = 0;
      this.noisy = undefined;
    }
    return picture ?? photo;
  }

  private async process(photo: Photo, area: Area, job: Job): Promise<Outcome<Figures>> {
    const picture = await this.withNoise(photo);
    const noisy = crop(picture.pixels, area);
    const { image, sigma } = await denoiseAsync(noisy, {
      ...job,
      sigma: this.estimate.value ? undefined : this.strength.value,
      quality: this.quality.value,
    });
    if (picture === photo) return { image, figures: { sigma } };
    const clean = crop(photo.pixels, area);
    return {
      image,
      figures: { sigma, psnrs: [await psnr(clean, noisy), await psnr(clean, image)] },
    };
  }

  private report(figures: Figures | undefined): void {
    this.sigma.set(figures ? fixed(figures.sigma, 1) : "–");
    this.psnrs.forEach((result, i) => result.set(decibels(figures?.psnrs?.[i])));
    if (figures && figures.sigma < FAINT_NOISE && this.estimate.value) {
      this.status.show(
        "info",
        "Hardly any noise was found, so little has changed. A camera's or a JPEG's smoothing hides " +
          "noise. Untick “Estimate the noise level” to set it yourself.",
      );
    }
  }
}
