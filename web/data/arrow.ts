// Apache Arrow's tables and record batches, known by their form.
import { describe, LinearFactorsError } from "../errors.js";
import { allocate, isObject, requireRoom, toNumber, type VectorLike } from "./arrays.js";
import { byColumns, type Layout } from "./layouts.js";

/** An Apache Arrow table or record batch, whose columns hold numbers or booleans. */
export interface ArrowTableLike {
  /** The number of rows. */
  readonly numRows: number;
  /** The columns' names and types. */
  readonly schema: object;
  /** One column. */
  getChildAt(index: number): unknown;
}

interface ColumnType {
  typeId: number;
  /** Of a float. */
  precision?: number;
  /** Of a decimal: its digits after the point. */
  scale?: number;
  /** Of a dictionary's entries. */
  dictionary?: ColumnType;
}

interface Column extends Iterable<unknown> {
  nullCount: number;
  /** For integers and floats the storage, with anything at all where a value is null. */
  toArray(): VectorLike;
}

/** `Type` and `Precision` in Arrow's Schema.fbs. */
const TYPE = { null: 1, int: 2, float: 3, bool: 6, decimal: 7 };
const PRECISION = { half: 0, single: 1 };

const isSingleType = ({ typeId, precision }: ColumnType): boolean =>
  typeId === TYPE.float && precision === PRECISION.single;

/** @internal */
export function isArrowTable(like: Record<string, unknown>): boolean {
  return typeof like.getChildAt === "function" && isObject(like.schema);
}

function valuesOf(column: Column, type: ColumnType, rows: number): VectorLike {
  const isPlain =
    type.typeId === TYPE.int || (type.typeId === TYPE.float && type.precision !== PRECISION.half);
  if (isPlain && column.nullCount === 0) return column.toArray();
  const { scale = 0 } = type.dictionary ?? type;
  const values = allocate(rows, 1, isSingleType(type));
  let i = 0;
  // A decimal comes as an object, which prints as its digits without the point.
  for (const value of column) values[i++] = toNumber(value) ?? Number(`${value}e${-scale}`);
  return values;
}

/** @internal */
export function arrowLayout(table: ArrowTableLike): Layout {
  const { fields } = table.schema as { fields: { name: string; type: ColumnType }[] };
  for (const { name, type } of fields) {
    if (Object.values(TYPE).includes((type.dictionary ?? type).typeId)) continue;
    throw new LinearFactorsError(
      "non-finite",
      `Column ${describe(name)} has the type ${type}, and must hold numbers or booleans. ` +
        "Pass table.select(names) with the numeric columns.",
    );
  }
  const rows = table.numRows;
  const single = fields.every(({ type }) => isSingleType(type));
  requireRoom(rows, fields.length, single, "Data");
  const columns = fields.map(({ type }, j) => valuesOf(table.getChildAt(j) as Column, type, rows));
  return { ...byColumns(columns, rows), featureNames: fields.map(({ name }) => name) };
}
