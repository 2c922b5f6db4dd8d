// Every form of `MatrixLike`, checked and seen as one thing. Nothing is copied until it is needed.
import { columnLabel, describe, LinearFactorsError } from "../errors.js";
import {
  allocate,
  isCount,
  isObject,
  isSingle,
  isVector,
  requireRoom,
  typedArrayName,
  type FloatArray,
  type VectorLike,
} from "./arrays.js";

/** Row-major values with their shape. */
export interface FlatMatrix {
  /** `rows × cols` values, one row after another. */
  readonly data: VectorLike;
  /** The number of samples. */
  readonly rows: number;
  /** The number of features. */
  readonly cols: number;
  /** A name for each column. */
  readonly featureNames?: readonly string[] | undefined;
}

/** Rows are samples and columns are features. The last form is an ml-matrix. */
export type MatrixLike =
  | readonly VectorLike[]
  | FlatMatrix
  | {
      /** The rows as plain arrays. */
      to2DArray(): number[][];
    };

/** What a model's methods take: a matrix, or a flat vector as one row. */
export type RowsLike = MatrixLike | VectorLike;

/** @internal */
export class Table {
  readonly rows: number;
  readonly cols: number;
  readonly single: boolean;
  readonly featureNames: readonly string[] | undefined;
  /** The values, where the caller has them in one typed array already. */
  readonly data: FloatArray | undefined;
  /** Why `packInto` failed. */
  failure: unknown;
  readonly #parts: readonly VectorLike[];

  private constructor(rows: number, cols: number, parts: readonly VectorLike[], names?: unknown) {
    this.rows = rows;
    this.cols = cols;
    this.single = parts.length > 0 && parts.every(isSingle);
    requireRoom(rows, cols, this.single, "Data");
    this.featureNames = checkedNames(names, cols);
    const isFlat = parts.length === 1 && typedArrayName(parts[0]) !== undefined;
    this.data = isFlat ? (parts[0] as FloatArray) : undefined;
    this.#parts = parts;
  }

  static of(like: unknown): Table {
    if (isVector(like)) return Table.#ofArray(like);
    if (isObject(like) && typeof like.to2DArray === "function") {
      return Table.of(like.to2DArray());
    }
    if (!isObject(like) || !isVector(like.data)) {
      throw shapeError(
        `Expected an array of rows or { data, rows, cols }, and got ${describe(like)}.${cureFor(like)}`,
      );
    }
    const { data, rows, cols } = like;
    if (!isCount(rows) || !isCount(cols)) {
      throw shapeError(
        `rows and cols must be whole numbers, and are ${describe(rows)} and ${describe(cols)}.`,
      );
    }
    const table = new Table(rows, cols, [data], like.featureNames);
    if (data.length !== rows * cols) {
      throw shapeError(
        `data has ${data.length} values, but ${rows} rows × ${cols} columns need ${rows * cols}.`,
      );
    }
    return table;
  }

  static #ofArray(array: ArrayLike<unknown>): Table {
    const first = array[0];
    if (array.length === 0) return new Table(0, 0, []);
    if (isObject(first)) {
      throw shapeError("Row 0 is an object. For an array of records, use Matrix.fromRecords.");
    }
    if (!isVector(first)) return new Table(1, array.length, [array as VectorLike]);
    requireRoom(array.length, first.length, isSingle(first), "Data");
    for (let i = 1; i < array.length; i++) {
      const row = array[i];
      if (!isVector(row)) throw shapeError(`Row ${i} is ${describe(row)}, not an array.`);
      if (row.length !== first.length) {
        throw shapeError(`Row ${i} has ${row.length} values, but row 0 has ${first.length}.`);
      }
    }
    return new Table(array.length, first.length, array as VectorLike[]);
  }

  /** A copy of the values, in `spare` if that has the right length and precision. */
  pack(spare?: FloatArray): FloatArray {
    const suits = spare?.length === this.rows * this.cols && isSingle(spare) === this.single;
    const target = suits ? spare : allocate(this.rows, this.cols, this.single);
    if (!this.packInto(target)) throw this.failure;
    return target;
  }

  /**
   * Fills `target` with whole rows, from position `start` of the values on. WebAssembly calls this
   * with its own memory, so it must not throw.
   */
  packInto(target: FloatArray, start = 0): boolean {
    try {
      const size = this.#parts[0]?.length;
      if (this.#parts.length === 1) this.#packPart(target, 0, 0, start, target.length);
      else
        for (let at = 0; at < target.length; at += size)
          this.#packPart(target, at, (start + at) / size, 0, size);
      return true;
    } catch (error) {
      this.failure = error;
      return false;
    }
  }

  #packPart(target: FloatArray, at: number, index: number, first: number, count: number): void {
    const part = this.#parts[index];
    if (!Array.isArray(part)) return target.set(part as ArrayLike<number>, at);
    for (let i = 0; i < count; i++) {
      const value: unknown = part[first + i];
      target[at + i] =
        typeof value === "number" ? value : this.#gap(value, index * count + first + i);
    }
  }

  #gap(value: unknown, position: number): number {
    if (value === null || value === undefined) return NaN;
    const column = columnLabel(position % this.cols, this.featureNames);
    const hint = typeof value === "string" ? " Matrix.fromRecords reads numeric strings." : "";
    throw new LinearFactorsError(
      "non-finite",
      `Row ${Math.floor(position / this.cols)}, column ${column} is ${describe(value)}, ` +
        `not a number.${hint}`,
    );
  }
}

/** For our own objects, given where a matrix belongs. */
function cureFor(like: unknown): string {
  if (!isObject(like)) return "";
  if ("rowOffsets" in like) return " For a SparseMatrix, pass its toDense().";
  if ("loadings" in like) return " For a model, pass its loadings.";
  return "merge" in like ? " This call needs the rows themselves, not their Moments." : "";
}

/** @internal */
export function shapeError(message: string): LinearFactorsError {
  return new LinearFactorsError("shape", message);
}

/** @internal */
export function checkedNames(names: unknown, cols: number): readonly string[] | undefined {
  if (names === undefined) return undefined;
  const fits = Array.isArray(names) && names.length === cols;
  if (!fits || Array.from(names).some((name) => typeof name !== "string")) {
    throw shapeError(`featureNames must be ${cols} strings, and is ${describe(names)}.`);
  }
  return Object.isFrozen(names) ? names : Object.freeze([...names]);
}

/** @internal Refuses columns other than those that `owner` was made for. */
export function requireColumns(
  table: Pick<Table, "cols" | "featureNames">,
  cols: number,
  featureNames: readonly string[] | undefined,
  owner: string,
): void {
  if (table.cols !== cols) {
    throw shapeError(`The data has ${table.cols} columns, but ${owner} has ${cols}.`);
  }
  const given = table.featureNames;
  if (!given || !featureNames || given === featureNames) return;
  const column = featureNames.findIndex((name, j) => name !== given[j]);
  if (column < 0) return;
  throw shapeError(
    `Column ${column} is ${describe(given[column])}, but in ${owner} it is ` +
      `${describe(featureNames[column])}. Pass its featureNames as the keys of Matrix.fromRecords.`,
  );
}

/** @internal Rows for something with known columns. No rows at all fit any columns. */
export function tableWithColumns(
  like: unknown,
  cols: number,
  featureNames: readonly string[] | undefined,
  owner: string,
): Table {
  const table = Table.of(like);
  if (table.rows === 0 && table.cols === 0) return Table.of({ data: [], rows: 0, cols });
  if (table.cols !== cols && table.rows === cols) {
    const hint = "If each array is a column, pass Matrix.fromColumns(arrays).";
    throw shapeError(`The data has ${table.cols} columns, but ${owner} has ${cols}. ${hint}`);
  }
  requireColumns(table, cols, featureNames, owner);
  return table;
}

/** @internal Rows to learn from. */
export function trainingTable(like: unknown): Table {
  const table = Table.of(like);
  if (table.rows < 2) {
    const hint =
      table.rows === 1 ? " A flat array is one row; for columns use Matrix.fromColumns." : "";
    throw shapeError(`The data needs at least 2 rows, and has ${table.rows}.${hint}`);
  }
  if (table.cols === 0) throw shapeError("The rows have no columns.");
  return table;
}
