// The fields that a factor model has only after some fits: with intervals, a pattern or thresholds.
import { isObject } from "../data/arrays.js";
import { Matrix } from "../data/matrix.js";
import { shapeError } from "../data/table.js";
import * as rules from "../options/rules.js";
import * as field from "../saving/fields.js";
import { signed, type Arrangement } from "./alignment.js";
import type { FactorAnalysis, LoadingIntervals } from "./factor-analysis.js";

const likeLoadings = field.matrix("d", "k");

const intervals: field.Field = (value, name, sizes) => {
  rules.requireValue(value, rules.rule("an object", isObject), name);
  const { lower, upper } = value as LoadingIntervals;
  return {
    lower: likeLoadings(lower, `${name}.lower`, sizes),
    upper: likeLoadings(upper, `${name}.upper`, sizes),
  };
};

/** Each vector has a length of its own. */
const vectors = field.list((value, name) => field.vector("own")(value, name, new Map()));

export const STUDY_FIELDS = {
  loadingIntervals: field.optional(intervals),
  factorNames: field.optional(field.list(field.where(rules.name))),
  standardErrors: field.optional(likeLoadings),
  standardizedErrors: field.optional(likeLoadings),
  factorCorrelationErrors: field.optional(field.matrix("k", "k")),
  categories: field.optional(vectors),
  thresholds: field.optional(vectors),
};

/** Refuses lists of the wrong length, and gives the number of features. */
export function checkedStudy(parameters: object): number {
  const { loadings, factorNames, categories, thresholds } = parameters as FactorAnalysis;
  const { rows: d, cols: k } = loadings;
  if (factorNames && factorNames.length !== k) {
    throw shapeError(`There are ${factorNames.length} factorNames, but ${k} factors.`);
  }
  const agree =
    categories?.length === d &&
    thresholds?.length === d &&
    categories.every(({ length }, j) => length === thresholds[j].length + 1);
  if (agree || !(categories || thresholds)) return d;
  throw shapeError("Each feature needs its categories, and thresholds between them.");
}

export const movedNames = (names: readonly string[], { order }: Arrangement): string[] =>
  Array.from(order, (c) => names[c]);

/** A change of sign swaps the two ends. */
export function movedIntervals(
  given: LoadingIntervals,
  arrangement: Arrangement,
): LoadingIntervals {
  const [a, b] = [given.lower, given.upper].map(
    (ends) => signed(ends, arrangement, ["d", "k"]) as Matrix,
  );
  const end = (pick: typeof Math.min): Matrix =>
    new Matrix({ ...a, data: a.data.map((value, i) => pick(value, b.data[i])) });
  return { lower: end(Math.min), upper: end(Math.max) };
}
