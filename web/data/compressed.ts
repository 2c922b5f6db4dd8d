// Compressed sparse rows: checking them, turning them over, and seeing them as dense rows.
import { describe, LinearFactorsError } from "../errors.js";
import {
  allocate,
  isCount,
  isDataVector,
  isFloatArray,
  isSingle,
  requireRoom,
  shapeError,
  toNumber,
  typedArrayName,
  type FloatArray,
  type VectorLike,
} from "./arrays.js";
import type { Layout } from "./layouts.js";

/** A matrix in compressed sparse rows (CSR), as SciPy's `data`, `indices` and `indptr` give it. */
export interface CompressedRows {
  /** The number of rows. */
  readonly rows: number;
  /** The number of columns. */
  readonly cols: number;
  /** The nonzero entries, row after row. */
  readonly values: VectorLike;
  /** The column of each entry, in any order. Entries of one row and column are added up. */
  readonly indices: ArrayLike<number | bigint>;
  /** `rows + 1` positions: row `i` has the entries from `rowOffsets[i]` up to `rowOffsets[i + 1]`. */
  readonly rowOffsets: ArrayLike<number | bigint>;
  /** A name for each column. */
  readonly featureNames?: readonly string[] | undefined;
}

type Integers = Int32Array<ArrayBuffer>;

/** Sound compressed rows, in the arrays that C++ reads. */
export interface Compressed {
  rows: number;
  cols: number;
  values: FloatArray<ArrayBuffer>;
  indices: Integers;
  rowOffsets: Integers;
}

const MOST_NONZEROS = 2 ** 27;

function requireArray(array: unknown, name: string, length?: number): asserts array is VectorLike {
  if (isDataVector(array) && array.length === (length ?? array.length)) return;
  const found = isDataVector(array) ? `has ${array.length} entries` : `is ${describe(array)}`;
  throw shapeError(`${name} ${found}, and must be an array of ${length ?? "some"} numbers.`);
}

/** @internal Whole numbers below `bound`. They are copied only if they are of another type. */
export function positions(array: unknown, name: string, length: number, bound: number): Integers {
  requireArray(array, name, length);
  const isReady = typedArrayName(array) === "Int32Array";
  const result = isReady ? (array as Integers) : new Int32Array(length);
  for (let at = 0; !isReady && at < length; at++) {
    const value = toNumber(array[at]) ?? -1;
    result[at] = value === (value | 0) ? value : -1;
  }
  for (let at = 0; at < length; at++) {
    if (result[at] >= 0 && result[at] < bound) continue;
    throw shapeError(
      `${name}[${at}] is ${describe(array[at])}, and must be a whole number from 0 to ${bound - 1}.`,
    );
  }
  return result;
}

/** @internal Checks the shape too. */
export function storedValues(
  parts: Pick<CompressedRows, "rows" | "cols" | "values">,
): Compressed["values"] {
  const { rows, cols, values } = parts;
  if (!isCount(rows) || !isCount(cols)) {
    throw shapeError(
      `rows and cols must be whole numbers, and are ${describe(rows)} and ${describe(cols)}.`,
    );
  }
  requireArray(values, "values");
  if (values.length > MOST_NONZEROS) {
    const message = `There are ${values.length} nonzeros, and the limit is ${MOST_NONZEROS}.`;
    throw new LinearFactorsError("too-large", message);
  }
  requireRoom(rows, 1, false, "A column");
  requireRoom(1, cols, false, "A row");
  if (isFloatArray(values)) return values as Compressed["values"];
  if (typedArrayName(values)) return new Float64Array(values as ArrayLike<number>);
  return new Float64Array(values.length).map((_, at) => {
    const value = toNumber(values[at]);
    if (value !== undefined) return value;
    const message = `values[${at}] is ${describe(values[at])}, not a number.`;
    throw new LinearFactorsError("non-finite", message);
  });
}

/** @internal Refuses arrays that do not form compressed rows. `name` is that of the offsets. */
export function checkedRows(parts: CompressedRows, name = "rowOffsets"): Compressed {
  const { rows, cols } = parts;
  const values = storedValues(parts);
  const count = values.length;
  const rowOffsets = positions(parts.rowOffsets, name, rows + 1, count + 1);
  const fault = rowOffsets.findIndex(
    (offset, i) => (i ? offset < rowOffsets[i - 1] : offset > 0) || (i === rows && offset < count),
  );
  if (fault >= 0) {
    throw shapeError(
      `${name}[${fault}] is ${rowOffsets[fault]}, but ${name} must rise from 0 to ${count}, the number of values.`,
    );
  }
  const indices = positions(parts.indices, "indices", count, cols);
  return { rows, cols, values, indices, rowOffsets };
}

/** @internal Sorts entries into the rows that `homes` names, and keeps their order within each. */
export function groupedBy(homes: Integers, entries: Omit<Compressed, "rowOffsets">): Compressed {
  const { rows, cols } = entries;
  const rowOffsets = new Int32Array(rows + 1);
  for (let at = 0; at < homes.length; at++) rowOffsets[homes[at] + 1]++;
  for (let i = 0; i < rows; i++) rowOffsets[i + 1] += rowOffsets[i];
  const next = rowOffsets.slice();
  const values = allocate(homes.length, 1, isSingle(entries.values));
  const indices = new Int32Array(homes.length);
  for (let at = 0; at < homes.length; at++) {
    const to = next[homes[at]]++;
    values[to] = entries.values[at];
    indices[to] = entries.indices[at];
  }
  return { rows, cols, values, indices, rowOffsets };
}

/** @internal Its indices never fall within a row. */
export function transposed({ rows, cols, values, indices, rowOffsets }: Compressed): Compressed {
  const owners = new Int32Array(values.length);
  for (let i = 0; i < rows; i++) owners.fill(i, rowOffsets[i], rowOffsets[i + 1]);
  return groupedBy(indices, { rows: cols, cols: rows, values, indices: owners });
}

function hasRepeats({ rows, cols, indices, rowOffsets }: Compressed): boolean {
  const latestRows = new Int32Array(cols);
  for (let i = 1, at = 0; i <= rows; i++) {
    for (const end = rowOffsets[i]; at < end; at++) {
      if (latestRows[indices[at]] === i) return true;
      latestRows[indices[at]] = i;
    }
  }
  return false;
}

/** @internal Adds up the entries that share a place, in a copy if there are any. */
export function withoutRepeats(given: Compressed): Compressed {
  if (!hasRepeats(given)) return given;
  const values = given.values.slice();
  const indices = given.indices.slice();
  const rowOffsets = given.rowOffsets.slice();
  const places = new Int32Array(given.cols).fill(-1);
  let count = 0;
  for (let i = 0, at = 0; i < given.rows; rowOffsets[++i] = count) {
    for (; at < given.rowOffsets[i + 1]; at++) {
      const j = indices[at];
      if (places[j] >= rowOffsets[i]) {
        values[places[j]] += values[at];
      } else {
        places[j] = count;
        indices[count] = j;
        values[count++] = values[at];
      }
    }
  }
  return {
    ...given,
    values: values.subarray(0, count),
    indices: indices.subarray(0, count),
    rowOffsets,
  };
}

/** @internal */
export function compressedLayout(parts: CompressedRows): Layout {
  const sparse = checkedRows(parts);
  const { rows, cols, values, indices, rowOffsets } = sparse;
  const fill: Layout["fill"] = (target, first) => {
    target.fill(0);
    for (let start = 0, i = first; start < target.length; start += cols, i++) {
      for (let at = rowOffsets[i]; at < rowOffsets[i + 1]; at++) {
        target[start + indices[at]] += values[at];
      }
    }
  };
  return { rows, cols, single: isSingle(values), featureNames: parts.featureNames, sparse, fill };
}
