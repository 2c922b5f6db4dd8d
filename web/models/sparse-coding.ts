import { Matrix } from "../data/matrix.js";
import { SparseMatrix } from "../data/sparse-matrix.js";
import type { MatrixLike, RowsLike } from "../data/table.js";
import { run, runAsync, type Job } from "../engine/job.js";
import {
  WARNING_RULES,
  ITERATIVE_RULES,
  SEED_RULES,
  type WarningOptions,
  type IterativeOptions,
  type SeedOptions,
} from "../options/common.js";
import * as rules from "../options/rules.js";
import * as field from "../saving/fields.js";
import { DICTIONARY_DECODERS, DictionaryModel } from "./dictionary.js";
import { COMMON_FIELDS, ModelKind, withInitialLoadings } from "./kind.js";
import type { ModelParameters } from "./model.js";

/** Options of {@link SparseCoding.fit}. */
export interface SparseCodingOptions extends IterativeOptions<SparseCoding> {
  /** The number of atoms. Default: twice the number of columns. */
  nComponents?: number | undefined;
  /** The weight of ‖h‖₁. Default: min(0.15, 1.2 / √d) times the rows' root-mean-square norm. */
  lambda?: number | undefined;
  /** Learns with at most this many atoms in a code, found by OMP, in place of `lambda`. */
  maxNonzeros?: number | undefined;
  /** `"online"`, the default, takes a mini-batch per iteration; `"batch"` takes every row. */
  method?: "online" | "batch" | undefined;
  /** The rows in a mini-batch. Default: the number of atoms, within 256 to 2,048. */
  batchSize?: number | undefined;
  /** Keeps the codes at 0 or above. Default: false. */
  nonnegative?: boolean | undefined;
  /** Takes the columns' means as b. Default: false, so that b = 0. */
  center?: boolean | undefined;
  /** Atoms to start from, features × atoms. */
  initialLoadings?: MatrixLike | undefined;
}

/** How rows are coded. `maxNonzeros` or `maxResidual` alone selects OMP. */
export interface CodingOptions extends WarningOptions {
  /** The exact lasso, or orthogonal matching pursuit. Default: what the model was learnt with. */
  method?: "lasso" | "omp" | undefined;
  /** The lasso's weight of ‖h‖₁. Default: the model's. */
  lambda?: number | undefined;
  /** OMP stops at this many atoms. Default, if `maxResidual` is not given: the model's, or a tenth of the columns. */
  maxNonzeros?: number | undefined;
  /** OMP stops once the residual's norm, ‖x − W h − b‖, is at most this. */
  maxResidual?: number | undefined;
}

/** What {@link SparseCoding.fromParameters} takes. The atoms are used as given, of any length. */
export interface SparseCodingParameters extends ModelParameters {
  /** Default: as for rows of unit norm. */
  lambda?: number | undefined;
  /** Keeps the codes at 0 or above. Default: false. */
  nonnegative?: boolean | undefined;
  /** For `sample`. Default: 1. */
  priorScale?: number | undefined;
  /** For `sample`. Default: lambda · priorScale, at which the lasso is the MAP estimate. */
  noiseVariance?: number | undefined;
}

/** What C++ makes from codes. It comes with a report, whose warnings the job sends on. */
interface Reported<Value> {
  value: Value;
}

/** @internal */
export const LEARNING_RULES: rules.Rules<SparseCodingOptions> = {
  nComponents: rules.count,
  lambda: rules.nonnegative,
  maxNonzeros: rules.count,
  method: rules.name,
  batchSize: rules.count,
  nonnegative: rules.flag,
  center: rules.flag,
  initialLoadings: rules.anything,
  ...ITERATIVE_RULES,
};

/** @internal */
export const CODING_RULES: rules.Rules<CodingOptions> = {
  method: rules.name,
  lambda: rules.nonnegative,
  maxNonzeros: rules.count,
  maxResidual: rules.nonnegative,
  ...WARNING_RULES,
};

/**
 * Sparse coding: each row is a sum of a few atoms, the columns of `loadings`. It minimizes
 * ½ ‖x − W h − b‖² + λ ‖h‖₁. Entries may be missing, in learning and in coding.
 */
export class SparseCoding extends DictionaryModel {
  /** λ. */
  declare readonly lambda: number;
  /** If it was learnt with that option. It then codes by OMP, unless a call asks for the lasso. */
  declare readonly maxNonzeros?: number;
  /** Whether the codes are kept at 0 or above. */
  declare readonly nonnegative: boolean;
  /** The scale of the Laplace (or exponential) prior that, with the noise, gives samples the data's mean square. */
  declare readonly priorScale: number;
  /** The mean squared residual of an entry in the fit. */
  declare readonly noiseVariance: number;

  /** Learns atoms of unit norm, and orders them by how many rows use them. */
  static fit(data: MatrixLike, options?: SparseCodingOptions): SparseCoding {
    return run(SPARSE_CODING_KIND.fitJob(data, options));
  }

  /** {@link SparseCoding.fit} in a worker. */
  static fitAsync(data: MatrixLike, options?: SparseCodingOptions): Promise<SparseCoding> {
    return runAsync(() => SPARSE_CODING_KIND.fitJob(data, options));
  }

  /** A model from known atoms. */
  static fromParameters(parameters: SparseCodingParameters): SparseCoding {
    return SPARSE_CODING_KIND.fromParameters(parameters);
  }

  /** The code of each row. */
  transform(data: RowsLike, options?: CodingOptions): SparseMatrix {
    return run(this.#transformJob(data, options));
  }

  /** {@link SparseCoding.transform} in a worker. */
  transformAsync(data: RowsLike, options?: CodingOptions): Promise<SparseMatrix> {
    return runAsync(() => this.#transformJob(data, options));
  }

  /** The mean over rows of ½ ‖x − W h − b‖² + λ ‖h‖₁, at the lasso's codes; with `maxNonzeros`, of the first term at OMP's. */
  objective(data: RowsLike, options?: WarningOptions): number {
    return run(this.rowsJob<Reported<number>>("objective", data, options)).value;
  }

  /** The rows, with each missing entry taken from the code of the others. */
  impute(data: RowsLike, options?: CodingOptions): Matrix {
    return run(this.#imputeJob(data, options));
  }

  /** {@link SparseCoding.impute} in a worker. */
  imputeAsync(data: RowsLike, options?: CodingOptions): Promise<Matrix> {
    return runAsync(() => this.#imputeJob(data, options));
  }

  /** `n` rows from the prior and the noise, with `priorScale` and `noiseVariance`. */
  sample(n: number, options?: SeedOptions): Matrix {
    return run(this.sampleJob(n, options));
  }

  #transformJob(
    data: RowsLike,
    options?: CodingOptions,
  ): Job<SparseMatrix, Reported<SparseMatrix>> {
    const job = this.rowsJob<never>("transform", data, options);
    const shape = { rows: job.data.rows, cols: this.nComponents };
    return { ...job, finish: ({ value }) => new SparseMatrix({ ...value, ...shape }) };
  }

  #imputeJob(data: RowsLike, options?: CodingOptions): Job<Matrix, Reported<Matrix>> {
    const job = this.rowsJob<never>("impute", data, options);
    const { featureNames } = this;
    return { ...job, finish: ({ value }) => new Matrix({ ...value, featureNames }) };
  }
}

/** @internal */
export const SPARSE_CODING_KIND = new ModelKind(SparseCoding, {
  type: "SparseCoding",
  takes: { gaps: true, moments: false },
  operations: {
    fit: {
      binding: "sparseFit",
      options: LEARNING_RULES,
      translate: withInitialLoadings,
      threadsFromMegabytes: 0.5,
    },
    fromParameters: { binding: "sparseFromParameters" },
    transform: { binding: "sparseTransform", options: CODING_RULES, threadsFromMegabytes: 1 },
    ...DICTIONARY_DECODERS,
    objective: { binding: "sparseObjective", options: WARNING_RULES },
    impute: { binding: "sparseImpute", options: CODING_RULES, threadsFromMegabytes: 1 },
    sample: { binding: "sparseSample", options: SEED_RULES },
  },
  fields: {
    ...COMMON_FIELDS,
    lambda: field.number(field.NONNEGATIVE),
    nonnegative: field.flag,
    priorScale: field.number(field.NONNEGATIVE),
    noiseVariance: field.number(field.NONNEGATIVE),
    maxNonzeros: field.optional(field.where(rules.count)),
  },
  freedom: { signs: ({ nonnegative }) => !nonnegative },
  givenFields: () => ({
    lambda: undefined,
    nonnegative: undefined,
    priorScale: undefined,
    noiseVariance: undefined,
  }),
});
