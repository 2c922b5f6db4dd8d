import { contextOf } from "../kit/canvas.ts";
import { button } from "../kit/controls.ts";
import { el } from "../kit/dom.ts";
import { dropZone, fetchFile } from "../kit/files.ts";
import { Status } from "../kit/status.ts";
import { PHOTOGRAPHS, type Sample } from "../samples/index.ts";
import { sizeText } from "./area.ts";
import { cachedCanvas } from "./draw-picture.ts";
import { openPhoto, type Photo } from "./photo.ts";

const THUMBNAIL_SIDE = 144;

function drawThumbnail(canvas: HTMLCanvasElement, pixels: ImageData): void {
  const scale = THUMBNAIL_SIDE / Math.max(pixels.width, pixels.height);
  canvas.width = Math.ceil(scale * pixels.width);
  canvas.height = Math.ceil(scale * pixels.height);
  const context = contextOf(canvas);
  context.imageSmoothingQuality = "medium";
  context.drawImage(cachedCanvas(pixels), 0, 0, canvas.width, canvas.height);
}

/** The ways to open an image. A file that fails leaves the last one open. It starts on a sample. */
export function photoSource(root: HTMLElement, onPhoto: (photo: Photo) => void): void {
  const status = new Status();
  const thumbnail = el("canvas", { "aria-hidden": "true" });
  const [name, details] = [el("strong"), el("span", { class: "hint" })];

  async function open(getFile: () => File | Promise<File>, isSample: boolean): Promise<void> {
    const photo = await status.run("Opening the image…", async ({ signal }) =>
      openPhoto(await getFile(), isSample, signal),
    );
    if (!photo) return status.element.scrollIntoView({ block: "nearest" });
    onPhoto(photo);
    drawThumbnail(thumbnail, photo.reduced);
    name.textContent = photo.name;
    details.textContent = `${sizeText(photo.pixels)}, ${photo.isGrey ? "grey" : "colour"}`;
  }

  const openSample = (sample: Sample) =>
    open(() => fetchFile(sample.url, `${sample.name.toLowerCase()}.png`), true);
  const samples = Object.values(PHOTOGRAPHS).map((sample) =>
    button(sample.name, () => openSample(sample), { small: true }),
  );

  root.append(
    el(
      "div",
      { class: "source" },
      el(
        "div",
        { class: "current" },
        thumbnail,
        el("div", { role: "status", "aria-label": "Open image" }, name, " ", details),
        el("div", { class: "row", role: "group", "aria-label": "Samples" }, ...samples),
      ),
      dropZone({
        label: "Open an image",
        hint: "or drop or paste one",
        accept: "image/*",
        onFiles: ([file]) => open(() => file, false),
      }),
    ),
    status.element,
  );
  void openSample(PHOTOGRAPHS.camera);
}
