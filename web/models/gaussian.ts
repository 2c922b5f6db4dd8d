import { Matrix } from "../data/matrix.js";
import type { RowsLike } from "../data/table.js";
import { run, runAsync, type Job } from "../engine/job.js";
import { CALL_RULES, SEED_RULES, type CallOptions, type SeedOptions } from "../options/common.js";
import { name } from "../options/rules.js";
import * as field from "../saving/fields.js";
import { LINEAR_DECODER, MOMENTS_FIELDS } from "./kind.js";
import { LinearModel } from "./model.js";

/** Options of a Gaussian model's `transform`. */
export interface ScoreOptions extends CallOptions {
  /** `"regression"`, the default, gives posterior means. `"bartlett"` gives unbiased scores. */
  method?: "regression" | "bartlett" | undefined;
}

/** The distribution of h for each of some rows. */
export interface Posterior {
  /** Rows × components. */
  readonly means: Matrix;
  /** The k × k covariance for one row (default: the first). It depends only on the row's gaps. */
  covariance(row?: number): Matrix;
}

/** How unusual each row is, judged on its observed entries. */
export interface Outliers {
  /** The Mahalanobis distance. */
  readonly distance: Float64Array<ArrayBuffer>;
  /** The number of observed entries. */
  readonly dof: Float64Array<ArrayBuffer>;
  /** The chance that a new row is as distant. It allows for the error of the fit. */
  readonly pValue: Float64Array<ArrayBuffer>;
  /** x − b − W E[h | x], in the data's units, and 0 where x is missing. */
  readonly residuals: Matrix;
}

/** @internal */
export const GAUSSIAN_OPERATIONS = {
  transform: { binding: "gaussianTransform", options: { method: name, ...CALL_RULES } },
  inverseTransform: LINEAR_DECODER,
  covariance: { binding: "gaussianCovariance" },
  posterior: { binding: "gaussianPosteriorCovariance" },
  score: { binding: "gaussianScore" },
  scoreSamples: { binding: "gaussianScoreSamples" },
  impute: { binding: "gaussianImpute", options: CALL_RULES },
  sample: { binding: "gaussianSample", options: SEED_RULES },
  outliers: { binding: "gaussianOutliers" },
};

/** @internal */
export const GAUSSIAN_FIELDS = {
  sampleCounts: field.optional(field.vector("d", field.POSITIVE)),
  ...MOMENTS_FIELDS,
};

/** x ~ N(b, W Φ Wᵀ + Ψ). Every method is exact for rows with missing entries. */
export abstract class GaussianModel extends LinearModel {
  /** After a fit, how many rows had each feature. For `Moments` that forget, the effective number. */
  declare readonly sampleCounts?: Float64Array<ArrayBuffer>;

  /** The scores of each row. */
  transform(data: RowsLike, options?: ScoreOptions): Matrix {
    return run(this.scoresJob(data, options));
  }

  /** `transform` in a worker. */
  transformAsync(data: RowsLike, options?: ScoreOptions): Promise<Matrix> {
    return runAsync(() => this.scoresJob(data, options));
  }

  /** The covariance of x under the model. */
  covariance(): Matrix {
    return run(this.inFeatures(this.methodJob("covariance")));
  }

  /** The posterior over h for each row. For a row with no entries, it is the prior. */
  posterior(data: RowsLike): Posterior {
    const rows = Matrix.from(data);
    const covariance = (row = 0): Matrix =>
      new Matrix(run(this.rowsJob<Matrix>("posterior", rows.row(row))));
    return { means: this.transform(rows), covariance };
  }

  /** The mean log-likelihood of the rows. */
  score(data: RowsLike): number {
    return run(this.rowsJob<number>("score", data));
  }

  /** The log-likelihood of each row's observed entries. */
  scoreSamples(data: RowsLike): Float64Array<ArrayBuffer> {
    return run(this.rowsJob<Float64Array<ArrayBuffer>>("scoreSamples", data));
  }

  /** The rows, with each missing entry replaced by its conditional mean. */
  impute(data: RowsLike, options?: CallOptions): Matrix {
    return run(this.#imputeJob(data, options));
  }

  /** `impute` in a worker. */
  imputeAsync(data: RowsLike, options?: CallOptions): Promise<Matrix> {
    return runAsync(() => this.#imputeJob(data, options));
  }

  /** `n` rows drawn from the model, noise included. */
  sample(n: number, options?: SeedOptions): Matrix {
    return run(this.sampleJob(n, options));
  }

  /** How unusual each row is. */
  outliers(data: RowsLike): Outliers {
    const raw = run(
      this.rowsJob<Outliers>("outliers", data, undefined, { nSamples: this.nSamples }),
    );
    return { ...raw, residuals: new Matrix({ ...raw.residuals, featureNames: this.featureNames }) };
  }

  #imputeJob(data: RowsLike, options?: CallOptions): Job<Matrix> {
    return this.inFeatures(this.rowsJob("impute", data, options));
  }
}
