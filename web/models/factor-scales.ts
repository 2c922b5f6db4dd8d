// Answers on a scale: their correlations, and the reliability of their total.
import { Matrix } from "../data/matrix.js";
import { trainingTable, type MatrixLike } from "../data/table.js";
import { run, runAsync, type Job } from "../engine/job.js";
import { Moments } from "../moments.js";
import { WARNING_RULES, type WarningOptions } from "../options/common.js";
import * as rules from "../options/rules.js";
import { indicesOf, type Features } from "./factor-pattern.js";
import { CORRELATION_RULES, withoutReport, type CorrelationOptions } from "./factor-tools.js";

/** Options of {@link polychoric}. */
export interface PolychoricOptions extends WarningOptions {
  /** Hears now and then of the share of the work that is done, which never falls. */
  onProgress?: ((progress: { readonly fraction: number }) => void) | undefined;
}

/** The result of {@link polychoric}. */
export interface Polychoric {
  /** Of the standard normal responses behind the answers. NaN for a pair that no row has. */
  readonly correlation: Matrix;
  /** For each column, where its response passes from one answer to the next. */
  readonly thresholds: readonly Float64Array<ArrayBuffer>[];
  /** For each column, the answers that occur, rising. */
  readonly categories: readonly Float64Array<ArrayBuffer>[];
}

/** Options of {@link reliability}. */
export interface ReliabilityOptions extends CorrelationOptions {
  /** The items that are worded in reverse. */
  reverse?: Features | undefined;
}

/** How reliable the total of some items is. */
export interface Reliability {
  /** Cronbach's alpha. */
  readonly alpha: number;
  /** McDonald's omega, from one factor fitted by maximum likelihood. */
  readonly omega: number;
  /** Each item's correlation with the total of the others. */
  readonly itemTotal: Float64Array<ArrayBuffer>;
  /** The alpha of the others. NaN if there are only two items. */
  readonly alphaIfDropped: Float64Array<ArrayBuffer>;
}

function polychoricJob(rows: MatrixLike, options?: PolychoricOptions): Job<Polychoric> {
  const allowed = { ...WARNING_RULES, onProgress: rules.callback };
  const checked = rules.checkOptions(options, allowed, "polychoric");
  const data = trainingTable(rows);
  const { featureNames } = data;
  return {
    operation: "polychoric",
    data,
    options: checked,
    threadsFromMegabytes: 2,
    finish: (raw) => ({
      ...withoutReport(raw),
      correlation: new Matrix({ ...raw.correlation, featureNames }),
    }),
  };
}

/** The polychoric correlations of answers on a scale: tetrachoric, for two categories. Entries may be missing. */
export function polychoric(data: MatrixLike, options?: PolychoricOptions): Polychoric {
  return run(polychoricJob(data, options));
}

/** {@link polychoric} in a worker. */
export function polychoricAsync(
  data: MatrixLike,
  options?: PolychoricOptions,
): Promise<Polychoric> {
  return runAsync(() => polychoricJob(data, options));
}

function reliabilityJob(
  data: MatrixLike | Moments,
  options?: ReliabilityOptions,
): Job<Reliability> {
  const allowed = { reverse: rules.anything, ...CORRELATION_RULES };
  const checked = rules.checkOptions(options, allowed, "reliability");
  const input = Moments.inputOf(data);
  const { reverse = [] } = checked;
  checked.reverse = indicesOf(reverse, "reverse", input);
  return { operation: "reliability", ...input, options: checked, finish: withoutReport };
}

/** The reliability of one scale, whose items are the columns. Entries may be missing. */
export function reliability(data: MatrixLike | Moments, options?: ReliabilityOptions): Reliability {
  return run(reliabilityJob(data, options));
}

/** {@link reliability} in a worker. */
export function reliabilityAsync(
  data: MatrixLike | Moments,
  options?: ReliabilityOptions,
): Promise<Reliability> {
  return runAsync(() => reliabilityJob(data, options));
}
