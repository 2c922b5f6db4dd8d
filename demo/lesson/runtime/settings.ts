import type { Point } from "../../kit/pen.ts";
import type { Range } from "../parts/numbers.ts";

/** How one setting is written in a URL. `parse` gives `undefined` for a text that will not do. */
export interface Codec<Value> {
  expected: string;
  parse(text: string): Value | undefined;
  format(value: Value): string;
}

/** An address holds a number exactly. So controls round their values, to keep it short. */
export function rounded(value: number): number {
  return Number(value.toPrecision(4)) || 0;
}

export function numberIn([min, max]: Range, { whole = false } = {}): Codec<number> {
  return {
    expected: `a ${whole ? "whole " : ""}number from ${min} to ${max}`,
    parse(text) {
      const value = text.trim() ? Number(text) : NaN;
      const isAllowed = value >= min && value <= max && (!whole || Number.isInteger(value));
      return isAllowed ? value : undefined;
    },
    format: String,
  };
}

export function oneOf<Value extends string>(values: Value[]): Codec<Value> {
  return {
    expected: `one of ${values.join(", ")}`,
    parse: (text) => values.find((value) => value === text.toLowerCase()),
    format: String,
  };
}

export const FLAG: Codec<boolean> = {
  expected: "0 or 1",
  parse: (text) => (text === "0" || text === "1" ? text === "1" : undefined),
  format: (value) => (value ? "1" : "0"),
};

export function pointIn(xRange: Range, yRange: Range): Codec<Point> {
  const [across, up] = [numberIn(xRange), numberIn(yRange)];
  return {
    expected: `${across.expected}, a comma, and ${up.expected}`,
    parse(text) {
      const [first, second = "", ...rest] = text.split(",");
      const [x, y] = [across.parse(first), up.parse(second)];
      return x === undefined || y === undefined || rest.length > 0 ? undefined : [x, y];
    },
    format: ([x, y]) => `${across.format(x)},${up.format(y)}`,
  };
}

/** A figure's state, read from a URL's query and written back as one. */
export class Settings {
  /** Called after the visitor changes something. */
  readonly listeners = new Set<() => void>();

  /** Something of the reader's own that is in use, and that no address can hold: "your voice". */
  leftOut?: string;
  /** What the figure's iframe must be allowed. */
  readonly permissions = ["clipboard-write"];

  private readonly given: URLSearchParams;
  private readonly refused: string[] = [];
  private readonly writers = new Map<string, () => string | undefined>();

  constructor(query: string) {
    this.given = new URLSearchParams(query);
  }

  /** Registers a setting whose present value `current` gives, and returns the one to start from. */
  add<Value>(key: string, codec: Codec<Value>, initial: Value, current: () => Value): Value {
    this.writers.set(key, () => {
      const text = codec.format(current());
      return text === codec.format(initial) ? undefined : text;
    });
    const text = this.given.get(key);
    if (text === null) return initial;
    const value = codec.parse(text);
    if (value === undefined) {
      this.refused.push(`The address has ${key}=${text}, but ${key} must be ${codec.expected}.`);
    }
    return value ?? initial;
  }

  /** What was wrong with the query. Unknown keys are no fault: course software adds its own. */
  problems(): string[] {
    return this.refused.map((problem) => `${problem} The default is shown instead.`);
  }

  /** The settings that differ from their defaults, as "?a=1&b=2", or "". */
  query(): string {
    const pairs = [...this.writers].flatMap(([key, write]) => {
      const text = write();
      return text === undefined ? [] : [`${key}=${text}`];
    });
    return pairs.length > 0 ? `?${pairs.join("&")}` : "";
  }
}
