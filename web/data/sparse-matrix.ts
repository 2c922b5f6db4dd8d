import { allocate, type FloatArray, type VectorLike } from "./arrays.js";
import {
  checkedRows,
  groupedBy,
  positions,
  storedValues,
  transposed,
  withoutRepeats,
  type Compressed,
  type CompressedRows,
} from "./compressed.js";
import { Matrix, type MatrixOptions } from "./matrix.js";
import { checkedNames, shapeError, Table, type RowsLike } from "./table.js";

export type { CompressedRows };

/** The nonzero entries of a matrix in any order, each with its place (COO). */
export interface Triplets extends Pick<CompressedRows, "rows" | "cols" | "featureNames"> {
  /** The row of each entry. */
  readonly i: ArrayLike<number | bigint>;
  /** The column of each entry. */
  readonly j: ArrayLike<number | bigint>;
  /** The entries. Those that share a place are added up. */
  readonly values: VectorLike;
}

/** A matrix in compressed sparse columns (CSC), as R's `dgCMatrix` and MATLAB keep it. */
export interface CompressedColumns extends Pick<CompressedRows, "rows" | "cols" | "featureNames"> {
  /** The nonzero entries, column after column. */
  readonly values: VectorLike;
  /** The row of each entry. */
  readonly indices: ArrayLike<number | bigint>;
  /** `cols + 1` positions: where each column's entries begin, and the last one's end. */
  readonly colOffsets: ArrayLike<number | bigint>;
}

/** @internal Refuses what is not compressed rows of finite values. */
export function requireCompressedRows(parts: CompressedRows): void {
  const at = checkedRows(parts).values.findIndex((value) => !Number.isFinite(value));
  if (at >= 0) throw shapeError(`values[${at}] is ${parts.values[at]}, and must be finite.`);
}

/** Reads a row at a time, so that they are never all copied. */
function nonzerosOf(table: Table): Compressed {
  const { rows, cols, single } = table;
  const row = allocate(1, cols, single);
  const rowOffsets = new Int32Array(rows + 1);
  const forEachNonzero = (use: (at: number, j: number) => void): void => {
    for (let i = 0, at = 0; i < rows; rowOffsets[++i] = at) {
      if (!table.packInto(row, i * cols)) throw table.failure;
      for (let j = 0; j < cols; j++) if (row[j] !== 0) use(at++, j);
    }
  };
  forEachNonzero(() => {});
  const values = allocate(rowOffsets[rows], 1, single);
  const indices = new Int32Array(values.length);
  forEachNonzero((at, j) => {
    values[at] = row[j];
    indices[at] = j;
  });
  return { rows, cols, values, indices, rowOffsets };
}

function fromColumns(
  columns: Compressed,
  featureNames: CompressedRows["featureNames"],
): SparseMatrix {
  return new SparseMatrix({ ...withoutRepeats(transposed(columns)), featureNames });
}

/**
 * A matrix that keeps only its nonzero entries, in compressed rows. In one that the library made,
 * the indices rise within each row. It needs no `init()`.
 */
export class SparseMatrix implements CompressedRows {
  declare readonly rows: number;
  declare readonly cols: number;
  declare readonly values: FloatArray<ArrayBuffer>;
  declare readonly indices: Int32Array<ArrayBuffer>;
  declare readonly rowOffsets: Int32Array<ArrayBuffer>;
  declare readonly featureNames?: readonly string[];

  /** Wraps typed arrays without copying them. */
  constructor(parts: CompressedRows) {
    Object.assign(this, checkedRows({ ...parts }));
    const featureNames = checkedNames(parts.featureNames, this.cols);
    Object.freeze(Object.assign(this, featureNames && { featureNames }));
  }

  /** A copy of any matrix-like value, dense or sparse. */
  static from(like: RowsLike, options?: MatrixOptions): SparseMatrix {
    const table = Table.of(like, true);
    const featureNames = options?.featureNames ?? table.featureNames;
    if (table.sparse) return fromColumns(transposed(table.sparse), featureNames);
    return new SparseMatrix({ ...nonzerosOf(table), featureNames });
  }

  /** From entries with their rows and columns, which count from 0. */
  static fromTriplets(triplets: Triplets): SparseMatrix {
    const { rows, cols, i, j, featureNames } = { ...triplets };
    const values = storedValues({ ...triplets });
    const indices = positions(i, "i", values.length, rows);
    const homes = positions(j, "j", values.length, cols);
    return fromColumns(groupedBy(homes, { rows: cols, cols: rows, values, indices }), featureNames);
  }

  /** From compressed columns. */
  static fromColumnCompressed(columns: CompressedColumns): SparseMatrix {
    const { rows, cols, colOffsets, featureNames } = { ...columns };
    const values = storedValues({ ...columns });
    const parts = { ...columns, rows: cols, cols: rows, values, rowOffsets: colOffsets };
    return fromColumns(checkedRows(parts, "colOffsets"), featureNames);
  }

  /** The same values with their zeros. */
  toDense(): Matrix {
    return Matrix.from(this);
  }

  /** A form that survives `JSON.stringify`, and that every call and the constructor take. */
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
