import type { VectorLike } from "./data/arrays.js";
import { Matrix } from "./data/matrix.js";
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
import { readSaved, writeSaved, type Saved } from "./saving/format.js";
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
  /** The columns' means. Default: zeros. */
  mean?: VectorLike | undefined;
}

interface Sums {
  mean: Float64Array;
  /** With the total weight as its divisor. */
  covariance: Matrix;
  /** The machine epsilon of the coarsest batch. */
  precision: number;
}

const SUMS_FIELDS = {
  mean: field.vector("d"),
  covariance: field.symmetric("d"),
  precision: field.number(field.POSITIVE),
};
const OWN_FIELDS = {
  count: field.wholeNumber(0),
  halfLife: field.optional(field.number(field.POSITIVE)),
};

function scaled(matrix: Matrix, factor: number, featureNames?: readonly string[]): Matrix {
  return new Matrix({ ...matrix, data: matrix.data.map((value) => value * factor), featureNames });
}

/**
 * A running count, mean and covariance, in constant memory. `PCA`, `PPCA` and `FactorAnalysis` fit
 * from it as from the rows themselves.
 */
export class Moments {
  /** The `halfLife` that it was made with. */
  readonly halfLife: number | undefined;
  #count = 0;
  #sums: Sums | undefined;
  #featureNames: readonly string[] | undefined;

  constructor(options?: MomentsOptions) {
    this.halfLife = checkOptions(options, { halfLife: positive }, "new Moments").halfLife;
  }

  /** From a covariance matrix (divisor n − 1) or a correlation matrix. It needs no `init()`. */
  static fromCovariance(matrix: MatrixLike, options: CovarianceOptions): Moments {
    const rules = { nSamples: anything, mean: anything };
    const { nSamples, mean } = checkOptions(options, rules, "Moments.fromCovariance");
    requireValue(nSamples, wholeNumber(2, Number.MAX_SAFE_INTEGER), "nSamples");
    const table = Table.of(matrix);
    const given = {
      covariance: matrix,
      mean: mean ?? new Float64Array(table.cols),
      precision: Number.EPSILON,
    };
    const sums = field.readFields(given, SUMS_FIELDS) as unknown as Sums;
    const moments = new Moments();
    moments.#count = nSamples;
    moments.#sums = { ...sums, covariance: scaled(sums.covariance, (nSamples - 1) / nSamples) };
    moments.#featureNames = table.featureNames;
    return moments;
  }

  /** From the result of `toJSON`, or its string. It needs no `init()`. */
  static fromJSON(json: object | string): Moments {
    return readSaved(json, (saved) => {
      if (saved.type !== "Moments") {
        throw shapeError(`Its type is ${describe(saved.type)}, not "Moments". Use loadModel.`);
      }
      const { count, halfLife } = field.readFields(saved, OWN_FIELDS) as Record<string, number>;
      const moments = new Moments({ halfLife });
      if (count === 0) return moments;
      moments.#count = count;
      moments.#sums = field.readFields(saved, SUMS_FIELDS) as unknown as Sums;
      moments.#featureNames = field.readNames(saved, moments.#sums.mean.length);
      return moments;
    });
  }

  /** The number of rows added. */
  get count(): number {
    return this.#count;
  }

  /** The columns' means. Empty before the first row. */
  get mean(): Float64Array {
    return this.#sums?.mean.slice() ?? new Float64Array();
  }

  /** The columns' names, if a batch had any. */
  get featureNames(): readonly string[] | undefined {
    return this.#featureNames;
  }

  /** The covariance, with divisor n − 1. */
  covariance(): Matrix {
    const { covariance, count } = this.#forFit();
    return scaled(covariance, count / (count - 1), this.#featureNames);
  }

  /** Adds rows with no gaps, and returns this object. A batch that is refused changes nothing. */
  add(batch: RowsLike): this {
    const data = this.#sums
      ? tableWithColumns(batch, this.#sums.mean.length, this.#featureNames, "the Moments")
      : Table.of(batch);
    if (data.rows === 0) return this;
    if (data.cols === 0) throw shapeError("The rows have no columns.");
    const inputs = { decay: this.#decayOver(1) };
    const job = { operation: "momentsOfRows", data, inputs, featureNames: this.#featureNames };
    return this.#append(run<Sums, Sums, unknown>(job), data.rows, data.featureNames);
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
    if (!other.#sums) return this;
    if (this.#sums) {
      const columns = { cols: other.#sums.mean.length, featureNames: other.#featureNames };
      requireColumns(columns, this.#sums.mean.length, this.#featureNames, "the Moments");
    }
    return this.#append(other.#sums, other.#count, other.#featureNames);
  }

  /** A plain object that `Moments.fromJSON` reads back with no bit lost. */
  toJSON(): Saved {
    const { count, halfLife, featureNames } = this;
    return writeSaved("Moments", { count, halfLife, featureNames, ...this.#sums });
  }

  /** @internal The part of a job that names its input, which is a Moments or rows. */
  static inputOf(
    source: unknown,
  ): Pick<Job<unknown>, "data" | "inputs" | "featureNames"> & { rows: number } {
    if (!(source instanceof Moments)) {
      const data = trainingTable(source);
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

  #append(later: Sums, rows: number, featureNames: readonly string[] | undefined): this {
    const weight = this.#weightOf(this.#count) * this.#decayOver(rows);
    const inputs = {
      earlier: { ...this.#sums, count: weight },
      later: { ...later, count: this.#weightOf(rows) },
    };
    const sums = this.#sums
      ? run<Sums, Sums, unknown>({ operation: "mergeMoments", inputs })
      : later;
    this.#sums = {
      mean: sums.mean,
      covariance: new Matrix(sums.covariance),
      precision: sums.precision,
    };
    this.#count += rows;
    this.#featureNames ??= featureNames;
    return this;
  }

  /** Weighted rows tell as much as (Σ w)² / Σ w² plain ones (Kish). */
  #forFit(): Sums & { count: number } {
    const count = this.#weightOf(this.#count) ** 2 / this.#weightOf(this.#count, 2);
    if (this.#sums && count >= 1.5)
      return { ...this.#sums, count: this.halfLife ? count : this.#count };
    const cause = this.#count < 2 ? `has ${this.#count}` : "has too short a halfLife";
    throw shapeError(`A covariance needs at least 2 rows, and the Moments ${cause}.`);
  }
}
