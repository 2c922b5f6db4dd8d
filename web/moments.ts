import type { VectorLike } from "./data/arrays.js";
import { Matrix } from "./data/matrix.js";
import { refuseRawRows } from "./data/raw-rows.js";
import {
  requireColumns,
  shapeError,
  Table,
  tableWithColumns,
  trainingTable,
  type MatrixLike,
  type RowsLike,
} from "./data/table.js";
import { run, type Job } from "./engine/job.js";
import { describe, LinearFactorsError } from "./errors.js";
import {
  checkOptions,
  anything,
  positive,
  requireValue,
  rule,
  wholeNumber,
} from "./options/rules.js";
import { envelopeOf, readSaved, writeSaved, type Saved } from "./saving/format.js";
import * as field from "./saving/fields.js";

/** Options of `new Moments`. */
export interface MomentsOptions {
  /** A row's weight halves with each run of this many later rows. Default: nothing is forgotten. */
  halfLife?: number | undefined;
}

/** What goes with a published matrix. */
export interface CovarianceOptions {
  /** The number of rows that it was computed from. */
  nSamples: number;
  /** The columns' means. Default: zeros, and models then refuse rows that look raw. */
  mean?: VectorLike | undefined;
  /** The columns' standard deviations (divisor n − 1), which scale a correlation matrix. */
  standardDeviations?: VectorLike | undefined;
}

interface Statistics {
  mean: Float64Array;
  /** With the total weight as its divisor. */
  covariance: Matrix;
  /** The machine epsilon of the coarsest batch. */
  precision: number;
  /** Present if a published matrix came without its units. */
  assumedDeviations?: Float64Array | undefined;
}

interface State {
  count: number;
  statistics: Statistics | undefined;
  featureNames: readonly string[] | undefined;
}

const STATISTICS_FIELDS = {
  mean: field.vector("d"),
  covariance: field.symmetric("d"),
  precision: field.number(field.POSITIVE),
  assumedDeviations: field.optional(field.vector("d", field.NONNEGATIVE)),
};
const OWN_FIELDS = {
  count: field.wholeNumber(0),
  halfLife: field.optional(field.number(field.POSITIVE)),
};

function scaled(matrix: Matrix, factor: number, featureNames?: readonly string[]): Matrix {
  return new Matrix({ ...matrix, data: matrix.data.map((value) => value * factor), featureNames });
}

function publishedStatistics(matrix: MatrixLike, options: CovarianceOptions): Statistics {
  const { covariance, mean, standardDeviations } = field.readFields(
    { covariance: matrix, ...options },
    {
      covariance: STATISTICS_FIELDS.covariance,
      mean: field.optional(STATISTICS_FIELDS.mean),
      standardDeviations: field.optional(field.vector("d", field.POSITIVE)),
    },
  ) as { covariance: Matrix; mean?: Float64Array; standardDeviations?: Float64Array };
  const { data, cols: d } = covariance;
  const own = Float64Array.from({ length: d }, (_, j) => Math.sqrt(data[j * (d + 1)]));
  const notOne = own.findIndex((deviation) => Math.abs(deviation - 1) > 1e-6);
  if (standardDeviations && notOne >= 0) {
    throw new LinearFactorsError(
      "option",
      `standardDeviations go with a correlation matrix, but entry (${notOne}, ${notOne}) is ${data[notOne * (d + 1)]}, not 1.`,
    );
  }
  standardDeviations?.forEach((_, i, all) =>
    all.forEach((deviation, j) => (data[i * d + j] *= all[i] * deviation)),
  );
  const hasUnits =
    mean && (standardDeviations || notOne >= 0 || mean.every((value) => value === 0));
  return {
    mean: mean ?? new Float64Array(d),
    covariance: scaled(covariance, (options.nSamples - 1) / options.nSamples),
    precision: Number.EPSILON,
    assumedDeviations: hasUnits ? undefined : (standardDeviations ?? own),
  };
}

/**
 * A running count, mean and covariance, in constant memory. `PCA`, `PPCA` and `FactorAnalysis` fit
 * from it as from the rows themselves.
 */
export class Moments {
  /** The `halfLife` that it was made with. */
  readonly halfLife: number | undefined;
  /** @internal Not private, since a structured clone must carry it. */
  readonly state: State = { count: 0, statistics: undefined, featureNames: undefined };

  constructor(options?: MomentsOptions) {
    this.halfLife = checkOptions(options, { halfLife: positive }, "new Moments").halfLife;
    Object.assign(this, envelopeOf("Moments"));
  }

  /** From a covariance matrix (divisor n − 1) or a correlation matrix. It needs no `init()`. */
  static fromCovariance(matrix: MatrixLike, options: CovarianceOptions): Moments {
    const rules = { nSamples: anything, mean: anything, standardDeviations: anything };
    const checked = checkOptions(options, rules, "Moments.fromCovariance");
    requireValue(checked.nSamples, wholeNumber(2, Number.MAX_SAFE_INTEGER), "nSamples");
    const table = Table.of(matrix);
    const moments = new Moments();
    moments.state.count = checked.nSamples;
    moments.state.statistics = publishedStatistics(matrix, checked);
    moments.state.featureNames = table.featureNames;
    return moments;
  }

  /** From the result of `toJSON`, its string, or a structured clone. It needs no `init()`. */
  static fromJSON(json: object | string): Moments {
    return readSaved(json, (given) => {
      const state = given.state as State | undefined;
      const saved = { ...given, ...state, ...state?.statistics };
      if (saved.type !== "Moments") {
        throw shapeError(`Its type is ${describe(saved.type)}, not "Moments". Use loadModel.`);
      }
      const { count, halfLife } = field.readFields(saved, OWN_FIELDS) as Record<string, number>;
      const moments = new Moments({ halfLife });
      if (count === 0) return moments;
      moments.state.count = count;
      moments.state.statistics = field.readFields(
        saved,
        STATISTICS_FIELDS,
      ) as unknown as Statistics;
      moments.state.featureNames = field.readNames(saved, moments.state.statistics.mean.length);
      return moments;
    });
  }

  /** The number of rows added. */
  get count(): number {
    return this.state.count;
  }

  /** The columns' means. Empty before the first row. */
  get mean(): Float64Array<ArrayBuffer> {
    return this.state.statistics?.mean.slice() ?? new Float64Array();
  }

  /** The columns' names, if a batch had any. */
  get featureNames(): readonly string[] | undefined {
    return this.state.featureNames;
  }

  /** The covariance, with divisor n − 1. */
  covariance(): Matrix {
    const { covariance, count } = this.#forFit();
    return scaled(covariance, count / (count - 1), this.state.featureNames);
  }

  /** Adds rows with no gaps, and returns this object. A batch that is refused changes nothing. */
  add(batch: RowsLike): this {
    const data = this.state.statistics
      ? tableWithColumns(
          batch,
          this.state.statistics.mean.length,
          this.state.featureNames,
          "the Moments",
        )
      : Table.of(batch);
    if (data.rows === 0) return this;
    if (data.cols === 0) throw shapeError("The rows have no columns.");
    const { statistics } = this.state;
    if (statistics?.assumedDeviations)
      refuseRawRows(data, statistics.mean, statistics.assumedDeviations);
    const inputs = { decay: this.#decayOver(1) };
    const job = { operation: "momentsOfRows", data, inputs, featureNames: this.state.featureNames };
    return this.#append(run<Statistics, Statistics, unknown>(job), data.rows, data.featureNames);
  }

  /** Adds the rows behind `other`, as the later ones, and returns this object. */
  merge(other: Moments): this {
    requireValue(
      other,
      rule("a Moments", (value) => value instanceof Moments),
      "merge's argument",
    );
    if (other.halfLife !== this.halfLife) {
      const message = `halfLife is ${this.halfLife} here, and ${other.halfLife} in the other Moments.`;
      throw new LinearFactorsError("option", message);
    }
    if (!other.state.statistics) return this;
    if (this.state.statistics) {
      const columns = {
        cols: other.state.statistics.mean.length,
        featureNames: other.state.featureNames,
      };
      requireColumns(
        columns,
        this.state.statistics.mean.length,
        this.state.featureNames,
        "the Moments",
      );
    }
    return this.#append(other.state.statistics, other.state.count, other.state.featureNames);
  }

  /** A plain object that `Moments.fromJSON` reads back with no bit lost. */
  toJSON(): Saved {
    const { count, halfLife, featureNames } = this;
    return writeSaved("Moments", { count, halfLife, featureNames, ...this.state.statistics });
  }

  /** @internal The part of a job that names its input, which is a Moments or rows. */
  static inputOf(
    source: unknown,
    keepsSparse?: boolean,
  ): Pick<Job<unknown>, "data" | "inputs" | "featureNames"> & { rows: number } {
    if (!(source instanceof Moments)) {
      const data = trainingTable(source, keepsSparse);
      return { data, rows: data.rows };
    }
    const { count: rows, featureNames } = source;
    return { inputs: { moments: source.#forFit() }, featureNames, rows };
  }

  #decayOver(rows: number): number {
    return this.halfLife ? 2 ** (-rows / this.halfLife) : 1;
  }

  /** The sum of the weights of that many rows, each raised to `power`. */
  #weightOf(rows: number, power = 1): number {
    if (!this.halfLife) return rows;
    const rate = (-power * Math.LN2) / this.halfLife;
    return Math.expm1(rate * rows) / Math.expm1(rate);
  }

  #append(later: Statistics, rows: number, featureNames: readonly string[] | undefined): this {
    const weight = this.#weightOf(this.state.count) * this.#decayOver(rows);
    const inputs = {
      earlier: { ...this.state.statistics, count: weight },
      later: { ...later, count: this.#weightOf(rows) },
    };
    const statistics = this.state.statistics
      ? run<Statistics, Statistics, unknown>({ operation: "mergeMoments", inputs })
      : later;
    this.state.statistics = {
      mean: statistics.mean,
      covariance: new Matrix(statistics.covariance),
      precision: statistics.precision,
      assumedDeviations: this.state.statistics?.assumedDeviations ?? later.assumedDeviations,
    };
    this.state.count += rows;
    this.state.featureNames ??= featureNames;
    return this;
  }

  /** Weighted rows tell as much as (Σ w)² / Σ w² plain ones (Kish). */
  #forFit(): Statistics & { count: number } {
    const count = this.#weightOf(this.state.count) ** 2 / this.#weightOf(this.state.count, 2);
    if (this.state.statistics && count >= 1.5)
      return { ...this.state.statistics, count: this.halfLife ? count : this.state.count };
    const cause = this.state.count < 2 ? `has ${this.state.count}` : "has too short a halfLife";
    throw shapeError(`A covariance needs at least 2 rows, and the Moments ${cause}.`);
  }
}
