// The envelope of everything that is saved. docs/saved-format.md describes it.
import { isObject, isVector } from "../data/arrays.js";
import { describe, LinearFactorsError } from "../errors.js";
import { MIGRATIONS } from "./migrations.js";

const FORMAT = "linear-factors";
const VERSION = MIGRATIONS.length + 1;

/** A saved model or `Moments`: plain data, ready for `JSON.stringify`. */
export interface Saved {
  /** Always `"linear-factors"`. */
  format: string;
  /** The format's version. Every later release reads it. */
  version: number;
  /** The class's name. */
  type: string;
  [field: string]: unknown;
}

function plain(value: unknown): unknown {
  if (isVector(value)) return Array.from(value as ArrayLike<unknown>, plain);
  if (!isObject(value)) return value;
  const entries = Object.entries(value).filter(([, part]) => part !== undefined);
  return Object.fromEntries(entries.map(([key, part]) => [key, plain(part)]));
}

/** @internal Models and Moments own these fields too, so that their structured clones load. */
export function envelopeOf(type: string): Saved {
  return { format: FORMAT, version: VERSION, type };
}

/** @internal */
export function writeSaved(type: string, fields: object): Saved {
  return { ...envelopeOf(type), ...(plain(fields) as object) };
}

function openEnvelope(json: unknown): Saved {
  // An editor may have put a byte-order mark first, which `trim` takes off.
  const saved: unknown = typeof json === "string" ? JSON.parse(json.trim()) : json;
  if (!isObject(saved) || saved.format !== FORMAT) {
    throw new SyntaxError(`It is ${describe(saved)} without "format": "${FORMAT}".`);
  }
  const version = Number.isInteger(saved.version) ? (saved.version as number) : 0;
  if (version < 1 || version > VERSION) {
    const cure = version > VERSION ? " Update linear-factors to open it." : "";
    throw new SyntaxError(
      `Its version is ${describe(saved.version)}, and this release reads versions 1 to ${VERSION}.${cure}`,
    );
  }
  return MIGRATIONS.slice(version - 1).reduce((older, migrate) => migrate(older), saved) as Saved;
}

/** @internal Whatever is wrong with the input, the error's code is "format". */
export function readSaved<Result>(json: unknown, read: (saved: Saved) => Result): Result {
  try {
    return read(openEnvelope(json));
  } catch (cause) {
    if (!(cause instanceof LinearFactorsError) && (cause as Error).name !== "SyntaxError")
      throw cause;
    const message = `This is not a whole, valid saved model. ${(cause as Error).message}`;
    throw new LinearFactorsError("format", message, { cause });
  }
}
