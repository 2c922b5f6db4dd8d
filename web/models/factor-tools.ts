// Rotation, and the functions that judge whether and how many factors there are.
import { Matrix } from "../data/matrix.js";
import type { MatrixLike } from "../data/table.js";
import { run, runAsync, type Job } from "../engine/job.js";
import { Moments } from "../moments.js";
import {
  SEED_RULES,
  WARNING_RULES,
  type SeedOptions,
  type WarningOptions,
} from "../options/common.js";
import * as rules from "../options/rules.js";
import * as field from "../saving/fields.js";

/** How factors are turned towards simple structure. */
export interface RotationOptions extends SeedOptions, WarningOptions {
  /** Default: `"varimax"`. The last three let the factors correlate. */
  rotation?: "none" | "varimax" | "quartimax" | "promax" | "oblimin" | "geomin" | undefined;
  /** Kaiser's normalization. Default, as in R: on for varimax and promax, else off. */
  normalize?: boolean | undefined;
}

/** The result of {@link rotate}. */
export interface Rotated {
  /** The rotated pattern, with the factors ordered by the variance that they explain. */
  readonly loadings: Matrix;
  /** The k × k matrix that the given loadings were multiplied by. */
  readonly matrix: Matrix;
  /** Φ: the identity, unless the rotation is oblique. */
  readonly factorCorrelation: Matrix;
}

/** Which correlations to start from. */
export interface CorrelationOptions extends WarningOptions {
  /** `"polychoric"` suits answers on a scale, and needs the rows. Default: `"pearson"`. */
  correlation?: "pearson" | "polychoric" | undefined;
}

/** Options of {@link parallelAnalysis}. */
export interface ParallelAnalysisOptions extends SeedOptions, CorrelationOptions {
  /** The number of simulated data sets. Default: 40. */
  simulations?: number | undefined;
  /** The quantile of the simulated eigenvalues that an eigenvalue must pass. Default: 0.95. */
  quantile?: number | undefined;
  /** Hears now and then of the share of the work that is done, which never falls. */
  onProgress?: ((progress: { readonly fraction: number }) => void) | undefined;
}

/** Eigenvalues beside those of uncorrelated data of the same shape. */
export interface Scree {
  /** How many eigenvalues lead before the first that does not pass its threshold. */
  readonly nComponents: number;
  /** Largest first. */
  readonly eigenvalues: Float64Array<ArrayBuffer>;
  /** What each must pass. */
  readonly thresholds: Float64Array<ArrayBuffer>;
}

/** The scree for factors: of the correlation matrix with communalities on its diagonal. */
export interface ParallelAnalysis extends Scree {
  /** The scree for principal components: of the correlation matrix itself. */
  readonly principal: Scree;
}

/** The Kaiser–Meyer–Olkin measure. Below 0.5, factor analysis has little to find. */
export interface SamplingAdequacy {
  /** Over all features. */
  readonly overall: number;
  /** For each feature. */
  readonly perFeature: Float64Array<ArrayBuffer>;
}

/** Bartlett's test of the hypothesis that no two features are correlated. */
export interface Sphericity {
  /** The statistic. */
  readonly chiSquare: number;
  /** Its degrees of freedom. */
  readonly dof: number;
  /** The chance of a statistic as large if they are not. */
  readonly pValue: number;
}

/** @internal */
export const ROTATION_RULES: rules.Rules<RotationOptions> = {
  rotation: rules.name,
  normalize: rules.flag,
  ...SEED_RULES,
  ...WARNING_RULES,
};

/** @internal */
export const CORRELATION_RULES: rules.Rules<CorrelationOptions> = {
  correlation: rules.name,
  ...WARNING_RULES,
};

const PARALLEL_RULES: rules.Rules<ParallelAnalysisOptions> = {
  simulations: rules.wholeNumber(1, 10_000),
  quantile: rules.share,
  ...SEED_RULES,
  ...CORRELATION_RULES,
  onProgress: rules.callback,
};

function rotateJob(loadings: MatrixLike, options?: RotationOptions): Job<Rotated> {
  return {
    operation: "rotate",
    options: rules.checkOptions(options, ROTATION_RULES, "rotate"),
    inputs: field.readFields({ loadings }, { loadings: field.matrix("d", "k") }),
    finish: (raw) => ({
      loadings: new Matrix(raw.loadings),
      matrix: new Matrix(raw.matrix),
      factorCorrelation: new Matrix(raw.factorCorrelation),
    }),
  };
}

/** Rotates the loadings (features × factors) of uncorrelated factors. */
export function rotate(loadings: MatrixLike, options?: RotationOptions): Rotated {
  return run(rotateJob(loadings, options));
}

/** {@link rotate} in a worker. */
export function rotateAsync(loadings: MatrixLike, options?: RotationOptions): Promise<Rotated> {
  return runAsync(() => rotateJob(loadings, options));
}

/** @internal The report has only served to carry warnings. */
export function withoutReport<Result>(raw: Result): Result {
  const { report, ...result } = raw as Result & { report?: unknown };
  return result as Result;
}

function parallelJob(
  data: MatrixLike | Moments,
  options?: ParallelAnalysisOptions,
): Job<ParallelAnalysis> {
  const checked = rules.checkOptions(options, PARALLEL_RULES, "parallelAnalysis");
  return {
    operation: "parallelAnalysis",
    ...Moments.inputOf(data),
    options: checked,
    threadsFromMegabytes: checked.correlation === "polychoric" ? 0.1 : 1,
    finish: withoutReport,
  };
}

/** Horn's parallel analysis: how many factors stand out from noise. Entries may be missing. */
export function parallelAnalysis(
  data: MatrixLike | Moments,
  options?: ParallelAnalysisOptions,
): ParallelAnalysis {
  return run(parallelJob(data, options));
}

/** {@link parallelAnalysis} in a worker. */
export function parallelAnalysisAsync(
  data: MatrixLike | Moments,
  options?: ParallelAnalysisOptions,
): Promise<ParallelAnalysis> {
  return runAsync(() => parallelJob(data, options));
}

function diagnosticJob<Result>(
  operation: string,
  data: MatrixLike | Moments,
  options?: WarningOptions,
): Job<Result> {
  const allowed = operation === "kmo" ? CORRELATION_RULES : WARNING_RULES;
  const checked = rules.checkOptions(options, allowed, operation);
  return { operation, ...Moments.inputOf(data), options: checked, finish: withoutReport };
}

/** The Kaiser–Meyer–Olkin measure of sampling adequacy. Entries may be missing. */
export function kmo(data: MatrixLike | Moments, options?: CorrelationOptions): SamplingAdequacy {
  return run(diagnosticJob<SamplingAdequacy>("kmo", data, options));
}

/** {@link kmo} in a worker. */
export function kmoAsync(
  data: MatrixLike | Moments,
  options?: CorrelationOptions,
): Promise<SamplingAdequacy> {
  return runAsync(() => diagnosticJob<SamplingAdequacy>("kmo", data, options));
}

/** Bartlett's test of sphericity. Entries may be missing. */
export function bartlettSphericity(
  data: MatrixLike | Moments,
  options?: WarningOptions,
): Sphericity {
  return run(diagnosticJob<Sphericity>("bartlettSphericity", data, options));
}

/** {@link bartlettSphericity} in a worker. */
export function bartlettSphericityAsync(
  data: MatrixLike | Moments,
  options?: WarningOptions,
): Promise<Sphericity> {
  return runAsync(() => diagnosticJob<Sphericity>("bartlettSphericity", data, options));
}
