// The ways that a caller's values lie in memory, each with its copy into row-major order.
import { isSingle, typedArrayName, type FloatArray, type VectorLike } from "./arrays.js";
import type { Compressed } from "./compressed.js";

/** The number for a value of another type, which is bound for position `at` of the target. */
export type Convert = (value: unknown, at: number) => number;

export interface Layout {
  rows: number;
  cols: number;
  /** Whether every value is a 32-bit float. */
  single: boolean;
  featureNames?: unknown;
  /** The values, where they are row-major in one typed array of numbers already. */
  flat?: FloatArray | undefined;
  /** The nonzeros, where only those are given. */
  sparse?: Compressed;
  /** Fills `target` with whole rows, from row `first` on. */
  fill(target: FloatArray, first: number, convert: Convert): void;
}

const allSingle = (arrays: readonly VectorLike[]): boolean =>
  arrays.length > 0 && arrays.every(isSingle);

/** Copies `count` values, from `source[from]` on, to `target[at]` on. */
function copyRun(
  source: VectorLike,
  from: number,
  count: number,
  target: FloatArray,
  at: number,
  convert: Convert,
): void {
  for (let j = 0; j < count; j++) {
    const value = source[from + j];
    target[at + j] = typeof value === "number" ? value : convert(value, at + j);
  }
}

/** One array for each row. */
export function byRows(arrays: readonly VectorLike[], cols: number): Layout {
  const fill: Layout["fill"] = (target, first, convert) => {
    for (let at = 0, i = first; at < target.length; at += cols, i++) {
      const row = arrays[i];
      if (!Array.isArray(row) && typedArrayName(row)) target.set(row as FloatArray, at);
      else copyRun(row, 0, cols, target, at, convert);
    }
  };
  return { rows: arrays.length, cols, single: allSingle(arrays), fill };
}

/** Rows filled at a time, so that they stay in the cache. */
const STRIP = 1024;

/** One array for each column. */
export function byColumns(arrays: readonly VectorLike[], rows: number): Layout {
  const cols = arrays.length;
  const fill: Layout["fill"] = (target, first, convert) => {
    for (let start = 0; start < target.length; start += STRIP * cols) {
      const end = Math.min(target.length, start + STRIP * cols);
      for (let j = 0; j < cols; j++) {
        const column = arrays[j];
        for (let at = start + j, i = first + start / cols; at < end; at += cols, i++) {
          const value = column[i];
          target[at] = typeof value === "number" ? value : convert(value, at);
        }
      }
    }
  };
  return { rows, cols, single: allSingle(arrays), fill };
}

/** One array, one row after another from `offset` on. */
export function rowMajor(data: VectorLike, rows: number, cols: number, offset = 0): Layout {
  const isTyped = !Array.isArray(data) && typedArrayName(data);
  const flat = isTyped ? (data as FloatArray).subarray(offset, offset + rows * cols) : undefined;
  const fill: Layout["fill"] = (target, first, convert) => {
    if (flat) target.set(flat.subarray(first * cols, first * cols + target.length));
    else copyRun(data, offset + first * cols, target.length, target, 0, convert);
  };
  return { rows, cols, single: isSingle(data), flat, fill };
}

/** One array, with entry (i, j) at offset + i · down + j · across. */
export function strided(
  data: VectorLike,
  [rows, cols]: readonly number[],
  [down, across]: readonly number[],
  offset: number,
): Layout {
  if (down === cols && across === 1) return rowMajor(data, rows, cols, offset);
  const fill: Layout["fill"] = (target, first, convert) => {
    for (let at = 0, start = offset + first * down; at < target.length; start += down) {
      for (let j = 0; j < cols; j++, at++) {
        const value = data[start + j * across];
        target[at] = typeof value === "number" ? value : convert(value, at);
      }
    }
  };
  return { rows, cols, single: isSingle(data), fill };
}
