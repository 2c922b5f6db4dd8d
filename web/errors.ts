/** What kind of misuse a {@link LinearFactorsError} reports. */
export type ErrorCode =
  "shape" | "non-finite" | "option" | "rank" | "too-large" | "format" | "not-initialized";

/** Every error that the library throws. The message names the value, its place, and what would work. */
export class LinearFactorsError extends Error {
  /** The same in every bundle, whatever a minifier calls the class. */
  override readonly name = "LinearFactorsError";

  /** The kind of error, for programs to branch on. */
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: { cause?: unknown }) {
    super(message, options);
    this.code = code;
  }
}

/** @internal A value, briefly, for a message. */
export function describe(value: unknown): string {
  if (typeof value === "string") {
    return JSON.stringify(value.length > 40 ? `${value.slice(0, 40)}…` : value);
  }
  if (typeof value === "function") return "a function";
  if (typeof value === "bigint") return `the BigInt ${value}`;
  if (typeof value !== "object" || value === null) return String(value);
  if (Array.isArray(value)) return `an array of ${value.length}`;
  const kind = typeName(value);
  return kind === "Object" ? "an object" : `${/^[AEIO]/.test(kind) ? "an" : "a"} ${kind}`;
}

/** @internal The built-in type's name. Unlike `instanceof`, it holds across frames and test sandboxes. */
export function typeName(value: unknown): string {
  return Object.prototype.toString.call(value).slice(8, -1);
}

/** @internal A column's name in quotes, or else its index. */
export function columnLabel(column: number, featureNames?: readonly string[]): string {
  return describe(featureNames?.[column] ?? column);
}
