// The work on whole images that would stall the page. It runs in pixel-worker.ts.
import { canvasOf, pixelsOf, render } from "../kit/canvas.ts";
import { Random } from "../kit/random.ts";
import type { Area } from "./area.ts";
import { drawMarks, type Mark } from "./marks.ts";
import { needsReducing, type Picture, reducedSize, undecodable } from "./picture.ts";

const NORMAL_TABLE_LENGTH = 1 << 16;

function toPicture(pixels: ImageData, drawable?: CanvasImageSource): Picture {
  if (!needsReducing(pixels)) return { pixels, reduced: pixels };
  const size = reducedSize(pixels);
  const reduced = render(size, (context) => {
    context.imageSmoothingQuality = "high";
    context.drawImage(drawable ?? canvasOf(pixels), 0, 0, size.width, size.height);
  });
  return { pixels, reduced };
}

function isGrey({ data }: ImageData): boolean {
  for (let i = 0; i < data.length; i += 4) {
    if (data[i] !== data[i + 1] || data[i] !== data[i + 2]) return false;
  }
  return true;
}

export const TASKS = {
  /** The browser turns the image as its EXIF orientation says. */
  async decode(file: File): Promise<Picture & { isGrey: boolean }> {
    const bitmap = await createImageBitmap(file).catch(() => Promise.reject(undecodable(file)));
    const pixels = pixelsOf(bitmap);
    return { ...toPicture(pixels, bitmap), isGrey: isGrey(pixels) };
  },

  reduce: (pixels: ImageData): Picture => toPicture(pixels),

  async encode(pixels: ImageData): Promise<{ png: Blob }> {
    return { png: await canvasOf(pixels).convertToBlob() };
  },

  /** White Gaussian noise, rounded and clipped as in a file. A grey image stays grey. */
  addNoise(pixels: ImageData, sigma: number, isGrey: boolean): Picture {
    const random = new Random();
    // Drawing from a table is several times quicker than Box–Muller for each of 72 million values.
    const table = Float32Array.from({ length: NORMAL_TABLE_LENGTH }, () => sigma * random.normal());
    const draw = () => table[random.integer(NORMAL_TABLE_LENGTH)];
    const { data } = pixels;
    for (let i = 0; i < data.length; i += 4) {
      const first = draw();
      data[i] += first;
      data[i + 1] += isGrey ? first : draw();
      data[i + 2] += isGrey ? first : draw();
    }
    return toPicture(pixels);
  },

  /** A byte per pixel of the area: 1 where the marks cover at least half of the pixel. */
  rasterize(marks: readonly Mark[], area: Area): { mask: Uint8Array; missing: number } {
    const { data } = render(area, (context) => {
      context.translate(-area.x, -area.y);
      drawMarks(context, marks);
    });
    const mask = new Uint8Array(data.length / 4);
    let missing = 0;
    for (let i = 0; i < mask.length; i++) missing += mask[i] = data[4 * i + 3] >> 7;
    return { mask, missing };
  },
};
