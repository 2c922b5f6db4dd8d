import { describe } from "../errors.js";
import { allocate, isCount, isFloatArray, type FloatArray, type VectorLike } from "./arrays.js";
import { readRecords, writeRecords } from "./records.js";
import { checkedNames, shapeError, Table, type FlatMatrix, type RowsLike } from "./table.js";

/** Names for a matrix's columns. */
export interface MatrixOptions {
  /** One per column. They travel to the model, its messages and its JSON. */
  featureNames?: readonly string[] | undefined;
}

function requireIndex(index: number, count: number, what: string): void {
  if (isCount(index) && index < count) return;
  throw shapeError(`There is no ${what} ${describe(index)} in a matrix of ${count} ${what}s.`);
}

/** A dense, row-major matrix in ordinary JavaScript memory. It needs no `init()`. */
export class Matrix {
  /** The number of rows. */
  readonly rows: number;
  /** The number of columns. */
  readonly cols: number;
  /** The values, one row after another. */
  readonly data: FloatArray<ArrayBuffer>;
  /** The columns' names, if they have any. */
  declare readonly featureNames?: readonly string[];

  /** Wraps a Float32Array or a Float64Array without copying it. `Matrix.from` takes any form. */
  constructor(parts: FlatMatrix & { data: FloatArray }) {
    const { data, rows, cols, featureNames } = parts ?? {};
    if (!isFloatArray(data) || !isCount(rows) || !isCount(cols) || data.length !== rows * cols) {
      throw shapeError(
        "new Matrix takes { data, rows, cols } with rows × cols floats in a typed array. " +
          "For anything else, use Matrix.from.",
      );
    }
    this.rows = rows;
    this.cols = cols;
    this.data = data as FloatArray<ArrayBuffer>;
    if (featureNames) this.featureNames = checkedNames(featureNames, cols);
    Object.freeze(this);
  }

  /** A copy of any matrix-like value. A flat vector becomes one row. */
  static from(like: RowsLike, options?: MatrixOptions): Matrix {
    const table = Table.of(like);
    const featureNames = options?.featureNames ?? table.featureNames;
    return new Matrix({ data: table.pack(), rows: table.rows, cols: table.cols, featureNames });
  }

  /** A matrix with one column for each array, such as the channels of a recording. */
  static fromColumns(channels: readonly VectorLike[], options?: MatrixOptions): Matrix {
    const table = Table.ofColumns(channels, options?.featureNames);
    const { rows, cols, featureNames } = table;
    return new Matrix({ data: table.pack(), rows, cols, featureNames });
  }

  /**
   * A matrix with one row for each object, and the keys (all of them by default) as its
   * `featureNames`. It reads numeric strings too, and takes `""` and `"NA"` as missing.
   */
  static fromRecords(objects: readonly object[], keys?: readonly string[]): Matrix {
    return new Matrix(readRecords(objects, keys) as Matrix);
  }

  /** The entry in row `i` and column `j`. */
  get(i: number, j: number): number {
    requireIndex(i, this.rows, "row");
    requireIndex(j, this.cols, "column");
    return this.data[i * this.cols + j];
  }

  /** A copy of row `i`. */
  row(i: number): FloatArray<ArrayBuffer> {
    requireIndex(i, this.rows, "row");
    return this.data.slice(i * this.cols, (i + 1) * this.cols);
  }

  /** A copy of column `j`. */
  column(j: number): FloatArray<ArrayBuffer> {
    requireIndex(j, this.cols, "column");
    const values = allocate(this.rows, 1, this.data.BYTES_PER_ELEMENT === 4);
    for (let i = 0; i < this.rows; i++) values[i] = this.data[i * this.cols + j];
    return values;
  }

  /** Copies of the rows, one after another. */
  *[Symbol.iterator](): IterableIterator<FloatArray<ArrayBuffer>> {
    for (let i = 0; i < this.rows; i++) yield this.row(i);
  }

  /** The rows as plain arrays. */
  toArray(): number[][] {
    const { data, cols } = this;
    return Array.from({ length: this.rows }, (_, i) => {
      const row = new Array<number>(cols);
      for (let j = 0; j < cols; j++) row[j] = data[i * cols + j];
      return row;
    });
  }

  /** One object for each row. Its keys are by default the `featureNames`, or else 0, 1, 2 and so on. */
  toRecords(keys: readonly string[] | undefined = this.featureNames): Record<string, number>[] {
    return writeRecords(this, keys);
  }

  /** A form that survives `JSON.stringify`, and that `Matrix.from` reads. */
  toJSON(): FlatMatrix {
    return { ...this, data: Array.from(this.data) };
  }
}
