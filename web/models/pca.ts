import type { VectorLike } from "../data/arrays.js";
import type { Matrix } from "../data/matrix.js";
import type { MatrixLike, RowsLike } from "../data/table.js";
import { run, runAsync } from "../engine/job.js";
import type { Moments } from "../moments.js";
import { CALL_RULES, FIT_RULES, type CallOptions, type FitOptions } from "../options/common.js";
import * as rules from "../options/rules.js";
import * as field from "../saving/fields.js";
import { COMMON_FIELDS, MOMENTS_FIELDS, ModelKind } from "./kind.js";
import { LinearModel, type ModelParameters } from "./model.js";

/** Options of {@link PCA.fit}. */
export interface PCAOptions extends FitOptions<PCA> {
  /** A count, or `"mle"` for Minka's choice. Default: the data's rank. */
  nComponents?: number | "mle" | undefined;
  /** Keeps the fewest components that explain this share of the variance, such as 0.95. */
  varianceToKeep?: number | undefined;
  /** Gives the scores unit variance. Default: false. */
  whiten?: boolean | undefined;
  /** Divides each column by its standard deviation first. Default: false. */
  scale?: boolean | undefined;
  /** The weight of the scores' mean squared step from row to row, against the error. Default: 0. */
  slownessPenalty?: number | undefined;
}

/** What {@link PCA.fromParameters} takes. The loadings' columns must be orthonormal. */
export interface PCAParameters extends ModelParameters {
  /** The variance along each component. Default: ones. */
  explainedVariance?: VectorLike | undefined;
  /** Each component's share of the variance. Default: its share of `explainedVariance`. */
  explainedVarianceRatio?: VectorLike | undefined;
  /** What each column is divided by. Default: ones. */
  scale?: VectorLike | undefined;
  /** Whether scores are divided by the root of `explainedVariance`. Default: false. */
  whiten?: boolean | undefined;
}

const RULES: rules.Rules<PCAOptions> = {
  nComponents: {
    ...rules.countOrMle,
    expected: `${rules.countOrMle.expected} (for a share of the variance, give varianceToKeep)`,
  },
  varianceToKeep: rules.share,
  whiten: rules.flag,
  scale: rules.flag,
  slownessPenalty: rules.nonnegative,
  ...FIT_RULES,
};

/** Principal component analysis: the best linear encoder and decoder. Its loadings are orthonormal. */
export class PCA extends LinearModel {
  /** The variance along each component, with divisor n − 1. */
  declare readonly explainedVariance: Float64Array<ArrayBuffer>;
  /** Each component's share of the total variance. */
  declare readonly explainedVarianceRatio: Float64Array<ArrayBuffer>;
  /** What each column is divided by: ones without the `scale` option, and for a constant column. */
  declare readonly scale: Float64Array<ArrayBuffer>;
  /** Whether the scores have unit variance. */
  declare readonly whiten: boolean;

  /** Learns the components of complete rows, or of a {@link Moments}. */
  static fit(data: MatrixLike | Moments, options?: PCAOptions): PCA {
    return run(PCA_KIND.fitJob(data, options));
  }

  /** {@link PCA.fit} in a worker. */
  static fitAsync(data: MatrixLike | Moments, options?: PCAOptions): Promise<PCA> {
    return runAsync(() => PCA_KIND.fitJob(data, options));
  }

  /** A model from known values. */
  static fromParameters(parameters: PCAParameters): PCA {
    return PCA_KIND.fromParameters(parameters);
  }

  /** The scores of each row. */
  transform(data: RowsLike, options?: CallOptions): Matrix {
    return run(this.scoresJob(data, options));
  }

  /** {@link PCA.transform} in a worker. */
  transformAsync(data: RowsLike, options?: CallOptions): Promise<Matrix> {
    return runAsync(() => this.scoresJob(data, options));
  }

  /** Rows from scores. It undoes whitening and scaling. */
  override inverseTransform(scores: RowsLike): Matrix {
    return super.inverseTransform(scores);
  }

  /** The mean over rows of the squared distance between a row and its reconstruction. */
  reconstructionError(data: RowsLike): number {
    return run(this.rowsJob<number>("reconstructionError", data));
  }
}

/** @internal */
export const PCA_KIND = new ModelKind(PCA, {
  type: "PCA",
  takes: { gaps: false, moments: true },
  operations: {
    fit: {
      binding: "pcaFit",
      options: RULES,
      translate: ({ nComponents, ...others }) =>
        nComponents === "mle" ? { ...others, chooseByEvidence: true } : { ...others, nComponents },
      threadsFromMegabytes: 12,
    },
    fromParameters: { binding: "pcaFromParameters" },
    transform: { binding: "pcaTransform", options: CALL_RULES },
    inverseTransform: { binding: "pcaDecode" },
    reconstructionError: { binding: "pcaError" },
  },
  fields: {
    ...COMMON_FIELDS,
    scale: field.vector("d", field.POSITIVE),
    explainedVariance: field.vector("k", field.NONNEGATIVE),
    explainedVarianceRatio: field.vector("k", field.NONNEGATIVE),
    whiten: field.flag,
    ...MOMENTS_FIELDS,
  },
  givenFields: (d, k) => ({
    scale: new Float64Array(d).fill(1),
    explainedVariance: new Float64Array(k).fill(1),
    explainedVarianceRatio: undefined,
    whiten: false,
  }),
});
