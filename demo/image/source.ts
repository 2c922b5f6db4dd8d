import { contextOf } from "../kit/canvas.ts";
import { button } from "../kit/controls.ts";
import { el } from "../kit/dom.ts";
import { dropZone, fetchFile } from "../kit/files.ts";
import { Status } from "../kit/status.ts";
import { NOISY_PHOTOGRAPH, PHOTOGRAPHS, type Sample } from "../samples/index.ts";
import { sizeText } from "./area.ts";
import { WIDE_GAMUT } from "./draw-picture.ts";
import { openPhoto, type Photo } from "./photo.ts";
import { topOf } from "./pixels.ts";

const THUMBNAIL_SIDE = 144;

function drawThumbnail(canvas: HTMLCanvasElement, { overview }: Photo): void {
  const scale = THUMBNAIL_SIDE / Math.max(overview.width, overview.height);
  canvas.width = Math.ceil(scale * overview.width);
  canvas.height = Math.ceil(scale * overview.height);
  const context = contextOf(canvas, WIDE_GAMUT);
  context.imageSmoothingQuality = "medium";
  context.drawImage(overview, 0, 0, canvas.width, canvas.height);
}

function detailsOf({ pixels, encoding: { white }, isGrey }: Photo): string {
  const details = [sizeText(pixels), isGrey ? "grey" : "colour"];
  if (white < topOf(pixels.data)) details.push(`${Math.log2(white + 1)} of 16 bits`);
  else if (white > 255) details.push("16 bits");
  return details.join(", ");
}

/** The open image, and the ways to open another. A file that fails leaves the last one open. */
export class PhotoSource {
  private readonly onPhoto: (photo: Photo, isOwn: boolean) => void;
  private readonly status = new Status();
  private readonly thumbnail = el("canvas", { "aria-hidden": "true" });
  private readonly summary = el("div", { role: "status", "aria-label": "Open image" });
  private readonly back = button("Go back", () => this.source && this.adopt(this.source), {
    small: true,
  });
  private source?: Photo;

  /** `isOwn` marks a file that the visitor has just brought. */
  constructor(root: HTMLElement, onPhoto: (photo: Photo, isOwn: boolean) => void) {
    this.onPhoto = onPhoto;
    const samples = [NOISY_PHOTOGRAPH, ...Object.values(PHOTOGRAPHS)].map((sample) =>
      button(sample.name, () => this.openSample(sample), { small: true }),
    );
    this.back.hidden = true;
    root.append(
      el(
        "div",
        { class: "source" },
        el(
          "div",
          { class: "current" },
          this.thumbnail,
          el("div", { class: "row" }, this.summary, this.back),
          el("div", { class: "row", role: "group", "aria-label": "Samples" }, ...samples),
        ),
        dropZone({
          label: "Open an image",
          hint: "or drop or paste one",
          accept: "image/*",
          onFiles: ([file]) => this.open(() => file),
        }),
      ),
      this.status.element,
    );
  }

  openSample(sample: Sample): Promise<void> {
    const isNoisy = sample === NOISY_PHOTOGRAPH;
    const name = isNoisy ? "cat-simulated-noise.jpg" : `${sample.name.toLowerCase()}.png`;
    return this.open(() => fetchFile(sample.url, name), { isClean: !isNoisy });
  }

  /** Makes a photograph the open one. */
  adopt(photo: Photo, isOwn = false): void {
    drawThumbnail(this.thumbnail, photo);
    const details = el("span", { class: "hint" }, detailsOf(photo));
    this.summary.replaceChildren(el("strong", {}, photo.name), " ", details);
    this.source = photo.source;
    this.back.hidden = !photo.source;
    this.back.ariaLabel = this.back.title = `Go back to ${photo.source?.name}`;
    this.onPhoto(photo, isOwn);
  }

  private async open(
    getFile: () => File | Promise<File>,
    sample?: { isClean: boolean },
  ): Promise<void> {
    const photo = await this.status.run("Opening the image…", async ({ signal }) =>
      openPhoto(await getFile(), sample?.isClean ?? false, signal),
    );
    if (photo) this.adopt(photo, !sample);
    else this.status.element.scrollIntoView({ block: "nearest" });
  }
}
