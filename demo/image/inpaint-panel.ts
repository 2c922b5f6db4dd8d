import { inpaintAsync } from "linear-factors/image";
import { readout } from "../kit/controls.ts";
import { el, fillSlots } from "../kit/dom.ts";
import { decibels, percent } from "../kit/format.ts";
import type { Job, Status } from "../kit/status.ts";
import { type Area, crop } from "./area.ts";
import { inBackground } from "./background.ts";
import type { Mark } from "./marks.ts";
import { MaskEditor } from "./mask-editor.ts";
import type { Panel } from "./panel.ts";
import type { Photo } from "./photo.ts";
import { psnr } from "./psnr.ts";
import { qualityChoice, RESTORATION_PREVIEW } from "./restoration.ts";
import { type Outcome, type Result, Workbench } from "./workbench.ts";

interface Figures {
  marks: readonly Mark[];
  filled: number;
  /** Against the pixels under the mask, if the damage is simulated. */
  psnr?: number | undefined;
}

export class InpaintPanel implements Panel {
  readonly element: HTMLElement;
  readonly status: Status;
  private readonly bench: Workbench<Figures>;
  private readonly brush = el("div", { class: "brush" });
  private readonly editor = new MaskEditor({
    onChange: () => this.followMask(),
    onBrush: (area, isActive) => {
      this.bench.viewer.outline(this.brush, area);
      this.bench.viewer.frame.classList.toggle("painting", isActive);
    },
  });
  private readonly quality = qualityChoice();
  private readonly filled = readout("Pixels filled");
  private readonly psnr = readout("PSNR");
  /** The last result, which comes back if the changes to its mask are undone. */
  private last?: Result<Figures> | undefined;

  constructor(element: HTMLElement) {
    this.element = element;
    this.bench = new Workbench<Figures>({
      words: { verb: "Inpaint", doing: "Inpainting", done: "inpainted", wait: "minutes" },
      sides: ["Masked", "Inpainted"],
      help: "Paint over what should go. With keys: arrows move the brush, Shift + arrows paint, and Space dabs.",
      tool: this.editor,
      decorate: (context) => this.editor.draw(context),
      focus: () => (this.bench.result ? undefined : this.editor.lastPainted),
      previewSize: RESTORATION_PREVIEW,
      process: (photo, area, job) => this.process(photo, area, job),
      report: (figures) => {
        this.filled.set(figures ? percent(figures.filled, figures.filled < 0.01 ? 2 : 1) : "–");
        this.psnr.set(decibels(figures?.psnr));
      },
    });
    this.status = this.bench.status;
    fillSlots(element, {
      viewer: [this.bench.viewer.element],
      controls: [...this.editor.controls, this.quality.element],
      actions: [this.bench.actions],
      results: [this.filled.element, this.psnr.element],
    });
  }

  open(photo: Photo): void {
    this.last = undefined;
    this.bench.open(photo);
    this.editor.open(photo.pixels);
    if (photo.isSample) this.editor.addScratches();
  }

  show(): void {
    this.bench.viewer.redraw();
  }

  private followMask(): void {
    this.last = this.bench.result ?? this.last;
    this.bench.discard();
    if (this.last?.figures.marks === this.editor.marks) this.bench.result = this.last;
  }

  private async process(photo: Photo, area: Area, job: Job): Promise<Outcome<Figures>> {
    const { marks } = this.editor;
    const { mask, missing } = await inBackground("rasterize", [marks, area], job.signal);
    if (missing === 0) {
      const isElsewhere = this.bench.isLarge && marks.length > 0;
      throw new Error(
        isElsewhere
          ? "Nothing is masked in this area. Zoom in on a mark, or inpaint the full size."
          : "Nothing is masked yet. Paint over what should go, or add simulated damage.",
      );
    }
    if (missing === mask.length) {
      throw new Error(
        "Every pixel is masked, so there is nothing to fill from. Erase or undo some.",
      );
    }
    const original = crop(photo.pixels, area);
    const { image } = await inpaintAsync(original, mask, { ...job, quality: this.quality.value });
    const isSimulated = marks.every(({ kind }) => kind !== "paint");
    const score = isSimulated ? await psnr(original, image) : undefined;
    return { image, figures: { marks, filled: missing / mask.length, psnr: score } };
  }
}
