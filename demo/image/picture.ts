import type { Size } from "../kit/canvas.ts";
import { pixelCount } from "./area.ts";

const REDUCED_PIXELS = 1_500_000;

/** An image, with a copy that is small enough to draw and to learn from at once. */
export interface Picture {
  pixels: ImageData;
  /** `pixels` itself, if that is small enough. */
  reduced: ImageData;
}

export const needsReducing = (size: Size): boolean => pixelCount(size) > REDUCED_PIXELS;

export function reducedSize(size: Size): Size {
  const scale = Math.sqrt(REDUCED_PIXELS / pixelCount(size));
  return { width: Math.floor(size.width * scale), height: Math.floor(size.height * scale) };
}

export function undecodable({ name }: File): Error {
  return new Error(
    `This browser cannot decode ${name}: it is damaged, or not in a format that the browser ` +
      "reads. JPEG, PNG and WebP work everywhere; export a HEIC, TIFF, SVG or raw file as one of those.",
  );
}
