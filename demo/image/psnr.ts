import { inSlices } from "../kit/slices.ts";
import { SLICE_LENGTH } from "./background.ts";

/** 10 log₁₀(255² / mean squared error), over the colours of the pixels that can be seen. */
export async function psnr({ data: truth }: ImageData, { data }: ImageData): Promise<number> {
  let squaredError = 0;
  let values = 0;
  await inSlices(truth.length, SLICE_LENGTH, (start, end) => {
    let [sum, count] = [0, 0];
    for (let i = start; i < end; i += 4) {
      if (truth[i + 3] === 0) continue;
      for (let j = i; j < i + 3; j++) sum += (truth[j] - data[j]) ** 2;
      count += 3;
    }
    squaredError += sum;
    values += count;
  });
  return squaredError === 0 ? Infinity : 10 * Math.log10((255 ** 2 * values) / squaredError);
}
