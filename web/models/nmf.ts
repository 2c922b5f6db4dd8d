import { requireRoom } from "../data/arrays.js";
import { Matrix } from "../data/matrix.js";
import type { MatrixLike, RowsLike } from "../data/table.js";
import { run, runAsync, type Job } from "../engine/job.js";
import {
  ITERATIVE_RULES,
  WARNING_RULES,
  type IterativeOptions,
  type WarningOptions,
} from "../options/common.js";
import * as rules from "../options/rules.js";
import * as field from "../saving/fields.js";
import { COMMON_FIELDS, LINEAR_DECODER, ModelKind, withInitialLoadings } from "./kind.js";
import { LinearModel, type ModelParameters } from "./model.js";

/** Options of {@link NMF.fit}. */
export interface NMFOptions extends IterativeOptions<NMF> {
  /** The number of parts. Default: half the rows or the columns, whichever are fewer, up to 10. */
  nComponents?: number | undefined;
  /** `"squared"`, the default, or `"poisson"` for counts: the generalized Kullback–Leibler divergence. */
  loss?: "squared" | "poisson" | undefined;
  /** The weight of ‖h‖₁. Default: 0. */
  lambda?: number | undefined;
  /** `"svd"`, the default, starts from the singular vectors; `"random"` from the `seed`. */
  start?: "svd" | "random" | undefined;
  /** Parts to start from, features × components. */
  initialLoadings?: MatrixLike | undefined;
}

/** What {@link NMF.fromParameters} takes. The parts are used as given, and `mean` must be zeros. */
export interface NMFParameters extends ModelParameters {
  /** Default: `"squared"`. */
  loss?: "squared" | "poisson" | undefined;
  /** Default: 0. */
  lambda?: number | undefined;
}

/** What C++ makes from codes. It comes with a report, whose warnings the job sends on. */
interface Reported<Value> {
  value: Value;
}

const FIT_RULES: rules.Rules<NMFOptions> = {
  nComponents: rules.count,
  loss: rules.name,
  lambda: rules.nonnegative,
  start: rules.name,
  initialLoadings: rules.anything,
  ...ITERATIVE_RULES,
};

/**
 * Nonnegative matrix factorization: each row is a sum of parts, the columns of `loadings`, with no
 * negative entry in the parts or their weights. Rows may be sparse, or dense with missing entries.
 */
export class NMF extends LinearModel {
  /** With `"squared"` each fitted part has length 1, and with `"poisson"` it sums to 1. */
  declare readonly loss: "squared" | "poisson";
  /** λ. */
  declare readonly lambda: number;

  /** Finds the parts, and orders them by the sum of their weights. */
  static fit(data: MatrixLike, options?: NMFOptions): NMF {
    return run(NMF_KIND.fitJob(data, options));
  }

  /** {@link NMF.fit} in a worker. */
  static fitAsync(data: MatrixLike, options?: NMFOptions): Promise<NMF> {
    return runAsync(() => NMF_KIND.fitJob(data, options));
  }

  /** A model from known parts. */
  static fromParameters(parameters: NMFParameters): NMF {
    return NMF_KIND.fromParameters(parameters);
  }

  /** Each row's best nonnegative weights. */
  transform(data: RowsLike, options?: WarningOptions): Matrix {
    return run(this.#matrixJob("transform", data, options));
  }

  /** {@link NMF.transform} in a worker. */
  transformAsync(data: RowsLike, options?: WarningOptions): Promise<Matrix> {
    return runAsync(() => this.#matrixJob("transform", data, options));
  }

  /** The mean over rows of the loss plus λ ‖h‖₁, at the best weights. */
  objective(data: RowsLike, options?: WarningOptions): number {
    return run(this.rowsJob<Reported<number>>("objective", data, options)).value;
  }

  /** {@link NMF.objective} in a worker. */
  async objectiveAsync(data: RowsLike, options?: WarningOptions): Promise<number> {
    return (await runAsync(() => this.rowsJob<Reported<number>>("objective", data, options))).value;
  }

  /** The rows, with each missing entry taken from the weights that fit the others. */
  impute(data: RowsLike, options?: WarningOptions): Matrix {
    return run(this.#matrixJob("impute", data, options));
  }

  /** {@link NMF.impute} in a worker. */
  imputeAsync(data: RowsLike, options?: WarningOptions): Promise<Matrix> {
    return runAsync(() => this.#matrixJob("impute", data, options));
  }

  #matrixJob(
    method: "transform" | "impute",
    data: RowsLike,
    options?: WarningOptions,
  ): Job<Matrix, Reported<Matrix>> {
    const job = this.rowsJob<never>(method, data, options);
    requireRoom(job.data.rows, this.nComponents, job.data.single, "A result");
    const featureNames = method === "impute" ? this.featureNames : undefined;
    return { ...job, finish: ({ value }) => new Matrix({ ...value, featureNames }) };
  }
}

const PARTS: field.Field = Object.assign(
  (...given: Parameters<field.Field>) => {
    const parts = COMMON_FIELDS.loadings(...given) as Matrix;
    const at = parts.data.findIndex((value) => value < 0);
    const place = `Row ${Math.floor(at / parts.cols)}, column ${at % parts.cols} of ${given[1]}`;
    if (at >= 0) rules.requireValue(parts.data[at], field.NONNEGATIVE, place);
    return parts;
  },
  { axes: COMMON_FIELDS.loadings.axes },
);

const CODING = { options: WARNING_RULES, threadsFromMegabytes: 2 };

/** @internal */
export const NMF_KIND = new ModelKind(NMF, {
  type: "NMF",
  takes: { gaps: true, moments: false },
  operations: {
    fit: {
      binding: "nmfFit",
      options: FIT_RULES,
      translate(given) {
        const options = withInitialLoadings(given);
        field.readFields(options, { initialLoadings: field.optional(PARTS) });
        return options;
      },
      keepsSparse: true,
      threadsFromMegabytes: 2,
    },
    transform: { binding: "nmfTransform", keepsSparse: true, ...CODING },
    inverseTransform: LINEAR_DECODER,
    objective: { binding: "nmfObjective", keepsSparse: true, ...CODING },
    impute: { binding: "nmfImpute", ...CODING },
  },
  fields: {
    loadings: PARTS,
    mean: field.vector(
      "d",
      rules.numberWhere("0", (value) => value === 0),
    ),
    loss: field.where(
      rules.rule('"squared" or "poisson"', (value) => value === "squared" || value === "poisson"),
    ),
    lambda: field.number(field.NONNEGATIVE),
  },
  freedom: { signs: false },
  givenFields: () => ({ loss: "squared", lambda: 0 }),
});
