import { type Area, pixelCount } from "./area.ts";
import { type Encoding, type Pixels, toBytes } from "./pixels.ts";
import { writePng } from "./png.ts";

const REDUCED_PIXELS = 1_600_000;

/** An image, with a copy that is small enough to draw and to learn from at once. */
export interface Picture {
  pixels: Pixels;
  encoding: Encoding;
  /** The side of the square of pixels that each of the copy's stands for. */
  reduction: number;
  /** Bytes, on the scale 0 to 255. */
  reduced: Pixels;
  /** The same, to draw. */
  overview: ImageBitmap;
}

/** A picture of a part of the photograph, or of all of it. */
export interface Layer {
  picture: Picture;
  area: Area;
}

/** By way of a PNG, since that is how a browser can be given pixels with a colour profile. */
export async function bitmapOf(bytes: Pixels, { chunks }: Encoding): Promise<ImageBitmap> {
  return createImageBitmap(await writePng(bytes, chunks));
}

export async function pictureOf(pixels: Pixels, encoding: Encoding): Promise<Picture> {
  const reduction = Math.ceil(Math.sqrt(pixelCount(pixels) / REDUCED_PIXELS));
  const reduced = await toBytes(pixels, encoding.white, reduction);
  return { pixels, encoding, reduction, reduced, overview: await bitmapOf(reduced, encoding) };
}
