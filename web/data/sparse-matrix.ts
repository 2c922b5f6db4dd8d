import { allocate, isCount, isSingle, typedArrayName, type FloatArray } from "./arrays.js";
import { Matrix } from "./matrix.js";
import { shapeError } from "./table.js";

/** A matrix in compressed sparse rows. */
export interface CompressedRows {
  /** The number of rows. */
  readonly rows: number;
  /** The number of columns. */
  readonly cols: number;
  /** The nonzero entries, row after row. */
  readonly values: FloatArray;
  /** The column of each entry. */
  readonly indices: Int32Array;
  /** `rows + 1` positions: row `i` has the entries from `rowOffsets[i]` up to `rowOffsets[i + 1]`. */
  readonly rowOffsets: Int32Array;
}

/** @internal Refuses arrays that do not form compressed rows. */
export function requireCompressedRows(parts: CompressedRows): void {
  const { rows, cols, values, indices, rowOffsets } = parts;
  const isSound =
    isCount(rows) &&
    isCount(cols) &&
    [values, indices, rowOffsets].every(typedArrayName) &&
    indices.length === values.length &&
    rowOffsets.length === rows + 1 &&
    rowOffsets[0] === 0 &&
    rowOffsets[rows] === values.length &&
    rowOffsets.every((offset, i) => i === 0 || offset >= rowOffsets[i - 1]) &&
    indices.every((index) => index >= 0 && index < cols);
  if (isSound) return;
  throw shapeError(
    "A SparseMatrix needs typed arrays: values, as many indices below cols, and rows + 1 " +
      "rowOffsets that rise from 0 to the number of values.",
  );
}

/** Sparse codes. Within a row the indices rise. */
export class SparseMatrix implements CompressedRows {
  readonly rows: number;
  readonly cols: number;
  readonly values: FloatArray;
  readonly indices: Int32Array;
  readonly rowOffsets: Int32Array;

  /** Wraps the arrays without copying them. */
  constructor({ rows, cols, values, indices, rowOffsets }: CompressedRows) {
    this.rows = rows;
    this.cols = cols;
    this.values = values;
    this.indices = indices;
    this.rowOffsets = rowOffsets;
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

  /** The rows, with their zeros, as plain arrays. */
  toArray(): number[][] {
    return this.toDense().toArray();
  }
}
