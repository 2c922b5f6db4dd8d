import type { Matrix } from "../data/matrix.js";
import type { MatrixLike } from "../data/table.js";
import { run, runAsync, type Job } from "../engine/job.js";
import * as rules from "../options/rules.js";
import {
  checkSignalOptions,
  named,
  SIGNAL_RULES,
  signalTable,
  type SignalOptions,
} from "./options.js";

/** Options of {@link powerSpectrum}. */
export interface SpectrumOptions extends SignalOptions {
  /** The most hertz from one frequency to the next, if the data is long enough. Default: 0.5. */
  resolution?: number | undefined;
}

/** The result of {@link powerSpectrum}. */
export interface PowerSpectrum {
  /** In hertz, evenly spaced from 0 to half the sample rate. */
  readonly frequencies: Float64Array<ArrayBuffer>;
  /** Frequencies × channels, in squared units per hertz. */
  readonly density: Matrix;
}

const RULES: rules.Rules<SpectrumOptions> = { ...SIGNAL_RULES, resolution: rules.positive };

function spectrumJob(
  rows: MatrixLike,
  given: SpectrumOptions,
): Job<PowerSpectrum, { binWidth: number; density: Matrix }> {
  const options = checkSignalOptions(given, RULES, "powerSpectrum");
  const data = signalTable(rows);
  return {
    operation: "powerSpectrum",
    data,
    options,
    finish: ({ binWidth, density }) => ({
      frequencies: new Float64Array(density.rows).map((_, i) => i * binWidth),
      density: named(density, data),
    }),
  };
}

/** Each column's power at each frequency, by Welch's method with Hann windows. */
export function powerSpectrum(data: MatrixLike, options: SpectrumOptions): PowerSpectrum {
  return run(spectrumJob(data, options));
}

/** {@link powerSpectrum} in a worker. */
export function powerSpectrumAsync(
  data: MatrixLike,
  options: SpectrumOptions,
): Promise<PowerSpectrum> {
  return runAsync(() => spectrumJob(data, options));
}
