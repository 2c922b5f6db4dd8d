import { FACTOR_ANALYSIS_KIND, type FactorAnalysis } from "./factor-analysis.js";
import { ICA_KIND, type ICA } from "./ica.js";
import { IMPORTED_KINDS } from "./imported-kinds.js";
import { loadOneOf } from "./kind.js";
import { NMF_KIND, type NMF } from "./nmf.js";
import { PCA_KIND, type PCA } from "./pca.js";
import { PPCA_KIND, type PPCA } from "./ppca.js";
import { SFA_KIND, type SFA } from "./sfa.js";
import type { SparseAutoencoder } from "./sparse-autoencoder.js";
import { SPARSE_CODING_KIND, type SparseCoding } from "./sparse-coding.js";
import type { VariationalAutoencoder } from "./variational-autoencoder.js";

/** Any of the models. `instanceof` tells which. */
export type Model =
  | PCA
  | PPCA
  | FactorAnalysis
  | ICA
  | SFA
  | SparseCoding
  | NMF
  | SparseAutoencoder
  | VariationalAutoencoder;

const KINDS = [
  PCA_KIND,
  PPCA_KIND,
  FACTOR_ANALYSIS_KIND,
  ICA_KIND,
  SFA_KIND,
  SPARSE_CODING_KIND,
  NMF_KIND,
];

/**
 * A model from the result of its `toJSON`, from that as a string, or from the copy of it that
 * `postMessage` or IndexedDB gives. It needs no `init()`. It opens an autoencoder once
 * `linear-factors/autoencoders` has been imported.
 */
export function loadModel(json: object | string): Model {
  const otherwise =
    'No model has that name. For an autoencoder, first import "linear-factors/autoencoders".';
  return loadOneOf<Model>([...KINDS, ...IMPORTED_KINDS], json, otherwise);
}
