// What counts as an array of numbers, and how large one may be.
import { LinearFactorsError, typeName } from "../errors.js";

/** The storage of a matrix. */
export type FloatArray<Buffer extends ArrayBufferLike = ArrayBufferLike> =
  Float32Array<Buffer> | Float64Array<Buffer>;

/** Numbers, BigInts or booleans in an array or a typed array. `NaN`, `null` and `undefined` mean missing. */
export type VectorLike = ArrayLike<number | bigint | boolean | null | undefined>;

/** The most bytes that one matrix may hold, going in or coming out. */
const MOST_BYTES = 2 ** 30;

export function shapeError(message: string): LinearFactorsError {
  return new LinearFactorsError("shape", message);
}

/** @internal The type's name for a typed array of numbers, in any frame or sandbox; otherwise undefined. */
export function typedArrayName(value: unknown): string | undefined {
  if (!ArrayBuffer.isView(value)) return undefined;
  const name = (value as Float64Array)[Symbol.toStringTag];
  return name.startsWith("Big") || (name as string) === "DataView" ? undefined : name;
}

/** @internal */
export function isVector(value: unknown): value is ArrayLike<number | null | undefined> {
  return Array.isArray(value) || typedArrayName(value) !== undefined;
}

/** @internal As `isVector`, and typed arrays of BigInts too. */
export function isDataVector(value: unknown): value is VectorLike {
  return isVector(value) || (ArrayBuffer.isView(value) && typeName(value).startsWith("Big"));
}

/** @internal An entry of the data as a number: NaN if it is missing, undefined if it is no number. */
export function toNumber(value: unknown): number | undefined {
  if (typeof value === "number") return value;
  if (value === null || value === undefined) return NaN;
  return typeof value === "boolean" || typeof value === "bigint" ? Number(value) : undefined;
}

/** @internal */
export function isSingle(value: unknown): value is Float32Array {
  return typedArrayName(value) === "Float32Array";
}

/** @internal */
export function isFloatArray(value: unknown): value is FloatArray {
  return isSingle(value) || typedArrayName(value) === "Float64Array";
}

/** @internal */
export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !isDataVector(value);
}

/** @internal */
export function isCount(value: unknown): value is number {
  return Number.isSafeInteger(value) && (value as number) >= 0;
}

/** @internal Refuses a matrix past the limit before any memory is spent on it. */
export function requireRoom(rows: number, cols: number, single: boolean, what: string): void {
  const bytes = Math.max(rows, 1) * Math.max(cols, 1) * (single ? 4 : 8);
  if (bytes <= MOST_BYTES) return;
  throw new LinearFactorsError(
    "too-large",
    `${what} of ${rows} × ${cols} takes ${(bytes / 2 ** 30).toFixed(2)} GiB, and the limit is ` +
      "1 GiB. Work in batches of rows: PCA, PPCA and FactorAnalysis fit any number from Moments.",
  );
}

/** @internal */
export function allocate(rows: number, cols: number, single: boolean): FloatArray<ArrayBuffer> {
  requireRoom(rows, cols, single, "A matrix");
  return single ? new Float32Array(rows * cols) : new Float64Array(rows * cols);
}
