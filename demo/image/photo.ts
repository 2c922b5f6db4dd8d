import type { Size } from "../kit/canvas.ts";
import { pixelCount, sizeText } from "./area.ts";
import { inBackground } from "./background.ts";
import { type Picture, undecodable } from "./picture.ts";

const MAX_MEGAPIXELS = 52;
const MAX_SIDE = 16_384;
const MIN_SIDE = 16;

/** The image that is open. */
export interface Photo extends Picture {
  name: string;
  isGrey: boolean;
  /** A bundled sample is clean, so the page offers it with simulated damage. */
  isSample: boolean;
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

export async function openPhoto(
  file: File,
  isSample: boolean,
  signal: AbortSignal,
): Promise<Photo> {
  requireWorkableSize(file.name, await measure(file));
  const decoded = await inBackground("decode", [file], signal);
  return { ...decoded, name: file.name, isSample };
}
