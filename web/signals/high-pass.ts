import { Matrix } from "../data/matrix.js";
import { tableWithColumns, type RowsLike } from "../data/table.js";
import { run } from "../engine/job.js";
import * as rules from "../options/rules.js";
import { requireBelowNyquist } from "./options.js";

/** Options of `new HighPass`. */
export interface HighPassOptions {
  /** The number of columns in each block. */
  channels: number;
  /** In hertz. */
  sampleRate: number;
  /** The frequency, in hertz, at which half the power passes. 1 suits EEG before ICA. */
  cutoff: number;
}

interface Filtered {
  filtered: Matrix;
  state: Matrix;
}

const RULES = { channels: rules.count, sampleRate: rules.positive, cutoff: rules.positive };

/**
 * A causal fourth-order Butterworth high-pass for a signal that comes in blocks. It starts as if
 * the first row had always held, so an offset causes no transient. It needs no freeing.
 */
export class HighPass {
  readonly #channels: number;
  readonly #cyclesPerSample: number;
  #state: Matrix | undefined;

  constructor(options: HighPassOptions) {
    const { channels, sampleRate, cutoff } = rules.checkAllOptions(options, RULES, "new HighPass");
    requireBelowNyquist(cutoff, sampleRate, "cutoff");
    this.#channels = channels;
    this.#cyclesPerSample = cutoff / sampleRate;
  }

  /** Filters the next rows (samples × channels). How the signal is cut into blocks changes no bit. */
  process(block: RowsLike): Matrix {
    const data = tableWithColumns(block, this.#channels, undefined, "the filter");
    const inputs = { cutoff: this.#cyclesPerSample, state: this.#state };
    const { filtered, state } = run<Filtered, Filtered, unknown>({
      operation: "highPass",
      data,
      inputs,
    });
    this.#state = state;
    return new Matrix({ ...filtered, featureNames: data.featureNames });
  }

  /** Forgets the rows so far, to start on another recording. */
  reset(): void {
    this.#state = undefined;
  }
}
