import {
  allocate,
  isCount,
  isFloatArray,
  isSingle,
  isVector,
  typedArrayName,
  type FloatArray,
} from "./arrays.js";
import { Matrix } from "./matrix.js";
import { shapeError } from "./table.js";

/** A matrix in compressed sparse rows. */
export interface CompressedRows {
  /** The number of rows. */
  readonly rows: number;
  /** The number of columns. */
  readonly cols: number;
  /** The nonzero entries, row after row. */
  readonly values: ArrayLike<number>;
  /** The column of each entry. */
  readonly indices: ArrayLike<number>;
  /** `rows + 1` positions: row `i` has the entries from `rowOffsets[i]` up to `rowOffsets[i + 1]`. */
  readonly rowOffsets: ArrayLike<number>;
}

/** @internal Refuses arrays that do not form compressed rows. */
export function requireCompressedRows(parts: CompressedRows): void {
  const { rows, cols, values, indices, rowOffsets } = parts as SparseMatrix;
  const isSound =
    isCount(rows) &&
    isCount(cols) &&
    [values, indices, rowOffsets].every(isVector) &&
    indices.length === values.length &&
    rowOffsets.length === rows + 1 &&
    rowOffsets[0] === 0 &&
    rowOffsets[rows] === values.length &&
    rowOffsets.every((offset, i) => i === 0 || offset >= rowOffsets[i - 1]) &&
    indices.every((index, at) => index >= 0 && index < cols && Number.isFinite(values[at]));
  if (isSound) return;
  throw shapeError(
    "A SparseMatrix needs finite values, as many indices below cols, and rows + 1 rowOffsets " +
      "that rise from 0 to the number of values.",
  );
}

const asIntegers = (array: ArrayLike<number>): Int32Array<ArrayBuffer> =>
  typedArrayName(array) === "Int32Array"
    ? (array as Int32Array<ArrayBuffer>)
    : Int32Array.from(array);

/** Sparse codes. Within a row the indices rise. */
export class SparseMatrix implements CompressedRows {
  readonly rows: number;
  readonly cols: number;
  readonly values: FloatArray<ArrayBuffer>;
  readonly indices: Int32Array<ArrayBuffer>;
  readonly rowOffsets: Int32Array<ArrayBuffer>;

  /** Wraps typed arrays without copying them. */
  constructor(parts: CompressedRows) {
    const { rows, cols, values, indices, rowOffsets } = parts ?? {};
    if (![values, indices, rowOffsets].every(isVector)) requireCompressedRows({ ...parts });
    this.rows = rows;
    this.cols = cols;
    this.values = isFloatArray(values)
      ? (values as FloatArray<ArrayBuffer>)
      : Float64Array.from(values);
    this.indices = asIntegers(indices);
    this.rowOffsets = asIntegers(rowOffsets);
    Object.freeze(this);
  }

  /** The same values with their zeros. */
  toDense(): Matrix {
    requireCompressedRows(this);
    const { rows, cols, values, indices, rowOffsets } = this;
    const data = allocate(rows, cols, isSingle(values));
    for (let i = 0; i < rows; i++) {
      for (let at = rowOffsets[i]; at < rowOffsets[i + 1]; at++) {
        data[i * cols + indices[at]] += values[at];
      }
    }
    return new Matrix({ data, rows, cols });
  }

  /** A form that survives `JSON.stringify`, and that `inverseTransform` and the constructor take. */
  toJSON(): CompressedRows {
    const [values, indices, rowOffsets] = [this.values, this.indices, this.rowOffsets].map(
      (array) => Array.from(array),
    );
    return { ...this, values, indices, rowOffsets };
  }

  /** The rows, with their zeros, as plain arrays. */
  toArray(): number[][] {
    return this.toDense().toArray();
  }
}
