import type { VectorLike } from "../data/arrays.js";
import type { Matrix } from "../data/matrix.js";
import type { MatrixLike } from "../data/table.js";
import { run, runAsync, type Job } from "../engine/job.js";
import type { Moments } from "../moments.js";
import { ITERATIVE_RULES, type IterativeOptions } from "../options/common.js";
import * as rules from "../options/rules.js";
import * as field from "../saving/fields.js";
import { unsigned } from "./alignment.js";
import { STUDY_FIELDS, checkedStudy, movedIntervals, movedNames } from "./factor-fields.js";
import {
  CORRELATION_RULES,
  ROTATION_RULES,
  type CorrelationOptions,
  type RotationOptions,
} from "./factor-tools.js";
import { checkedPattern, type Features } from "./factor-pattern.js";
import { GAUSSIAN_FIELDS, GAUSSIAN_OPERATIONS, GaussianModel } from "./gaussian.js";
import { COMMON_FIELDS, ModelKind, type Fitted } from "./kind.js";
import type { ModelParameters } from "./model.js";

/** Options of {@link FactorAnalysis.fit}. */
export interface FactorAnalysisOptions
  extends IterativeOptions<FactorAnalysis>, RotationOptions, CorrelationOptions {
  /** The number of factors. Default: by parallel analysis, and at least 1. */
  nComponents?: number | undefined;
  /**
   * `"ml"`, the default, and `"em"` both maximize the likelihood, with missing entries too.
   * `"minres"` minimizes the squared residual correlations, and `"paf"` is principal axis factoring.
   */
  method?: "ml" | "em" | "minres" | "paf" | undefined;
  /** Confirmatory analysis: each factor's name, with the features that load on it. The factors correlate. */
  pattern?: Readonly<Record<string, Features>> | undefined;
  /** The number of bootstrap refits behind `loadingIntervals`, such as 1000. Default: none. */
  resamples?: number | undefined;
}

/** What {@link FactorAnalysis.fromParameters} takes. */
export interface FactorAnalysisParameters extends ModelParameters {
  /** The diagonal of Ψ, all above 0. */
  noiseVariance: VectorLike;
  /** Φ. Default: the identity. */
  factorCorrelation?: MatrixLike | undefined;
}

/** How well the model reproduces the correlations. An index that has no meaning for a fit is absent. */
export interface FitIndices {
  /** The likelihood-ratio statistic against the unrestricted model, with Bartlett's correction unless there is a `pattern`. */
  readonly chiSquare?: number;
  /** Its degrees of freedom, less one for each pair of features that no row has. */
  readonly dof?: number;
  /** The chance of a chi-square as large if the model is true. */
  readonly pValue?: number;
  /** The root mean square error of approximation. */
  readonly rmsea?: number;
  /** Its 90% confidence interval. */
  readonly rmseaInterval?: readonly [number, number];
  /** The Tucker–Lewis index. */
  readonly tli?: number;
  /** The comparative fit index. */
  readonly cfi?: number;
  /** The standardized root mean square residual, over one triangle with its diagonal, as in lavaan. */
  readonly srmr?: number;
  /** chiSquare − dof · log n, or with a `pattern` lavaan's. Lower is better. */
  readonly bic?: number;
}

/** 95% intervals, in the shape of the loadings. */
export interface LoadingIntervals {
  /** The 2.5% points. */
  readonly lower: Matrix;
  /** The 97.5% points. */
  readonly upper: Matrix;
}

const RULES: rules.Rules<FactorAnalysisOptions> = {
  nComponents: rules.count,
  method: rules.name,
  pattern: rules.anything,
  resamples: rules.wholeNumber(0, 100_000),
  ...CORRELATION_RULES,
  ...ROTATION_RULES,
  ...ITERATIVE_RULES,
};

function fitJob(
  data: MatrixLike | Moments,
  options?: FactorAnalysisOptions,
): Job<FactorAnalysis, Fitted, FactorAnalysis> {
  const job = FACTOR_ANALYSIS_KIND.fitJob(data, options);
  const checked = job.options as FactorAnalysisOptions;
  if (checked.pattern !== undefined)
    job.inputs = { ...job.inputs, pattern: checkedPattern(checked, job) };
  const passes = (1 + (checked.resamples ?? 0)) * (checked.correlation === "polychoric" ? 10 : 1);
  job.threadsFromMegabytes &&= job.threadsFromMegabytes / passes;
  return job;
}

/**
 * Factor analysis: Gaussian factors, and noise of its own variance in each feature. After an
 * oblique rotation `loadings` is the pattern, in the data's units.
 */
export class FactorAnalysis extends GaussianModel {
  /** The diagonal of Ψ, in the data's units. */
  declare readonly noiseVariance: Float64Array<ArrayBuffer>;
  /** Φ: the identity, unless the rotation is oblique. */
  declare readonly factorCorrelation: Matrix;
  /** The pattern for features of unit variance. */
  declare readonly standardizedLoadings: Matrix;
  /** The correlations of the features with the factors. */
  declare readonly structure: Matrix;
  /** The share of each feature's variance that is its own. */
  declare readonly uniquenesses: Float64Array<ArrayBuffer>;
  /** The share of each feature's variance that the factors explain. */
  declare readonly communalities: Float64Array<ArrayBuffer>;
  /** Each factor's share of the standardized features' total variance. */
  declare readonly explainedVarianceRatio: Float64Array<ArrayBuffer>;
  /** Empty for a snapshot, a model from parameters, or data with no regular correlation matrix. */
  declare readonly fitIndices: FitIndices;
  /** With `resamples`: for `standardizedLoadings`. */
  declare readonly loadingIntervals?: LoadingIntervals;
  /** With a `pattern`: its keys. */
  declare readonly factorNames?: readonly string[];
  /** With a `pattern`: of `loadings`, and 0 for those that are not free. */
  declare readonly standardErrors?: Matrix;
  /** The same for `standardizedLoadings`. */
  declare readonly standardizedErrors?: Matrix;
  /** The same for `factorCorrelation`. */
  declare readonly factorCorrelationErrors?: Matrix;
  /** With polychoric correlations: the answers that each feature had, rising. */
  declare readonly categories?: readonly Float64Array<ArrayBuffer>[];
  /** With polychoric correlations: where each feature's response passes from one answer to the next. */
  declare readonly thresholds?: readonly Float64Array<ArrayBuffer>[];

  /** Fits rows, which may have missing entries, or a {@link Moments}. */
  static fit(data: MatrixLike | Moments, options?: FactorAnalysisOptions): FactorAnalysis {
    return run(fitJob(data, options));
  }

  /** {@link FactorAnalysis.fit} in a worker. */
  static fitAsync(
    data: MatrixLike | Moments,
    options?: FactorAnalysisOptions,
  ): Promise<FactorAnalysis> {
    return runAsync(() => fitJob(data, options));
  }

  /** A model from known values. */
  static fromParameters(parameters: FactorAnalysisParameters): FactorAnalysis {
    return FACTOR_ANALYSIS_KIND.fromParameters(parameters);
  }
}

const index = field.optional(field.number());

/** @internal */
export const FACTOR_ANALYSIS_KIND = new ModelKind(FactorAnalysis, {
  type: "FactorAnalysis",
  takes: { gaps: true, moments: true },
  operations: {
    fit: { binding: "factorFit", options: RULES, threadsFromMegabytes: 2 },
    fromParameters: { binding: "factorFromParameters" },
    ...GAUSSIAN_OPERATIONS,
  },
  fields: {
    ...COMMON_FIELDS,
    noiseVariance: field.vector("d", field.POSITIVE),
    factorCorrelation: field.symmetric("k"),
    standardizedLoadings: field.matrix("d", "k"),
    structure: field.matrix("d", "k"),
    uniquenesses: field.vector("d"),
    communalities: field.vector("d"),
    explainedVarianceRatio: field.vector("k"),
    fitIndices: field.record({
      chiSquare: index,
      dof: index,
      pValue: index,
      rmsea: index,
      rmseaInterval: field.optional(field.list(field.number())),
      tli: index,
      cfi: index,
      srmr: index,
      bic: index,
    }),
    ...GAUSSIAN_FIELDS,
    ...STUDY_FIELDS,
  },
  inputWidth: checkedStudy,
  freedom: {
    signs: true,
    exceptions: {
      loadingIntervals: movedIntervals,
      factorNames: movedNames,
      standardErrors: unsigned,
      standardizedErrors: unsigned,
      factorCorrelationErrors: unsigned,
    },
  },
  givenFields: (d, k) => ({
    noiseVariance: [], // It has no default, and is refused by name when empty.
    factorCorrelation: {
      rows: k,
      cols: k,
      data: Float64Array.from({ length: k * k }, (_, i) => Number(i % (k + 1) === 0)),
    },
  }),
});
