import type { Matrix } from "linear-factors";
import { atomMosaic } from "linear-factors/image";
import { showPixels } from "../kit/canvas.ts";
import { el } from "../kit/dom.ts";

/** A model's columns as little pictures, with a title and a caption. */
export class Mosaic {
  readonly element: HTMLElement;
  private readonly canvas: HTMLCanvasElement;
  private readonly summary = el("span", { class: "hint" });

  constructor(title: string, caption: string) {
    this.canvas = el("canvas", { role: "img", "aria-label": title, hidden: true });
    this.element = el(
      "figure",
      { class: "mosaic" },
      el("div", { class: "row" }, el("h2", {}, title), this.summary),
      el("div", { class: "mosaic-frame" }, this.canvas),
      el("figcaption", {}, caption),
    );
  }

  show(model: { loadings: Matrix }, summary: string): void {
    showPixels(this.canvas, atomMosaic(model));
    this.canvas.hidden = false;
    this.summary.textContent = summary;
  }

  clear(): void {
    this.canvas.hidden = true;
    this.summary.textContent = "";
  }
}
