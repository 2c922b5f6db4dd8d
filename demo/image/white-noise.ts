import { clamp } from "../kit/numbers.ts";
import { Random } from "../kit/random.ts";
import type { Photo } from "./photo.ts";
import { type Picture, pictureOf } from "./picture.ts";
import { colourCount, inPixelSlices } from "./pixels.ts";

const TABLE_LENGTH = 1 << 16;

/** Gaussian noise of `sigma` in 255, rounded and clipped as in a file. A grey image stays grey. */
export async function withWhiteNoise(
  { pixels, encoding, isGrey }: Photo,
  sigma: number,
  signal: AbortSignal,
): Promise<Picture> {
  const { white } = encoding;
  const random = new Random();
  // Drawing from a table is several times quicker than Box–Muller for each of 72 million values.
  const table = Int32Array.from({ length: TABLE_LENGTH }, () =>
    Math.round((sigma / 255) * white * random.normal()),
  );
  const [data, colours] = [pixels.data.slice(), colourCount(pixels)];
  await inPixelSlices(pixels, (start, end) => {
    signal.throwIfAborted();
    for (let i = start, noise = 0; i < end; i += pixels.channels) {
      for (let j = i; j < i + colours; j++) {
        if (j === i || !isGrey) noise = table[random.integer(TABLE_LENGTH)];
        data[j] = clamp(data[j] + noise, 0, white);
      }
    }
  });
  return pictureOf({ ...pixels, data }, encoding);
}
