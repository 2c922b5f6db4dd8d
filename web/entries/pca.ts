/**
 * Principal component analysis alone, on a small binary. The classes are those of `linear-factors`.
 * @module linear-factors/pca
 */
import { loadOneOf } from "../models/kind.js";
import { PCA_KIND, type PCA } from "../models/pca.js";

export * from "../common.js";
export type { FloatArray, VectorLike } from "../data/arrays.js";
export type { ArrowTableLike } from "../data/arrow.js";
export { Matrix, type MatrixOptions } from "../data/matrix.js";
export {
  SparseMatrix,
  type CompressedColumns,
  type CompressedRows,
  type Triplets,
} from "../data/sparse-matrix.js";
export type { FlatMatrix, MatrixLike, RowsLike } from "../data/table.js";
export type { TensorLike } from "../data/tensors.js";
export {
  PCA,
  type PCALimits,
  type PCAOptions,
  type PCAOutliers,
  type PCAParameters,
} from "../models/pca.js";
export { Moments, type CovarianceOptions, type MomentsOptions } from "../moments.js";
export type { Saved } from "../saving/format.js";

/** A PCA from the result of its `toJSON`, or from that as a string. It needs no `init()`. */
export function loadModel(json: object | string): PCA {
  return loadOneOf([PCA_KIND], json, 'For other models, import loadModel from "linear-factors".');
}
