import type { Matrix } from "linear-factors";
import { atomMosaic } from "linear-factors/image";
import { contextOf, showPixels } from "../kit/canvas.ts";
import { button } from "../kit/controls.ts";
import { el } from "../kit/dom.ts";

/** A downloaded mosaic is at least this wide, since most programs blur what they enlarge. */
const SAVED_WIDTH = 1000;

export interface Basis<Model = { loadings: Matrix }> {
  model: Model;
  /** Such as "144 atoms". */
  summary: string;
}

export interface MosaicOptions {
  title: string;
  caption: string;
  onDownload(png: Promise<Blob>): void;
}

/** A model's columns as little pictures, with a title, a caption and a download. */
export class Mosaic {
  readonly element: HTMLElement;
  private readonly canvas: HTMLCanvasElement;
  private readonly summary = el("span", { class: "hint" });
  private readonly save: HTMLButtonElement;
  private basis?: Basis;

  constructor({ title, caption, onDownload }: MosaicOptions) {
    this.canvas = el("canvas", { role: "img", "aria-label": title, hidden: true });
    const label = `Download PNG of ${title}`;
    this.save = button("Download PNG", () => onDownload(this.toPng()), { small: true, label });
    this.save.disabled = true;
    this.element = el(
      "figure",
      { class: "mosaic" },
      el("div", { class: "row" }, el("h2", {}, title), this.summary),
      el("div", { class: "mosaic-frame" }, this.canvas),
      this.save,
      el("figcaption", {}, caption),
    );
  }

  show(basis: Basis | undefined): void {
    if (basis === this.basis) return;
    this.basis = basis;
    if (basis) showPixels(this.canvas, atomMosaic(basis.model));
    this.canvas.hidden = this.save.disabled = !basis;
    this.summary.textContent = basis?.summary ?? "";
  }

  private toPng(): Promise<Blob> {
    const { width, height } = this.canvas;
    const scale = Math.ceil(SAVED_WIDTH / width);
    const enlarged = new OffscreenCanvas(scale * width, scale * height);
    const context = contextOf(enlarged);
    context.imageSmoothingEnabled = false;
    context.drawImage(this.canvas, 0, 0, enlarged.width, enlarged.height);
    return enlarged.convertToBlob();
  }
}
