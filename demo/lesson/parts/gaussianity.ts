import { ICA, Matrix } from "linear-factors";
import { EXPECT_WARNINGS } from "./simulate.ts";

/** How far one signal is from Gaussian. ICA of a single channel only standardizes and measures it. */
export function nonGaussianity(signal: number[]): { kurtosis: number; negentropy: number } {
  const model = ICA.fit(Matrix.fromColumns([signal]), EXPECT_WARNINGS);
  return { kurtosis: model.kurtosis[0], negentropy: model.negentropy[0] };
}
