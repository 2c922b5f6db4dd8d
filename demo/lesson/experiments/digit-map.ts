import { type Matrix, PPCA } from "linear-factors";
import { VariationalAutoencoder } from "linear-factors/autoencoders";
import type { Job } from "../../kit/status.ts";
import { squaredDistance } from "../parts/numbers.ts";
import { EXPECT_WARNINGS } from "../parts/simulate.ts";

export interface DigitMap {
  model: PPCA | VariationalAutoencoder;
  codes: Matrix;
  /** The root mean square, per pixel, of encoding and decoding. */
  error: number;
}

/** Every image in two numbers. */
export async function mapDigits(
  images: Matrix,
  kind: "vae" | "ppca",
  job?: Job,
): Promise<DigitMap> {
  const options = { nComponents: 2, ...job, ...EXPECT_WARNINGS };
  const model = await (kind === "vae"
    ? VariationalAutoencoder.fitAsync(images, { ...options, epochs: 120 })
    : PPCA.fitAsync(images, options));
  const codes = model.transform(images);
  const rebuilt = model.inverseTransform(codes);
  return {
    model,
    codes,
    error: Math.sqrt(squaredDistance(rebuilt.data, images.data) / images.data.length),
  };
}
