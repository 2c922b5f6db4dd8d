import { FACTOR_ANALYSIS_KIND, type FactorAnalysis } from "./factor-analysis.js";
import { ICA_KIND, type ICA } from "./ica.js";
import { loadOneOf } from "./kind.js";
import { PCA_KIND, type PCA } from "./pca.js";
import { PPCA_KIND, type PPCA } from "./ppca.js";
import { SFA_KIND, type SFA } from "./sfa.js";
import { SPARSE_CODING_KIND, type SparseCoding } from "./sparse-coding.js";

/** Any of the six models. `instanceof` tells which. */
export type Model = PCA | PPCA | FactorAnalysis | ICA | SFA | SparseCoding;

const KINDS = [PCA_KIND, PPCA_KIND, FACTOR_ANALYSIS_KIND, ICA_KIND, SFA_KIND, SPARSE_CODING_KIND];

/**
 * A model from the result of its `toJSON`, from that as a string, or from the copy of it that
 * `postMessage` or IndexedDB gives. It needs no `init()`.
 */
export function loadModel(json: object | string): Model {
  return loadOneOf<Model>(KINDS, json, "No model has that name.");
}
