// The shapes of a model's parameters. One table per model checks what `fromParameters` is given
// and what `loadModel` reads.
import { isDataVector, isObject, isVector, toNumber } from "../data/arrays.js";
import { Matrix } from "../data/matrix.js";
import { checkedNames, shapeError } from "../data/table.js";
import { describe, LinearFactorsError } from "../errors.js";
import * as rules from "../options/rules.js";

/** The sizes met so far, by their letter, each with the field that fixed it. */
export type Sizes = Map<string, { size: number; source: string }>;

/** Checks a value and gives our own copy of it. */
export interface Field {
  (value: unknown, name: string, sizes: Sizes): unknown;
  /** For a vector or a matrix, the letters of its sizes. */
  axes?: readonly string[] | undefined;
}
export type Fields = Record<string, Field>;

const withAxes = (axes: Field["axes"], read: Field): Field => Object.assign(read, { axes });

const FINITE = rules.numberWhere("a finite number", () => true);
export const POSITIVE = rules.positive;
export const NONNEGATIVE = rules.nonnegative;

function requireSize(size: number, letter: string, source: string, sizes: Sizes): void {
  if (size === 0) throw shapeError(`There are no ${source}.`);
  const known = sizes.get(letter);
  if (!known) sizes.set(letter, { size, source });
  else if (known.size !== size) {
    throw shapeError(`There are ${size} ${source}, but ${known.size} ${known.source}.`);
  }
}

function doubles(
  values: ArrayLike<unknown>,
  rule: rules.Rule,
  place: (i: number) => string,
): Float64Array {
  const copy = new Float64Array(values.length);
  for (let i = 0; i < values.length; i++) {
    const value = toNumber(values[i]);
    if (!rule.accepts(value)) {
      const code = Number.isFinite(value) ? "option" : "non-finite";
      throw new LinearFactorsError(
        code,
        `${place(i)} is ${describe(values[i])}, and must be ${rule.expected}.`,
      );
    }
    copy[i] = (value as number) + 0; // JSON has no −0.
  }
  return copy;
}

export const vector = (letter: string, rule = FINITE): Field =>
  withAxes([letter], (value, name, sizes) => {
    if (!isDataVector(value))
      throw shapeError(`${name} is ${describe(value)}, not an array of numbers.`);
    requireSize(value.length, letter, `entries in ${name}`, sizes);
    return doubles(value, rule, (i) => `${name}[${i}]`);
  });

export const matrix = (rowLetter: string, colLetter: string): Field =>
  withAxes([rowLetter, colLetter], (value, name, sizes) => {
    if (!isDataVector(value) && !isObject(value)) {
      throw shapeError(`${name} is ${describe(value)}, not a matrix.`);
    }
    const { data, rows, cols } = Matrix.from(value as unknown as Matrix);
    requireSize(rows, rowLetter, `rows in ${name}`, sizes);
    requireSize(cols, colLetter, `columns in ${name}`, sizes);
    const place = (i: number): string =>
      `Row ${Math.floor(i / cols)}, column ${i % cols} of ${name}`;
    return new Matrix({ data: doubles(data, FINITE, place), rows, cols });
  });

/** Symmetric but for rounding, with no negative entry on its diagonal. */
export const symmetric = (letter: string): Field =>
  withAxes([letter, letter], (value, name, sizes) => {
    const result = matrix(letter, letter)(value, name, sizes) as Matrix;
    const { data, cols } = result;
    for (let i = 0; i < cols; i++) {
      rules.requireValue(data[i * cols + i], NONNEGATIVE, `Entry (${i}, ${i}) of ${name}`);
      for (let j = 0; j < i; j++) {
        const [lower, upper] = [data[i * cols + j], data[j * cols + i]];
        const size = Math.sqrt(data[i * cols + i]) * Math.sqrt(data[j * cols + j]);
        if (Math.abs(lower - upper) <= 1e-6 * size) continue;
        throw shapeError(
          `${name} must be symmetric, but entry (${i}, ${j}) is ${lower} and (${j}, ${i}) is ${upper}.`,
        );
      }
    }
    return result;
  });

export const where =
  (rule: rules.Rule): Field =>
  (value, name) => {
    rules.requireValue(value, rule, name);
    return value === 0 ? 0 : value;
  };

export const number = (rule = FINITE): Field => where(rule);
export const wholeNumber = (least: number): Field =>
  where(rules.wholeNumber(least, Number.MAX_SAFE_INTEGER));
export const flag = where(rules.flag);

export const optional = (inner: Field): Field =>
  withAxes(inner.axes, (value, name, sizes) =>
    value === undefined ? undefined : inner(value, name, sizes),
  );

export const record =
  (fields: Fields): Field =>
  (value, name) => {
    rules.requireValue(value, rules.rule("an object", isObject), name);
    return readFields(value as object, fields);
  };

/** A plain array, which may be empty. */
export const list =
  (inner: Field): Field =>
  (value, name, sizes) => {
    rules.requireValue(value, rules.rule("an array", isVector), name);
    return Array.from(value as unknown[], (entry, i) => inner(entry, `${name}[${i}]`, sizes));
  };

/** Checked copies of the listed fields, less those that are absent. */
export function readFields(source: object, fields: Fields): Record<string, unknown> {
  const sizes: Sizes = new Map();
  const entries = Object.entries(fields).map(([name, read]) => [
    name,
    read((source as Record<string, unknown>)[name], name, sizes),
  ]);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}

export function readNames(source: object, cols: number): readonly string[] | undefined {
  return checkedNames((source as { featureNames?: unknown }).featureNames, cols);
}
