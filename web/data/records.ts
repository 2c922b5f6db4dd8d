// Arrays of objects, as CSV parsers and databases give them.
import { columnLabel, describe, LinearFactorsError } from "../errors.js";
import { allocate, isObject, toNumber } from "./arrays.js";
import { checkedNames, shapeError, type FlatMatrix } from "./table.js";

const DECIMAL = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;
const MISSING = new Set(["", "NA", "NaN"]);

/** The number in a cell, or undefined if it holds something else. */
function readCell(cell: unknown): number | undefined {
  if (typeof cell !== "string") return toNumber(cell);
  const text = cell.trim();
  if (DECIMAL.test(text)) return Number(text);
  return MISSING.has(text) ? NaN : undefined;
}

function allKeys(records: readonly object[]): string[] {
  const keys = new Set<string>();
  for (const record of records) for (const key of Object.keys(record)) keys.add(key);
  return [...keys];
}

/** @internal */
export function readRecords(
  records: readonly object[],
  keys: readonly string[] | undefined,
): FlatMatrix {
  if (!Array.isArray(records)) {
    throw shapeError(`Expected an array of objects, and got ${describe(records)}.`);
  }
  const odd = records.findIndex((record) => !isObject(record));
  if (odd >= 0) throw shapeError(`Row ${odd} is ${describe(records[odd])}, not an object.`);
  const names = checkedNames(keys, keys?.length ?? 0) ?? allKeys(records);
  const absent = names.find((name) => !records.some((record) => name in record));
  if (absent !== undefined && records.length > 0) {
    const known = Object.keys(records[0]).slice(0, 20).map(describe).join(", ");
    throw shapeError(`No record has the key ${describe(absent)}. Row 0 has ${known}.`);
  }

  const data = allocate(records.length, names.length, false);
  records.forEach((record: Record<string, unknown>, i) => {
    names.forEach((name, j) => {
      const value = readCell(record[name]);
      if (value === undefined) {
        throw new LinearFactorsError(
          "non-finite",
          `Row ${i}, column ${columnLabel(j, names)} is ${describe(record[name])}, not a number. ` +
            "Mend the cell, or pass the keys of the numeric columns.",
        );
      }
      data[i * names.length + j] = value;
    });
  });
  return { data, rows: records.length, cols: names.length, featureNames: names };
}

/** @internal */
export function writeRecords(
  { data, rows, cols }: FlatMatrix & { data: ArrayLike<number> },
  keys: readonly string[] | undefined,
): Record<string, number>[] {
  const names = checkedNames(keys, cols) ?? Array.from({ length: cols }, (_, j) => String(j));
  const seen = new Set<string>();
  const twice = names.find((name) => seen.size === seen.add(name).size);
  if (twice !== undefined) {
    throw shapeError(`Two columns are named ${describe(twice)}. Pass one key for each column.`);
  }
  // A copy of this owns every key already, so even "__proto__" is set as data.
  const blank = Object.fromEntries(names.map((name) => [name, NaN]));
  return Array.from({ length: rows }, (_, i) => {
    const record = { ...blank };
    for (let j = 0; j < cols; j++) record[names[j]] = data[i * cols + j];
    return record;
  });
}
