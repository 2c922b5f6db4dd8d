/**
 * The two descendants of the linear models: sparse and variational autoencoders.
 * @module linear-factors/autoencoders
 */
import { IMPORTED_KINDS } from "../models/imported-kinds.js";
import { loadOneOf } from "../models/kind.js";
import { SPARSE_AUTOENCODER_KIND, type SparseAutoencoder } from "../models/sparse-autoencoder.js";
import {
  VARIATIONAL_AUTOENCODER_KIND,
  type VariationalAutoencoder,
} from "../models/variational-autoencoder.js";

export * from "../common.js";
export { Matrix } from "../data/matrix.js";
export { SparseMatrix } from "../data/sparse-matrix.js";
export { SparseAutoencoder, type SparseAutoencoderOptions } from "../models/sparse-autoencoder.js";
export type { TrainingOptions } from "../models/training.js";
export {
  VariationalAutoencoder,
  type Perceptron,
  type VariationalAutoencoderOptions,
} from "../models/variational-autoencoder.js";

IMPORTED_KINDS.push(SPARSE_AUTOENCODER_KIND, VARIATIONAL_AUTOENCODER_KIND);

/** An autoencoder from the result of its `toJSON`, or from that as a string. It needs no `init()`. */
export function loadModel(json: object | string): SparseAutoencoder | VariationalAutoencoder {
  return loadOneOf(
    IMPORTED_KINDS,
    json,
    'For other models, import loadModel from "linear-factors".',
  );
}
