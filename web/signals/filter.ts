import { isVector } from "../data/arrays.js";
import type { Matrix } from "../data/matrix.js";
import type { MatrixLike } from "../data/table.js";
import { run, runAsync, type Job } from "../engine/job.js";
import { LinearFactorsError } from "../errors.js";
import * as rules from "../options/rules.js";
import {
  checkSignalOptions,
  named,
  requireBelowNyquist,
  SIGNAL_RULES,
  signalTable,
  type SignalOptions,
} from "./options.js";

/** Options of {@link filterSignals}. Frequencies are in hertz, and at least one must be given. */
export interface FilterOptions extends SignalOptions {
  /** Takes out what is slower. Half the amplitude passes at this frequency. */
  highPass?: number | undefined;
  /** Takes out what is faster. Half the amplitude passes at this frequency. */
  lowPass?: number | undefined;
  /** Takes out a band a thirtieth as wide as this frequency, or as each of these. */
  notch?: number | ArrayLike<number> | undefined;
}

const RULES: rules.Rules<FilterOptions> = {
  ...SIGNAL_RULES,
  highPass: rules.positive,
  lowPass: rules.positive,
  notch: rules.anything,
};

function filterJob(rows: MatrixLike, given: FilterOptions): Job<Matrix> {
  const options = checkSignalOptions(given, RULES, "filterSignals");
  const { sampleRate, highPass, lowPass, notch: asked = [] } = options;
  const notch = isVector(asked) ? Array.from(asked) : [asked];
  for (const hertz of notch) requireBelowNyquist(hertz, sampleRate, "notch");
  if (highPass) requireBelowNyquist(highPass, sampleRate, "highPass");
  if (lowPass) {
    requireBelowNyquist(lowPass, sampleRate, "lowPass");
    const aboveHighPass = (hertz: number): boolean => hertz > (highPass ?? 0);
    rules.requireValue(lowPass, rules.numberWhere("above highPass", aboveHighPass), "lowPass");
  } else if (!highPass && notch.length === 0) {
    throw new LinearFactorsError("option", "filterSignals needs highPass, lowPass or notch.");
  }
  const data = signalTable(rows);
  const finish = (raw: Matrix): Matrix => named(raw, data);
  return { operation: "filterSignals", data, options, inputs: { notch }, finish };
}

/**
 * Filters each column forwards and then backwards, so that no peak moves in time. The high- and
 * low-pass are fourth-order Butterworth filters.
 */
export function filterSignals(data: MatrixLike, options: FilterOptions): Matrix {
  return run(filterJob(data, options));
}

/** {@link filterSignals} in a worker. */
export function filterSignalsAsync(data: MatrixLike, options: FilterOptions): Promise<Matrix> {
  return runAsync(() => filterJob(data, options));
}
