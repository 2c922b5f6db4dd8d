// Every form of `MatrixLike`, checked and seen as one thing. Nothing is copied until it is needed.
import { columnLabel, describe, LinearFactorsError } from "../errors.js";
import {
  allocate,
  isCount,
  isDataVector,
  isObject,
  isSingle,
  requireRoom,
  shapeError,
  toNumber,
  type FloatArray,
  type VectorLike,
} from "./arrays.js";
import { arrowLayout, isArrowTable, type ArrowTableLike } from "./arrow.js";
import {
  compressedLayout,
  withoutRepeats,
  type Compressed,
  type CompressedRows,
} from "./compressed.js";
import { byColumns, byRows, rowMajor, type Layout } from "./layouts.js";
import { isTensor, tensorLayout, type TensorLike } from "./tensors.js";

export { shapeError };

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
  | CompressedRows
  | ArrowTableLike
  | TensorLike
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
  /** The nonzeros, if the rows came so and the call takes them so. No place is named twice. */
  readonly sparse: Compressed | undefined;
  /** Why `packInto` failed. */
  failure: unknown;
  readonly #layout: Layout;

  private constructor(layout: Layout, featureNames: unknown, keepsSparse = false) {
    this.rows = layout.rows;
    this.cols = layout.cols;
    this.single = layout.single;
    this.sparse = keepsSparse && layout.sparse ? withoutRepeats(layout.sparse) : undefined;
    const what = layout.sparse ? "Made dense, as this call needs it, sparse data" : "Data";
    if (!this.sparse) requireRoom(this.rows, this.cols, this.single, what);
    this.featureNames = checkedNames(featureNames, this.cols);
    this.data = layout.flat;
    this.#layout = layout;
  }

  static of(like: unknown, keepsSparse?: boolean): Table {
    const layout = layoutOf(like);
    return new Table(layout, layout.featureNames, keepsSparse);
  }

  static ofColumns(columns: unknown, featureNames: unknown): Table {
    if (!Array.isArray(columns)) {
      throw shapeError(`Expected an array of columns, and got ${describe(columns)}.`);
    }
    return new Table(byColumns(columns, commonLength(columns, "Column")), featureNames);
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
    if (target.length === 0) return true;
    try {
      const convert = (value: unknown, at: number): number =>
        toNumber(value) ?? this.#refuse(value, start + at);
      this.#layout.fill(target, start / this.cols, convert);
      return true;
    } catch (error) {
      this.failure = error;
      return false;
    }
  }

  #refuse(value: unknown, position: number): never {
    const column = columnLabel(position % this.cols, this.featureNames);
    const hint = typeof value === "string" ? " Matrix.fromRecords reads numeric strings." : "";
    throw new LinearFactorsError(
      "non-finite",
      `Row ${Math.floor(position / this.cols)}, column ${column} is ${describe(value)}, ` +
        `not a number.${hint}`,
    );
  }
}

function layoutOf(like: unknown): Layout {
  if (isDataVector(like)) return arrayLayout(like);
  if (isObject(like)) {
    if (typeof like.to2DArray === "function") return layoutOf(like.to2DArray());
    if ("rowOffsets" in like) return compressedLayout(like as unknown as CompressedRows);
    if (isArrowTable(like)) return arrowLayout(like as unknown as ArrowTableLike);
    if (!isCount(like.rows) && isTensor(like)) return tensorLayout(like);
    if (isDataVector(like.data)) return flatLayout(like as unknown as FlatMatrix);
  }
  throw shapeError(
    "Expected an array of rows, { data, rows, cols }, sparse rows, an Arrow table or a tensor, and got " +
      `${describe(like)}.${adviceFor(like)}`,
  );
}

function flatLayout({ data, rows, cols, featureNames }: FlatMatrix): Layout {
  if (!isCount(rows) || !isCount(cols)) {
    throw shapeError(
      `rows and cols must be whole numbers, and are ${describe(rows)} and ${describe(cols)}.`,
    );
  }
  requireRoom(rows, cols, isSingle(data), "Data");
  if (data.length === rows * cols)
    return Object.assign(rowMajor(data, rows, cols), { featureNames });
  throw shapeError(
    `data has ${data.length} values, but ${rows} rows × ${cols} columns need ${rows * cols}.`,
  );
}

function arrayLayout(array: ArrayLike<unknown>): Layout {
  const first = array[0];
  if (array.length === 0) return byRows([], 0);
  if (isObject(first)) {
    throw shapeError("Row 0 is an object. For an array of records, use Matrix.fromRecords.");
  }
  if (!isDataVector(first)) return rowMajor(array as VectorLike, 1, array.length);
  requireRoom(array.length, first.length, isSingle(first), "Data");
  return byRows(array as VectorLike[], commonLength(array, "Row"));
}

/** The length that all the arrays must have. */
function commonLength(arrays: ArrayLike<unknown>, what: "Row" | "Column"): number {
  const length = (arrays[0] as VectorLike | undefined)?.length ?? 0;
  for (let i = 0; i < arrays.length; i++) {
    const array = arrays[i];
    if (!isDataVector(array)) throw shapeError(`${what} ${i} is ${describe(array)}, not an array.`);
    if (array.length === length) continue;
    throw shapeError(
      `${what} ${i} has ${array.length} values, but ${what.toLowerCase()} 0 has ${length}.`,
    );
  }
  return length;
}

/** For our own objects, given where a matrix belongs. */
function adviceFor(like: unknown): string {
  if (!isObject(like)) return "";
  if ("values" in like) return " Sparse rows are { rows, cols, values, indices, rowOffsets }.";
  if ("loadings" in like) return " For a model, pass its loadings.";
  return "merge" in like ? " This call needs the rows themselves, not their Moments." : "";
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
      `${describe(featureNames[column])}. Pass its featureNames to Matrix.fromRecords, or to an Arrow table's select.`,
  );
}

/** @internal Rows for something with known columns. No rows at all fit any columns. */
export function tableWithColumns(
  like: unknown,
  cols: number,
  featureNames: readonly string[] | undefined,
  owner: string,
  keepsSparse?: boolean,
): Table {
  const table = Table.of(like, keepsSparse);
  if (table.rows === 0 && table.cols === 0) return Table.of({ data: [], rows: 0, cols });
  if (table.cols !== cols && table.rows === cols) {
    const hint = "If each array is a column, pass Matrix.fromColumns(arrays).";
    throw shapeError(`The data has ${table.cols} columns, but ${owner} has ${cols}. ${hint}`);
  }
  requireColumns(table, cols, featureNames, owner);
  return table;
}

/** @internal Rows to learn from. */
export function trainingTable(like: unknown, keepsSparse?: boolean): Table {
  const table = Table.of(like, keepsSparse);
  if (table.rows < 2) {
    const hint =
      table.rows === 1 ? " A flat array is one row; for columns use Matrix.fromColumns." : "";
    throw shapeError(`The data needs at least 2 rows, and has ${table.rows}.${hint}`);
  }
  if (table.cols === 0) throw shapeError("The rows have no columns.");
  return table;
}
