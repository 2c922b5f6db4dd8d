import type { Size } from "../kit/canvas.ts";
import { button } from "../kit/controls.ts";
import { el, fillSlots } from "../kit/dom.ts";
import { Results, type ResultsOptions } from "../kit/results.ts";
import type { Job } from "../kit/status.ts";
import { type Area, areaAround, pixelCount, sizeText, wholeOf } from "./area.ts";
import { Deliveries } from "./deliveries.ts";
import type { Destinations } from "./panel.ts";
import type { Photo } from "./photo.ts";
import { type Layer, pictureOf } from "./picture.ts";
import { limitColours, type Pixels } from "./pixels.ts";
import { Viewer, type ViewerOptions } from "./viewer.ts";

/** It fills the frame at 1:1, and every patch size on offer divides its sides. */
const PREVIEW: Size = { width: 864, height: 624 };
/** A photograph of up to this many pixels needs no preview. */
const WHOLE_UP_TO = 800_000;

export interface Outcome<Figures> {
  image: Pixels;
  figures: Figures;
}

/** What is to be made: an area of the result. */
export interface Order<Settings> {
  photo: Photo;
  area: Area;
  settings: Settings;
}

export interface WorkbenchOptions<Settings, Figures> extends ViewerOptions {
  /** The tab's section, which has slots for the viewer, the actions and the destinations. */
  element: HTMLElement;
  photo: Photo;
  destinations: Destinations;
  /** As in "Denoise", "Denoising" and "denoised". */
  words: { verb: string; doing: string; done: string };
  /** Makes the result unasked, or a preview of it if the photograph is large. */
  automatic?: {
    isReady?(): boolean;
    /** The preview starts on a multiple of this. */
    grid?(): number;
    /** A newly opened photograph's preview is followed by its full size. */
    thenFullSize?: boolean;
  };
  /** All that the result depends on, beside the photograph. */
  settings(): Settings;
  process(order: Order<Settings>, job: Job): Promise<Outcome<Figures>>;
  /** Shows the figures of the result in view, if there is one. */
  report(figures: Figures | undefined): void;
}

interface Result<Figures> extends Layer {
  photo: Photo;
  figures: Figures;
}

/** What the tabs that change the photograph share: the viewer, the results and the actions. */
export class Workbench<Settings, Figures> {
  readonly viewer: Viewer;
  readonly reports: HTMLElement;
  photo: Photo;

  private readonly options: WorkbenchOptions<Settings, Figures>;
  private readonly full: Results<Order<Settings>, Result<Figures>>;
  private readonly preview: Results<Order<Settings>, Result<Figures>>;
  private readonly deliveries: Deliveries;
  private readonly runButton: HTMLButtonElement;
  private readonly note = el("p", { class: "hint" });
  private readonly outline = el("div", { class: "preview-area" });
  private previewArea: Area;
  private isNewView = true;
  private isFullSizeDue = false;

  constructor(options: WorkbenchOptions<Settings, Figures>) {
    const { element, words, automatic } = (this.options = options);
    this.photo = options.photo;
    this.previewArea = this.whole;
    this.viewer = new Viewer(options);
    this.viewer.afterDraw = () => this.followView();
    this.full = new Results(this.resultsOptions(() => this.whole, "the full size"));
    this.preview = new Results(this.resultsOptions(() => this.previewArea, "the preview"));

    const deliveries = (this.deliveries = new Deliveries({
      done: words.done,
      photo: () => this.photo,
      obtain: () => this.full.obtain(this.order(this.whole)),
      isCurrent: (result) => result === this.full.current,
    }));
    this.reports = el("div", {}, this.preview.element, this.full.element, deliveries.element);
    this.runButton = button(words.verb, () => this.run(), { primary: !automatic });
    const save = button("Download PNG", () => deliveries.download(), { primary: !!automatic });
    const buttons = automatic ? [save, this.runButton] : [this.runButton, save];
    fillSlots(element, {
      viewer: [this.viewer.element],
      actions: [el("div", { class: "row" }, ...buttons), this.note],
      destinations: options.destinations.map(([name, open]) =>
        button(name, () => deliveries.carry(open), { small: true, label: `Continue in ${name}` }),
      ),
    });
  }

  open(photo: Photo): void {
    this.photo = photo;
    this.isNewView = true;
    this.isFullSizeDue = this.options.automatic?.thenFullSize ?? false;
    this.viewer.open(photo);
    this.deliveries.clear();
    this.forget();
    this.update();
  }

  /** A large photograph is first shown pixel for pixel, where the result can be judged. */
  show(): void {
    const { view } = this.viewer;
    this.viewer.measure();
    if (this.isNewView && this.hasPreview) view.zoomBy(1 / view.scale);
    this.isNewView = false;
    this.update();
  }

  /** Lets go of the finished results. */
  forget(): void {
    this.preview.forget();
    this.full.forget();
  }

  /** For a change of the settings that no control announces. */
  update(): void {
    this.preview.update();
    this.full.update();
  }

  private get whole(): Area {
    return wholeOf(this.photo.pixels);
  }

  private get hasPreview(): boolean {
    return this.options.automatic !== undefined && pixelCount(this.whole) > WHOLE_UP_TO;
  }

  private get isFullSizeComing(): boolean {
    return this.full.state === "making" || this.full.state === "made";
  }

  private order(area: Area): Order<Settings> {
    return { photo: this.photo, area, settings: this.options.settings() };
  }

  private resultsOptions(
    area: () => Area,
    part: string,
  ): ResultsOptions<Order<Settings>, Result<Figures>> {
    const { element, words, process } = this.options;
    return {
      controls: element,
      settings: () => this.order(area()),
      describe: () => (this.hasPreview ? `${words.doing} ${part}…` : `${words.doing}…`),
      async make(order, job) {
        const { photo, area } = order;
        const { image, figures } = await process(order, job);
        await limitColours(image, photo.encoding.white);
        return { photo, area, figures, picture: await pictureOf(image, photo.encoding) };
      },
      onChange: () => {
        this.startWhatIsDue();
        this.showState();
      },
    };
  }

  private run(): void {
    this.deliveries.clear();
    this.full.start();
    this.viewer.frame.scrollIntoView({ block: "nearest" });
  }

  /** The preview follows the middle of the view, unless it would have to wait for the full size. */
  private movePreview(): boolean {
    if (!this.hasPreview || this.isFullSizeComing) return false;
    const grid = this.options.automatic?.grid?.();
    const before = JSON.stringify(this.previewArea);
    this.previewArea = areaAround(this.viewer.view.centre, PREVIEW, this.whole, grid);
    this.viewer.outline(this.outline, this.previewArea);
    return JSON.stringify(this.previewArea) !== before;
  }

  private followView(): void {
    if (this.movePreview()) this.preview.update();
  }

  private startWhatIsDue(): void {
    const { automatic, element } = this.options;
    if (!automatic || element.hidden || this.isNewView || this.isFullSizeComing) return;
    if (automatic.isReady?.() === false) return;
    this.movePreview();
    const first = this.hasPreview ? this.preview : this.full;
    if (first.state === "none") return first.start();
    if (first.state !== "made" || !this.isFullSizeDue) return;
    this.isFullSizeDue = false;
    if (this.full.state === "none") this.full.start();
  }

  private showState(): void {
    const { full, preview, hasPreview } = this;
    const { element, words, automatic, report } = this.options;
    const first = hasPreview ? preview : full;
    const current = full.current ?? preview.current;
    const isUpdating = !current && automatic !== undefined && first.state === "making";
    const shown = isUpdating && first.previous?.photo === this.photo ? first.previous : current;
    this.viewer.showAfter(shown, isUpdating);
    report(shown?.figures);
    element.ariaBusy = String(isUpdating);

    this.outline.hidden = !hasPreview || full.state === "made";
    this.runButton.textContent = hasPreview ? `${words.verb} the full size` : words.verb;
    this.runButton.disabled = this.isFullSizeComing;
    this.runButton.hidden = automatic !== undefined && !hasPreview && this.isFullSizeComing;
    this.note.hidden = !hasPreview;
    this.note.textContent =
      full.state === "made"
        ? `The full ${sizeText(this.whole)} is ready.`
        : `The middle of the view previews the download, which is ${sizeText(this.whole)}.`;
  }
}
