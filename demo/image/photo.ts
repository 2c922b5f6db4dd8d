import type { Size } from "../kit/canvas.ts";
import { pixelCount, sizeText } from "./area.ts";
import { inBackground } from "./background.ts";
import { type Picture, pictureOf } from "./picture.ts";

const MAX_MEGAPIXELS = 52;
const MAX_SIDE = 16_384;
const MIN_SIDE = 16;

/** The image that is open. */
export interface Photo extends Picture {
  name: string;
  isGrey: boolean;
  /** A bundled sample with no flaws, which the page offers with simulated ones. */
  isClean: boolean;
  /** The photograph that this was made from, if it is a tab's result. */
  source?: Photo;
}

function undecodable({ name }: File): Error {
  return new Error(
    `This browser cannot decode ${name}: it is damaged, or not in a format that the browser ` +
      "reads. JPEG, PNG and WebP work everywhere; export a HEIC, TIFF, SVG or raw file as one of those.",
  );
}

/** An <img> knows its size from the file's header, before any pixel is decoded. */
function measure(file: File): Promise<Size> {
  const image = new Image();
  return new Promise<Size>((resolve, reject) => {
    image.onload = () => resolve({ width: image.naturalWidth, height: image.naturalHeight });
    image.onerror = () => reject(undecodable(file));
    image.src = URL.createObjectURL(file);
  }).finally(() => URL.revokeObjectURL(image.src));
}

function requireWorkableSize(name: string, size: Size): void {
  const { width, height } = size;
  const refuse = (rule: string) => new Error(`${name} is ${sizeText(size)} pixels. ${rule}`);
  if (Math.min(width, height) < MIN_SIDE) {
    throw refuse(`Each side must be at least ${MIN_SIDE} pixels, to hold a patch.`);
  }
  if (pixelCount(size) > MAX_MEGAPIXELS * 1e6 || Math.max(width, height) > MAX_SIDE) {
    throw refuse(
      `This page takes up to ${MAX_MEGAPIXELS} megapixels, and ${MAX_SIDE} pixels a side. ` +
        "Crop or reduce it first.",
    );
  }
}

export async function openPhoto(file: File, isClean: boolean, signal: AbortSignal): Promise<Photo> {
  requireWorkableSize(file.name, await measure(file));
  const decoded = await inBackground("decode", [file], signal);
  if (!decoded) throw undecodable(file);
  const { pixels, encoding, isGrey } = decoded;
  return { ...(await pictureOf(pixels, encoding)), name: file.name, isGrey, isClean };
}
