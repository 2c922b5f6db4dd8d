// Moving and negating a model's components, by the shapes that its fields declare.
import { Matrix } from "../data/matrix.js";
import type { Fields } from "../saving/fields.js";

type Values = Record<string, unknown>;

/** For each new position, the component that goes there, and its sign. */
export interface Arrangement {
  order: ArrayLike<number>;
  signs: ArrayLike<number>;
}

/** Gives a field's value for the rearranged components. */
export type Mover = (value: never, arrangement: Arrangement, axes: readonly string[]) => unknown;

/**
 * Declares that a model's components may come in any order. Every field with a "k" in its shape
 * then moves with them. A matrix changes sign with its components, and a vector, being a variance
 * or the like, does not.
 */
export interface Freedom {
  /** Whether a component may also be negated. */
  signs: boolean | ((parameters: Values) => boolean);
  /** The fields that break the rule: `signed`, `unsigned`, or a mover of their own. */
  exceptions?: Record<string, Mover>;
}

/** Moves and negates a vector or a matrix along each of its axes that is "k". */
export function signed(
  value: Matrix | Float64Array,
  { order, signs }: Arrangement,
  axes: readonly string[],
): Matrix | Float64Array {
  if (!(value instanceof Matrix)) return value.map((_, c) => signs[c] * value[order[c]]);
  const { data, cols } = value;
  const [byRow, byColumn] = axes.map((letter) => letter === "k");
  const moved = data.map((_, at) => {
    const [i, j] = [Math.floor(at / cols), at % cols];
    const sign = (byRow ? signs[i] : 1) * (byColumn ? signs[j] : 1);
    return sign * data[(byRow ? order[i] : i) * cols + (byColumn ? order[j] : j)];
  });
  return new Matrix({ ...value, data: moved });
}

/** The same, with no change of sign. */
export const unsigned: typeof signed = (value, { order }, axes) =>
  signed(value, { order, signs: Array.from(order, () => 1) }, axes);

export function rearranged(
  parameters: Values,
  fields: Fields,
  { exceptions }: Freedom,
  arrangement: Arrangement,
): Values {
  const entries = Object.entries(parameters).map(([name, value]) => {
    const { axes = [] } = fields[name];
    const usual = axes.includes("k") ? [unsigned, signed][axes.length - 1] : undefined;
    const move = exceptions?.[name] ?? usual;
    return [name, move ? move(value as never, arrangement, axes) : value];
  });
  return Object.fromEntries(entries);
}
