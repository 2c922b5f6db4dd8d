import { isObject, requireRoom, type VectorLike } from "../data/arrays.js";
import { Matrix } from "../data/matrix.js";
import type { MatrixLike, RowsLike } from "../data/table.js";
import { run, runAsync, type Job } from "../engine/job.js";
import { LinearFactorsError } from "../errors.js";
import type { Moments } from "../moments.js";
import { CALL_RULES, FIT_RULES, type CallOptions, type FitOptions } from "../options/common.js";
import * as rules from "../options/rules.js";
import * as field from "../saving/fields.js";
import type { RotationOptions } from "./factor-tools.js";
import { COMMON_FIELDS, MOMENTS_FIELDS, ModelKind } from "./kind.js";
import { LinearModel, type ModelParameters } from "./model.js";
import { chosenComponents } from "./removal.js";

/** Options of {@link PCA.fit}. */
export interface PCAOptions extends FitOptions<PCA>, Pick<RotationOptions, "normalize"> {
  /** A count, or `"mle"` for Minka's choice. Default: the data's rank. */
  nComponents?: number | "mle" | undefined;
  /** Keeps the fewest components that explain this share of the variance, such as 0.95. */
  varianceToKeep?: number | undefined;
  /** Gives the scores unit variance. Default: false. */
  whiten?: boolean | undefined;
  /** Takes the mean out first. Without that, the fit is a truncated SVD. Default: true. */
  center?: boolean | undefined;
  /** Divides each column by its standard deviation first. Default: false. */
  scale?: boolean | undefined;
  /** Fits only the rows that are not wild, of which there may be a quarter. Default: false. */
  robust?: boolean | undefined;
  /** Turns the components as R's `psych::principal` does, and whitens them. Default: `"none"`. */
  rotation?: RotationOptions["rotation"];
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

/** How unusual each row is. Distances are in the fit's scale: that of `(x − mean) / scale`. */
export interface PCAOutliers {
  /** Hotelling's T²: how far the row lies along the components, in their own variances. */
  readonly t2: Float64Array<ArrayBuffer>;
  /** Q: the squared distance from the row to its reconstruction. */
  readonly q: Float64Array<ArrayBuffer>;
  /** The chance that a new row has a T² as large. */
  readonly t2PValue: Float64Array<ArrayBuffer>;
  /** The chance that a new row has a Q as large. */
  readonly qPValue: Float64Array<ArrayBuffer>;
  /** Rows × features: the squared residuals, which add up to `q`. */
  readonly contributions: Matrix;
  /** Rows × features: each column's part of `t2`, which can be negative. */
  readonly t2Contributions: Matrix;
}

/** Alarm limits for {@link PCAOutliers}. */
export interface PCALimits {
  /** For T². */
  readonly t2: number;
  /** For Q. */
  readonly q: number;
}

const CHANCE = rules.numberWhere("a chance above 0 and below 1", (value) => value > 0 && value < 1);

const LAW = field.record({
  entries: field.number(field.POSITIVE),
  dof: field.number(field.POSITIVE),
  shift: field.number(),
  scale: field.number(field.POSITIVE),
});

const RULES: rules.Rules<PCAOptions> = {
  nComponents: {
    ...rules.countOrMle,
    expected: `${rules.countOrMle.expected} (for a share of the variance, give varianceToKeep)`,
  },
  varianceToKeep: rules.share,
  whiten: rules.flag,
  center: rules.flag,
  scale: rules.flag,
  robust: rules.flag,
  rotation: rules.name,
  normalize: rules.flag,
  slownessPenalty: rules.nonnegative,
  ...FIT_RULES,
};

/** These two options need every entry of the rows. */
function fitJob(data: unknown, options?: PCAOptions): ReturnType<typeof PCA_KIND.fitJob> {
  const isSparse = isObject(data) && "rowOffsets" in data;
  const needsDense = isSparse && (options?.robust || options?.slownessPenalty);
  return PCA_KIND.fitJob(needsDense ? Matrix.from(data as unknown as MatrixLike) : data, options);
}

const standardized = new WeakMap<PCA, Matrix>();

function standardize(model: PCA): Matrix {
  const { loadings, scale, explainedVariance, scoreWeights, deviations = scale } = model;
  const isKnown = model.deviations || model.assumedDeviations || model.nSamples === 0;
  if (!isKnown && scale.every((value) => value === 1)) {
    const message = "This PCA was saved without its columns' deviations. Fit it again.";
    throw new LinearFactorsError("option", message);
  }
  const k = loadings.cols;
  const data = loadings.data.map((loading, at) => {
    const j = Math.floor(at / k);
    const spread = scoreWeights ? 1 : Math.sqrt(explainedVariance[at % k]);
    return deviations[j] && (loading * spread * scale[j]) / deviations[j];
  });
  return new Matrix({ ...loadings, data });
}

/**
 * Principal component analysis: the best linear encoder and decoder. Its loadings are orthonormal,
 * unless they are rotated.
 */
export class PCA extends LinearModel {
  /** The variance along each component, with divisor n − 1. */
  declare readonly explainedVariance: Float64Array<ArrayBuffer>;
  /** Each component's share of the total variance. */
  declare readonly explainedVarianceRatio: Float64Array<ArrayBuffer>;
  /** What each column is divided by: ones without the `scale` option, and for a constant column. */
  declare readonly scale: Float64Array<ArrayBuffer>;
  /** Whether the scores have unit variance. */
  declare readonly whiten: boolean;
  /** After a fit, each column's standard deviation, or without `center` its root mean square. */
  declare readonly deviations?: Float64Array<ArrayBuffer>;
  /** After a rotation, the correlations of the scores. */
  declare readonly factorCorrelation?: Matrix;
  /** After a rotation, features × components: the scores are `(x − mean) / scale` times this. */
  declare readonly scoreWeights?: Matrix;

  /** Learns the components of complete rows, dense or sparse, or of a {@link Moments}. */
  static fit(data: MatrixLike | Moments, options?: PCAOptions): PCA {
    return run(fitJob(data, options));
  }

  /** {@link PCA.fit} in a worker. */
  static fitAsync(data: MatrixLike | Moments, options?: PCAOptions): Promise<PCA> {
    return runAsync(() => fitJob(data, options));
  }

  /** A model from known values. */
  static fromParameters(parameters: PCAParameters): PCA {
    return PCA_KIND.fromParameters(parameters);
  }

  /**
   * The loadings for features and scores of unit variance, as papers print them. Unless the
   * rotation is oblique, they are the correlations of the two. A model from parameters
   * takes its `scale` for them.
   */
  get standardizedLoadings(): Matrix {
    const result = standardized.get(this) ?? standardize(this);
    standardized.set(this, result);
    return result;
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

  /** The data less what the components at `indices` contribute to it. */
  remove(data: RowsLike, indices: ArrayLike<number>, options?: CallOptions): Matrix {
    return run(this.#removeJob(data, indices, options));
  }

  /** {@link PCA.remove} in a worker. */
  removeAsync(data: RowsLike, indices: ArrayLike<number>, options?: CallOptions): Promise<Matrix> {
    return runAsync(() => this.#removeJob(data, indices, options));
  }

  /** How unusual each row is, and which columns make it so. */
  outliers(data: RowsLike, options?: CallOptions): PCAOutliers {
    return run(this.#outliersJob(data, options));
  }

  /** {@link PCA.outliers} in a worker. */
  outliersAsync(data: RowsLike, options?: CallOptions): Promise<PCAOutliers> {
    return runAsync(() => this.#outliersJob(data, options));
  }

  /** The T² and the Q that a new row, like those that were fitted, passes with the chance `alpha`. */
  limits(alpha = 0.01): PCALimits {
    rules.requireValue(alpha, CHANCE, "alpha");
    return run(this.methodJob<PCALimits>("limits", undefined, { alpha }));
  }

  #removeJob(data: RowsLike, indices: ArrayLike<number>, options?: CallOptions): Job<Matrix> {
    const inputs = chosenComponents(indices, this.nComponents);
    return this.inFeatures(this.rowsJob("remove", data, options, inputs));
  }

  #outliersJob(data: RowsLike, options?: CallOptions): Job<PCAOutliers> {
    const job = this.rowsJob<PCAOutliers>("outliers", data, options);
    requireRoom(job.data.rows, job.data.cols, false, "A result");
    const named = (raw: Matrix): Matrix => new Matrix({ ...raw, featureNames: this.featureNames });
    job.finish = (raw) => ({
      ...raw,
      contributions: named(raw.contributions),
      t2Contributions: named(raw.t2Contributions),
    });
    return job;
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
      keepsSparse: true,
      threadsFromMegabytes: 12,
    },
    fromParameters: { binding: "pcaFromParameters" },
    transform: { binding: "pcaTransform", options: CALL_RULES, keepsSparse: true },
    inverseTransform: { binding: "pcaDecode" },
    reconstructionError: { binding: "pcaError", keepsSparse: true },
    remove: { binding: "pcaRemove", options: CALL_RULES },
    outliers: { binding: "pcaOutliers", options: CALL_RULES },
    limits: { binding: "pcaLimits" },
  },
  fields: {
    ...COMMON_FIELDS,
    scale: field.vector("d", field.POSITIVE),
    explainedVariance: field.vector("k", field.NONNEGATIVE),
    explainedVarianceRatio: field.vector("k", field.NONNEGATIVE),
    whiten: field.flag,
    deviations: field.optional(field.vector("d", field.NONNEGATIVE)),
    scoreWeights: field.optional(field.matrix("d", "k")),
    factorCorrelation: field.optional(field.symmetric("k")),
    outlierLaws: field.optional(field.record({ t2: LAW, q: LAW })),
    ...MOMENTS_FIELDS,
  },
  freedom: { signs: true },
  givenFields: (d, k) => ({
    scale: new Float64Array(d).fill(1),
    explainedVariance: new Float64Array(k).fill(1),
    explainedVarianceRatio: undefined,
    whiten: false,
  }),
});
