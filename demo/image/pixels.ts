import type { Size } from "../kit/canvas.ts";
import { inSlices } from "../kit/slices.ts";
import { type Area, pixelCount } from "./area.ts";

/** Values as the file holds them: grey or RGB, then alpha if `channels` is even. */
export interface Pixels extends Size {
  data: Uint8Array | Uint16Array;
  channels: number;
}

/** What the values mean. A result has the encoding of the photograph that it was made from. */
export interface Encoding {
  /** 255, 65535, or less where 16 bits hold the values of a smaller sensor. */
  white: number;
  /** Whole PNG chunks, such as the colour profile, for each PNG that is written. */
  chunks: Blob;
}

/** Values that one turn of the event loop works through: a few milliseconds' worth. */
const SLICE_LENGTH = 1 << 21;

export const hasAlpha = ({ channels }: Pixels): boolean => channels % 2 === 0;

export const colourCount = ({ channels }: Pixels): number => (channels < 3 ? 1 : 3);

/** The largest value that the array can hold, which is the alpha of an opaque pixel. */
export const topOf = (data: { BYTES_PER_ELEMENT: number }): number =>
  256 ** data.BYTES_PER_ELEMENT - 1;

/** Zeros, of the same depth as `like`. */
export function blank(like: ArrayBufferView, { width, height }: Size, channels: number): Pixels {
  const Storage = like instanceof Uint16Array ? Uint16Array : Uint8Array;
  return { data: new Storage(width * height * channels), width, height, channels };
}

/** The pixels of an area, which must lie within the image. The whole image is not copied. */
export function crop(image: Pixels, area: Area): Pixels {
  if (pixelCount(area) === pixelCount(image)) return image;
  const part = blank(image.data, area, image.channels);
  const length = image.channels * area.width;
  for (let row = 0; row < area.height; row++) {
    const start = image.channels * ((area.y + row) * image.width + area.x);
    part.data.set(image.data.subarray(start, start + length), row * length);
  }
  return part;
}

/** Calls `work` for ranges of `data` that hold whole pixels, and lets the page respond between. */
export function inPixelSlices(
  { data, channels }: Pixels,
  work: (start: number, end: number) => void,
): Promise<void> {
  return inSlices(data.length, SLICE_LENGTH - (SLICE_LENGTH % channels), work);
}

/** Bytes on the scale 0 to 255, each the mean of a square of `side` × `side` pixels. */
export async function toBytes(image: Pixels, white: number, side = 1): Promise<Pixels> {
  const { data, channels } = image;
  if (side === 1 && data instanceof Uint8Array) return image;
  const [width, height] = [Math.ceil(image.width / side), Math.ceil(image.height / side)];
  const bytes = new Uint8ClampedArray(width * height * channels);

  function averageRow(y: number, channel: number): void {
    const scale = 255 / (channel < colourCount(image) ? white : topOf(data));
    const [top, bottom] = [side * y, Math.min(side * (y + 1), image.height)];
    for (let x = 0; x < width; x++) {
      const [left, right] = [side * x, Math.min(side * (x + 1), image.width)];
      let sum = 0;
      for (let v = top; v < bottom; v++) {
        for (let u = left; u < right; u++) sum += data[(v * image.width + u) * channels + channel];
      }
      bytes[(y * width + x) * channels + channel] = (scale * sum) / (bottom - top) / (right - left);
    }
  }

  await inSlices(height, Math.ceil((SLICE_LENGTH * height) / data.length), (start, end) => {
    for (let y = start; y < end; y++) for (let c = 0; c < channels; c++) averageRow(y, c);
  });
  return { data: new Uint8Array(bytes.buffer), width, height, channels };
}

/** Keeps a result within the bits that its photograph used. */
export async function limitColours(image: Pixels, white: number): Promise<void> {
  const { data, channels } = image;
  const colours = colourCount(image);
  if (white === topOf(data)) return;
  await inPixelSlices(image, (start, end) => {
    for (let i = start; i < end; i += channels) {
      for (let j = i; j < i + colours; j++) data[j] = Math.min(data[j], white);
    }
  });
}
