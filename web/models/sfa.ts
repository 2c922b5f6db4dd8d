import { Matrix } from "../data/matrix.js";
import { shapeError, type MatrixLike, type RowsLike } from "../data/table.js";
import { run, runAsync, type Job } from "../engine/job.js";
import { CALL_RULES, FIT_RULES, type CallOptions, type FitOptions } from "../options/common.js";
import * as rules from "../options/rules.js";
import * as field from "../saving/fields.js";
import { COMMON_FIELDS, LINEAR_DECODER, ModelKind } from "./kind.js";
import { LinearModel } from "./model.js";
import { chosenComponents } from "./removal.js";

/** Options of {@link SFA.transform} and {@link SFA.remove}. */
export interface SequenceOptions extends CallOptions {
  /** The lengths of the sequences that the rows are made of. No step or lag crosses a seam. */
  sequenceLengths?: ArrayLike<number> | undefined;
}

/** Options of {@link SFA.fit}. */
export interface SFAOptions extends FitOptions<SFA>, SequenceOptions {
  /** The number of features. Default: the rank of the expanded data. */
  nComponents?: number | undefined;
  /** 2 adds all products of two inputs. Default: 1. */
  degree?: 1 | 2 | undefined;
  /** How many earlier rows join each row. Default: 0. */
  lags?: number | undefined;
}

const SEQUENCE_RULES = { sequenceLengths: rules.counts, ...CALL_RULES };
const RULES: rules.Rules<SFAOptions> = {
  nComponents: rules.count,
  degree: rules.wholeNumber(1, 2),
  lags: rules.wholeNumber(0, 1_000_000),
  ...SEQUENCE_RULES,
  ...FIT_RULES,
};

/**
 * Slow feature analysis: the functions of a signal that change most slowly from row to row. With
 * `degree` or `lags`, `loadings`, `mean` and `inverseTransform` are in the expanded space.
 */
export class SFA extends LinearModel {
  /** Each feature's mean squared step, smallest first. */
  declare readonly slowness: Float64Array<ArrayBuffer>;
  /** k × expanded width: the features are `filters · (expanded row − mean)`. */
  declare readonly filters: Matrix;
  /** The `degree` of the fit. */
  declare readonly degree: 1 | 2;
  /** The `lags` of the fit. */
  declare readonly lags: number;
  /** What is taken from each input before it is expanded: its mean with degree 2, else 0. */
  declare readonly inputMean: Float64Array<ArrayBuffer>;
  /** What it is then divided by: its standard deviation with degree 2, else 1. */
  declare readonly inputScale: Float64Array<ArrayBuffer>;

  /** Learns the slow features of complete rows in time order. */
  static fit(data: MatrixLike, options?: SFAOptions): SFA {
    return run(SFA_KIND.fitJob(data, options));
  }

  /** {@link SFA.fit} in a worker. */
  static fitAsync(data: MatrixLike, options?: SFAOptions): Promise<SFA> {
    return runAsync(() => SFA_KIND.fitJob(data, options));
  }

  /** The features at each row, but for the first `lags` rows of each sequence. */
  transform(data: RowsLike, options?: SequenceOptions): Matrix {
    return run(this.scoresJob(data, options));
  }

  /** {@link SFA.transform} in a worker. */
  transformAsync(data: RowsLike, options?: SequenceOptions): Promise<Matrix> {
    return runAsync(() => this.scoresJob(data, options));
  }

  /** The data less what the features at `indices` explain of it. It has the rows of `transform`. */
  remove(data: RowsLike, indices: ArrayLike<number>, options?: SequenceOptions): Matrix {
    return run(this.#removeJob(data, indices, options));
  }

  /** {@link SFA.remove} in a worker. */
  removeAsync(
    data: RowsLike,
    indices: ArrayLike<number>,
    options?: SequenceOptions,
  ): Promise<Matrix> {
    return runAsync(() => this.#removeJob(data, indices, options));
  }

  #removeJob(data: RowsLike, indices: ArrayLike<number>, options?: SequenceOptions): Job<Matrix> {
    const inputs = chosenComponents(indices, this.nComponents);
    const job = this.rowsJob<Matrix>("remove", data, options, inputs);
    job.finish = (raw) => new Matrix({ ...raw, featureNames: this.featureNames });
    return job;
  }

  /** @internal */
  protected override get inputWidth(): number {
    return this.inputMean.length;
  }
}

function checkedInputWidth(parameters: object): number {
  const { inputMean, lags, degree, mean } = parameters as SFA;
  const linear = inputMean.length * (lags + 1);
  const width = degree === 1 ? linear : (linear * (linear + 3)) / 2;
  if (width === mean.length) return inputMean.length;
  throw shapeError(`Its degree and lags give ${width} features, but mean has ${mean.length}.`);
}

/** @internal */
export const SFA_KIND = new ModelKind(SFA, {
  type: "SFA",
  takes: { gaps: false, moments: false },
  operations: {
    fit: { binding: "sfaFit", options: RULES, threadsFromMegabytes: 12 },
    transform: { binding: "sfaTransform", options: SEQUENCE_RULES },
    inverseTransform: LINEAR_DECODER,
    remove: { binding: "sfaRemove", options: SEQUENCE_RULES },
  },
  fields: {
    ...COMMON_FIELDS,
    filters: field.matrix("k", "d"),
    slowness: field.vector("k", field.NONNEGATIVE),
    degree: field.where(RULES.degree),
    lags: field.where(RULES.lags),
    inputMean: field.vector("inputs"),
    inputScale: field.vector("inputs", field.POSITIVE),
  },
  freedom: { signs: true },
  inputWidth: checkedInputWidth,
});
