import { colourCount, hasAlpha, inPixelSlices, type Pixels } from "./pixels.ts";

/** 10 log₁₀(white² / mean squared error), over the colours of the pixels that can be seen. */
export async function psnr(original: Pixels, { data }: Pixels, white: number): Promise<number> {
  const { data: truth, channels } = original;
  const [colours, canHide] = [colourCount(original), hasAlpha(original)];
  let squaredError = 0;
  let values = 0;
  await inPixelSlices(original, (start, end) => {
    let [sum, count] = [0, 0];
    for (let i = start; i < end; i += channels) {
      if (canHide && truth[i + colours] === 0) continue;
      for (let j = i; j < i + colours; j++) sum += (truth[j] - data[j]) ** 2;
      count += colours;
    }
    squaredError += sum;
    values += count;
  });
  return squaredError === 0 ? Infinity : 10 * Math.log10((white ** 2 * values) / squaredError);
}
