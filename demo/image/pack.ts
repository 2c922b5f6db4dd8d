// From a decoder's RGBA to the channels that the image needs, the right way up.
import type { Size } from "../kit/canvas.ts";
import { blank, type Encoding, type Pixels, topOf } from "./pixels.ts";

export interface Rgba extends Size {
  data: Uint8ClampedArray | Uint16Array;
}

export interface Decoded {
  pixels: Pixels;
  encoding: Encoding;
  isGrey: boolean;
}

interface Form {
  chunks: Blob;
  /** An RGB profile does not fit a grey file. */
  needsRgb: boolean;
  /** As EXIF numbers it, from 1 to 8. */
  orientation: number;
}

/** Sensors of these depths are often saved in 16 bits without scaling. */
const WHITES = [8, 10, 12, 14, 16].map((bits) => 2 ** bits - 1);

function survey({ data }: Rgba): { isGrey: boolean; isOpaque: boolean; white: number } {
  const opaque = topOf(data);
  let [hues, transparency, usedBits] = [0, 0, 0];
  for (let i = 0; i < data.length; i += 4) {
    hues |= (data[i] ^ data[i + 1]) | (data[i] ^ data[i + 2]);
    transparency |= data[i + 3] ^ opaque;
    usedBits |= data[i] | data[i + 1] | data[i + 2];
  }
  const white = WHITES.find((white) => usedBits <= white) ?? opaque;
  return { isGrey: hues === 0, isOpaque: transparency === 0, white };
}

/** The upright size, and the stored pixel that is its first, with the steps across and down. */
function upright({ width, height }: Size, orientation: number) {
  const isTurned = [5, 6, 7, 8].includes(orientation);
  const fromRight = [2, 3, 7, 8].includes(orientation);
  const fromBottom = [3, 4, 6, 7].includes(orientation);
  const steps = [fromRight ? -1 : 1, fromBottom ? -width : width];
  const [across, down] = isTurned ? steps.reverse() : steps;
  return {
    size: isTurned ? { width: height, height: width } : { width, height },
    first: (fromRight ? width - 1 : 0) + (fromBottom ? (height - 1) * width : 0),
    across,
    down,
  };
}

export function pack(rgba: Rgba, { chunks, needsRgb, orientation }: Form): Decoded {
  const { isGrey, isOpaque, white } = survey(rgba);
  const { size, first, across, down } = upright(rgba, orientation);
  const colours = isGrey && !needsRgb ? 1 : 3;
  const pixels = blank(rgba.data, size, isOpaque ? colours : colours + 1);
  const [from, to] = [rgba.data, pixels.data];
  for (let y = 0, i = 0; y < size.height; y++) {
    for (let x = 0; x < size.width; x++) {
      const at = 4 * (first + x * across + y * down);
      for (let c = 0; c < colours; c++) to[i++] = from[at + c];
      if (!isOpaque) to[i++] = from[at + 3];
    }
  }
  return { pixels, encoding: { white, chunks }, isGrey };
}
