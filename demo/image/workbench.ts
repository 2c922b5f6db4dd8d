import type { Size } from "../kit/canvas.ts";
import { button } from "../kit/controls.ts";
import { el } from "../kit/dom.ts";
import { derivedName, download } from "../kit/files.ts";
import { type Job, Status } from "../kit/status.ts";
import { type Area, areaAround, pixelCount, type Point, sizeText, wholeOf } from "./area.ts";
import { copyOf, inBackground, pictureOf } from "./background.ts";
import type { Photo } from "./photo.ts";
import { type Layer, Viewer, type ViewerOptions } from "./viewer.ts";

/** A photograph of up to this many preview areas is worked on whole. */
const WHOLE_UP_TO = 2.5;
/** From this many pixels on, the visitor is told how long the full size can take. */
const SLOW_FROM = 4_000_000;

export interface Outcome<Figures> {
  image: ImageData;
  figures: Figures;
}

export interface WorkbenchOptions<Figures> extends ViewerOptions {
  /** As in "Denoise", "Denoising" and "denoised", which at full size can take "minutes". */
  words: { verb: string; doing: string; done: string; wait: string };
  /** How much of a large photograph is quick to work on. */
  previewSize: Size;
  /** The preview area starts on a multiple of this. */
  grid?(): number;
  /** A point that the next preview should be around, in place of the middle of the view. */
  focus?(): Point | undefined;
  /** Its panel runs the preview unasked, so there is no button for that. */
  isAutomatic?: boolean;
  process(photo: Photo, area: Area, job: Job): Promise<Outcome<Figures>>;
  /** Shows the figures of the result in view, if there is one. */
  report(figures: Figures | undefined): void;
}

export interface Result<Figures> extends Layer {
  figures: Figures;
}

/**
 * What the tabs that change the photograph share: the viewer, a preview of the middle of the view
 * if the photograph is large, the full size on request, and the download.
 */
export class Workbench<Figures> {
  readonly status = new Status();
  readonly viewer: Viewer;
  readonly actions: HTMLElement;
  photo?: Photo;
  /** Runs when the preview area has moved. */
  onMove?: () => void;

  private readonly options: WorkbenchOptions<Figures>;
  private readonly runButton = button("", () => this.preview(), { primary: true });
  private readonly fullButton: HTMLButtonElement;
  private readonly note = el("p", { class: "hint" });
  private readonly outline = el("div", { class: "preview-area" });
  private shown?: Result<Figures>;
  private outlined = "";
  /** A download waits for it, and a move of the view does not replace it with a preview. */
  private fullSizeRun?: Promise<Result<Figures> | undefined> | undefined;

  constructor(options: WorkbenchOptions<Figures>) {
    this.options = options;
    this.viewer = new Viewer(options);
    this.viewer.afterDraw = () => this.outlinePreview();
    this.fullButton = button(`${options.words.verb} the full size`, () => this.run(this.whole));
    const save = button("Download PNG", () => this.download());
    this.actions = el(
      "div",
      { class: "stack actions", hidden: true },
      el("div", { class: "row" }, !options.isAutomatic && this.runButton, this.fullButton, save),
      this.note,
    );
  }

  get result(): Result<Figures> | undefined {
    return this.shown;
  }

  set result(result: Result<Figures> | undefined) {
    this.shown = result;
    this.viewer.showAfter(result);
    this.options.report(result?.figures);
  }

  get isLarge(): boolean {
    return pixelCount(this.whole) > WHOLE_UP_TO * pixelCount(this.options.previewSize);
  }

  get hasFullSize(): boolean {
    return this.shown !== undefined && this.isWhole(this.shown.area);
  }

  get previewArea(): Area {
    if (!this.isLarge) return this.whole;
    const { previewSize, grid } = this.options;
    return areaAround(this.viewer.view.centre, previewSize, this.whole, grid?.());
  }

  private get whole(): Area {
    return wholeOf(this.viewer.view.photo);
  }

  open(photo: Photo): void {
    this.photo = photo;
    this.viewer.open(photo);
    this.discard();
    const { verb, wait } = this.options.words;
    this.runButton.textContent = this.isLarge ? `${verb} the preview area` : verb;
    this.fullButton.hidden = this.note.hidden = !this.isLarge;
    const delay = pixelCount(photo.pixels) < SLOW_FROM ? "takes longer" : `can take ${wait}`;
    this.note.textContent =
      "This image is large, so the preview covers the dashed area in the middle of the view. " +
      `The download is always the full ${sizeText(photo.pixels)}, which ${delay}.`;
    this.actions.hidden = false;
  }

  /** The input has changed, so the result and any work towards one no longer hold. */
  discard(): void {
    this.status.cancel();
    this.status.clear();
    this.result = undefined;
  }

  async run(area: Area): Promise<Result<Figures> | undefined> {
    const running = this.compute(area);
    this.fullSizeRun = this.isWhole(area) ? running : undefined;
    const result = await running;
    if (this.fullSizeRun === running) this.fullSizeRun = undefined;
    return result;
  }

  /** Zooms in, unless the area already fills much of the frame. */
  closeInOn(area: Area): void {
    const { view } = this.viewer;
    this.viewer.measure();
    if (pixelCount(view.visible) > 2 * pixelCount(area)) view.fit(area);
  }

  private async preview(): Promise<void> {
    const { focus, previewSize } = this.options;
    const point = this.isLarge && focus?.();
    const area = point ? areaAround(point, previewSize, this.whole) : this.previewArea;
    if (point) this.viewer.view.fit(area);
    else this.closeInOn(area);
    await this.run(area);
  }

  private async compute(area: Area): Promise<Result<Figures> | undefined> {
    const { photo, options } = this;
    if (!photo) return undefined;
    const isWhole = this.isWhole(area);
    const part = !this.isLarge ? "" : isWhole ? " the full size" : " the preview area";
    const result = await this.status.run(`${options.words.doing}${part}…`, async (job) => {
      const { image, figures } = await options.process(photo, area, job);
      return { picture: await pictureOf(image, job.signal), area, figures };
    });
    if (result) this.result = result;
    return result;
  }

  private isWhole(area: Area): boolean {
    return pixelCount(area) === pixelCount(this.whole);
  }

  private outlinePreview(): void {
    const area = this.previewArea;
    this.outline.hidden = !this.isLarge || this.hasFullSize;
    this.viewer.outline(this.outline, area);
    const place = JSON.stringify(area);
    if (place !== this.outlined && !this.outline.hidden && !this.fullSizeRun) this.onMove?.();
    this.outlined = place;
  }

  private async download(): Promise<void> {
    const { photo } = this;
    const result = await (this.fullSizeRun ??
      (this.hasFullSize ? this.shown : this.run(this.whole)));
    if (!photo || !result) return;
    const file = await this.status.run("Writing the PNG…", async ({ signal }) =>
      inBackground("encode", [await copyOf(result.picture.pixels)], signal),
    );
    if (file) download(derivedName(photo.name, `${this.options.words.done}.png`), file.png);
  }
}
