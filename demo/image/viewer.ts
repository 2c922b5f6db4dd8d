import { type Context, contextOf } from "../kit/canvas.ts";
import { button } from "../kit/controls.ts";
import { el, uniqueId } from "../kit/dom.ts";
import { percent } from "../kit/format.ts";
import { type Area, wholeOf } from "./area.ts";
import { divider } from "./divider.ts";
import { drawPicture, WIDE_GAMUT } from "./draw-picture.ts";
import { followKeys, followPointers, type Tool, ZOOM_STEP } from "./gestures.ts";
import type { Layer, Picture } from "./picture.ts";
import { View } from "./view.ts";

const SIDES = ["before", "after"];

export interface ViewerOptions {
  /** The names of the two sides. */
  sides: [before: string, after: string];
  /** Where the divider starts, in percent. Default: 50. */
  split?: number;
  /** How to work it, shown beneath. */
  help: string;
  tool?: Tool;
  /** Draws over the picture before, in the photograph's coordinates. */
  decorate?(context: Context): void;
}

/** A photograph before and after, under a divider, with zoom. */
export class Viewer {
  readonly element: HTMLElement;
  readonly frame = el("div", { class: "viewer-frame" });
  readonly view = new View(() => this.redraw());
  /** Runs after each drawing, and so after each move of the view. */
  afterDraw?: () => void;
  private readonly options: ViewerOptions;
  private readonly canvases = SIDES.map((side) => el("canvas", { class: side }));
  private readonly backdrop = el("div", { class: "backdrop" });
  private readonly scaleText = el("output", { "aria-label": "Zoom", "aria-live": "off" });
  private readonly outlines = new Map<HTMLElement, Area>();
  private readonly sides: HTMLElement[];
  private before?: Picture;
  private after?: Layer;
  private isDue = false;

  constructor(options: ViewerOptions) {
    this.options = options;
    const { view, frame } = this;
    const help = el("p", { class: "hint", id: uniqueId() }, options.help);
    const stage = el(
      "div",
      {
        class: "viewer-stage",
        role: "application",
        tabindex: 0,
        "aria-label": "Photograph",
        "aria-describedby": help.id,
      },
      this.backdrop,
      ...this.canvases,
    );
    this.sides = options.sides.map((text) => el("span", {}, text));
    const labels = SIDES.map((side, i) =>
      el("div", { class: `viewer-side ${side}` }, this.sides[i]),
    );
    frame.append(stage, ...labels, divider(frame, options.split));
    const zoom = el(
      "div",
      { class: "viewer-zoom" },
      button("−", () => view.zoomBy(1 / ZOOM_STEP), { small: true, label: "Zoom out" }),
      this.scaleText,
      button("+", () => view.zoomBy(ZOOM_STEP), { small: true, label: "Zoom in" }),
      button("Fit", () => view.fit(), { small: true }),
      button("1:1", () => view.zoomBy(1 / view.scale), { small: true }),
    );
    this.element = el(
      "div",
      { class: "viewer" },
      frame,
      el("div", { class: "viewer-footer" }, zoom, help),
    );

    followPointers(stage, view, options.tool);
    followKeys(stage, view, options.tool);
    new ResizeObserver(() => this.measure()).observe(frame);
  }

  /** Starts on another photograph. */
  open(picture: Picture): void {
    const { width, height } = picture.pixels;
    this.frame.style.setProperty("--aspect", String(width / height));
    this.view.photo = { width, height };
    this.view.fit();
    this.showBefore(picture);
  }

  /** Takes the frame's present size, unless its tab is hidden. */
  measure(): void {
    const { width, height } = this.frame.getBoundingClientRect();
    if (width > 0) this.view.resize({ width, height });
  }

  showBefore(picture: Picture): void {
    if (picture === this.before) return;
    this.before = picture;
    this.redraw();
  }

  /** A stale layer is one that is about to be replaced, and is labelled so. */
  showAfter(layer: Layer | undefined, isStale: boolean): void {
    this.sides[1].textContent = isStale ? "Updating…" : this.options.sides[1];
    if (layer === this.after) return;
    this.after = layer;
    this.frame.classList.toggle("comparing", layer !== undefined);
    this.redraw();
  }

  /** Keeps an element over an area of the photograph. */
  outline(element: HTMLElement, area: Area): void {
    if (!element.parentNode) this.canvases[1].after(element);
    this.outlines.set(element, area);
    const { x, y } = this.view.toFrame(area);
    const [width, height] = [area.width * this.view.scale, area.height * this.view.scale];
    element.style.cssText = `left: ${x}px; top: ${y}px; width: ${width}px; height: ${height}px`;
  }

  redraw(): void {
    if (this.isDue) return;
    this.isDue = true;
    requestAnimationFrame(() => {
      this.isDue = false;
      if (this.before && this.frame.offsetParent) this.draw(this.before);
    });
  }

  private draw(picture: Picture): void {
    const { view } = this;
    const [before, after] = this.canvases.map((canvas) => {
      canvas.width = Math.round(view.frame.width * devicePixelRatio);
      canvas.height = Math.round(view.frame.height * devicePixelRatio);
      return contextOf(canvas, WIDE_GAMUT);
    });
    const origin = view.toFrame({ x: 0, y: 0 });
    const transform = new DOMMatrix()
      .scale(devicePixelRatio)
      .translate(origin.x, origin.y)
      .scale(view.scale);

    before.setTransform(transform);
    const onDetail = () => this.redraw();
    drawPicture(before, { picture, area: wholeOf(view.photo) }, view.visible, onDetail);
    this.options.decorate?.(before);
    if (this.after) {
      after.drawImage(before.canvas, 0, 0);
      after.setTransform(transform);
      drawPicture(after, this.after, view.visible, onDetail);
    }

    this.outlines.set(this.backdrop, view.visible);
    for (const [element, area] of this.outlines) this.outline(element, area);
    this.frame.classList.toggle("zoomed", view.zoom > 1);
    this.scaleText.textContent = percent(view.scale);
    this.afterDraw?.();
  }
}
