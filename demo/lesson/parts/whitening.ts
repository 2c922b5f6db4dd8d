import { type Matrix, PCA } from "linear-factors/pca";
import { pointsOf } from "../../kit/geometry.ts";
import type { Point } from "../../kit/pen.ts";

/** Two-dimensional data with the identity as its covariance. */
export function whitened(x: Matrix): Point[] {
  return pointsOf(PCA.fit(x, { whiten: true }).transform(x));
}
