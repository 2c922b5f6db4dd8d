import { describe } from "../errors.js";
import { FACTOR_ANALYSIS_KIND, type FactorAnalysis } from "../models/factor-analysis.js";
import { ICA_KIND, type ICA } from "../models/ica.js";
import { PCA_KIND, type PCA } from "../models/pca.js";
import { PPCA_KIND, type PPCA } from "../models/ppca.js";
import { SFA_KIND, type SFA } from "../models/sfa.js";
import { SPARSE_CODING_KIND, type SparseCoding } from "../models/sparse-coding.js";
import { readSaved } from "./format.js";

/** Any of the six models. `instanceof` tells which. */
export type Model = PCA | PPCA | FactorAnalysis | ICA | SFA | SparseCoding;

const KINDS = [PCA_KIND, PPCA_KIND, FACTOR_ANALYSIS_KIND, ICA_KIND, SFA_KIND, SPARSE_CODING_KIND];

/** A model from the result of its `toJSON`, or from that as a string. It needs no `init()`. */
export function loadModel(json: object | string): Model {
  return readSaved(json, (saved) => {
    const kind = KINDS.find(({ type }) => type === saved.type);
    if (kind) return kind.load(saved);
    const cure = saved.type === "Moments" ? "Use Moments.fromJSON." : "No model has that name.";
    throw new SyntaxError(`Its type is ${describe(saved.type)}. ${cure}`);
  });
}
