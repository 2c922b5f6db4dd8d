import { FactorAnalysis } from "linear-factors";
import { fixed } from "../../kit/format.ts";

/** Three sensors and one factor: the example that the chapter on Gaussian models works through. */
export const LOADINGS = [2, 1, -1];
export const NOISE_VARIANCES = [0.5, 1, 0.25];

export function oneFactorModel(loadings: number[], noiseVariance: number[]): FactorAnalysis {
  return FactorAnalysis.fromParameters({ loadings: loadings.map((w) => [w]), noiseVariance });
}

/** Its numbers are multiples of a quarter, and read best with no trailing zeros. */
export function short(value: number): string {
  return fixed(value).replace(/\.?0+$/, "");
}
