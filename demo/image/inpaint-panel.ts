import { inpaintAsync } from "linear-factors/image";
import { readout } from "../kit/controls.ts";
import { el, fillSlots } from "../kit/dom.ts";
import { decibels, percent } from "../kit/format.ts";
import type { Job } from "../kit/status.ts";
import { inBackground } from "./background.ts";
import type { Mark } from "./marks.ts";
import { MaskEditor } from "./mask-editor.ts";
import type { Destinations, Panel } from "./panel.ts";
import type { Photo } from "./photo.ts";
import { psnr } from "./psnr.ts";
import { type Quality, qualityChoice } from "./quality.ts";
import { type Order, type Outcome, Workbench } from "./workbench.ts";

interface Settings {
  marks: readonly Mark[];
  quality: Quality;
}

interface Figures {
  filled: number;
  /** Against the pixels under the mask, if the damage is simulated. */
  psnr?: number | undefined;
}

async function fill(
  { photo, area, settings }: Order<Settings>,
  job: Job,
): Promise<Outcome<Figures>> {
  const { marks, quality } = settings;
  const { mask, missing } = await inBackground("rasterize", [marks, area], job.signal);
  if (missing === 0) {
    throw new Error("Nothing is masked yet. Paint over what should go, or add simulated damage.");
  }
  if (missing === mask.length) {
    throw new Error("Every pixel is masked, so there is nothing to fill from. Erase or undo some.");
  }
  const { image } = await inpaintAsync(photo.pixels, mask, { ...job, quality, alpha: true });
  const isSimulated = marks.every(({ kind }) => kind !== "paint");
  const score = isSimulated ? await psnr(photo.pixels, image, photo.encoding.white) : undefined;
  return { image, figures: { filled: missing / mask.length, psnr: score } };
}

export class InpaintPanel implements Panel {
  readonly element: HTMLElement;
  readonly reports: HTMLElement;
  private readonly bench: Workbench<Settings, Figures>;
  private readonly brush = el("div", { class: "brush" });
  private readonly editor = new MaskEditor({
    onChange: () => {
      this.bench.update();
      this.bench.viewer.redraw();
    },
    onBrush: (area, isActive) => {
      this.bench.viewer.outline(this.brush, area);
      this.bench.viewer.frame.classList.toggle("painting", isActive);
    },
  });
  private readonly quality = qualityChoice("best");
  private readonly filled = readout("Pixels filled");
  private readonly psnr = readout("PSNR");

  constructor(element: HTMLElement, photo: Photo, destinations: Destinations) {
    this.element = element;
    this.bench = new Workbench<Settings, Figures>({
      element,
      photo,
      destinations,
      words: { verb: "Inpaint", doing: "Inpainting", done: "inpainted" },
      sides: ["Masked", "Inpainted"],
      // The mask has been seen already, and a mark on the left would hide its own mending.
      split: 0,
      help: "Paint over what should go. With keys: arrows move the brush, Shift + arrows paint, and Space dabs.",
      tool: this.editor,
      decorate: (context) => this.editor.draw(context),
      settings: () => ({ marks: this.editor.marks, quality: this.quality.value }),
      process: fill,
      report: (figures) => {
        this.filled.set(figures ? percent(figures.filled, figures.filled < 0.01 ? 2 : 1) : "–");
        this.psnr.set(decibels(figures?.psnr));
      },
    });
    this.reports = this.bench.reports;
    fillSlots(element, {
      controls: [...this.editor.controls, this.quality.element],
      results: [this.filled.element, this.psnr.element],
    });
  }

  open(photo: Photo): void {
    this.bench.open(photo);
    this.editor.open(photo.pixels);
    if (photo.isClean && this.editor.isUntouched) this.editor.addScratches();
  }

  show(): void {
    this.bench.show();
  }
}
