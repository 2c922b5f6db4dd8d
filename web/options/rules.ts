// What each option may be. A call lists its options in one table, and `checkOptions` does the rest.
// Defaults and the names of methods live in C++.
import { isCount, isObject, isVector } from "../data/arrays.js";
import { describe, LinearFactorsError } from "../errors.js";
import { nearestName } from "./nearest-name.js";

export interface Rule {
  accepts(value: unknown): boolean;
  expected: string;
}

/** A rule for every option of `Options`, and for no other. */
export type Rules<Options> = { [Name in keyof Options]-?: Rule };

const LARGEST_COUNT = 2 ** 31 - 1;

export const rule = (expected: string, accepts: (value: unknown) => boolean): Rule => ({
  expected,
  accepts,
});

export const numberWhere = (expected: string, test: (value: number) => boolean): Rule =>
  rule(expected, (value) => Number.isFinite(value) && test(value as number));

export const wholeNumber = (least: number, most = LARGEST_COUNT): Rule =>
  rule(
    most === LARGEST_COUNT
      ? `a whole number from ${least} up`
      : `a whole number from ${least} to ${most}`,
    (value) => isCount(value) && value >= least && value <= most,
  );

export const count = wholeNumber(1);
export const countOrMle = rule(
  `${count.expected}, or "mle"`,
  (value) => value === "mle" || count.accepts(value),
);
export const counts = rule(
  "an array of whole numbers from 1 up",
  (value) => isVector(value) && value.length > 0 && Array.from(value).every(count.accepts),
);
export const positive = numberWhere("a number above 0", (value) => value > 0);
export const nonnegative = numberWhere("a number from 0 up", (value) => value >= 0);
export const share = numberWhere(
  "a share above 0 and at most 1",
  (value) => value > 0 && value <= 1,
);
export const flag = rule("true or false", (value) => typeof value === "boolean");
export const name = rule("a string", (value) => typeof value === "string");
export const callback = rule("a function", (value) => typeof value === "function");
export const seed = rule("a whole number", Number.isSafeInteger);
export const signal = rule(
  "an AbortSignal",
  (value) => isObject(value) && typeof value.throwIfAborted === "function",
);
/** For a value that is checked where its shape is known. */
export const anything = rule("anything", () => true);

export function requireValue(value: unknown, { accepts, expected }: Rule, what: string): void {
  if (accepts(value)) return;
  throw new LinearFactorsError("option", `${what} is ${describe(value)}, and must be ${expected}.`);
}

/** A checked copy of the options, less those that are undefined. */
export function checkOptions<Options extends object>(
  options: Options | undefined,
  rules: Rules<Options>,
  call: string,
): Options {
  const checked: Record<string, unknown> = {};
  if (options === undefined) return checked as Options;
  requireValue(options, rule("an object", isObject), `The options argument of ${call}`);
  for (const [key, value] of Object.entries(options)) {
    if (!Object.hasOwn(rules, key)) {
      const known = Object.keys(rules);
      const nearest = nearestName(key, known);
      const hint = nearest ? `Did you mean "${nearest}"?` : `Its options are ${known.join(", ")}.`;
      throw new LinearFactorsError("option", `${call} has no option ${describe(key)}. ${hint}`);
    }
    if (value === undefined) continue;
    requireValue(value, rules[key as keyof Options], key);
    checked[key] = key === "seed" ? (value as number) >>> 0 : value;
  }
  return checked as Options;
}

/** The same, where the options named in `required` have no default. */
export function checkAllOptions<Options extends object>(
  options: Options,
  rules: Rules<Options>,
  call: string,
  required = Object.keys(rules) as (keyof Options & string)[],
): Options {
  const checked = checkOptions(options, rules, call);
  for (const key of required) requireValue(checked[key], rules[key], key);
  return checked;
}
