// Options that name features: a pattern's factors, and the items to reverse.
import { isObject, isVector } from "../data/arrays.js";
import type { Job } from "../engine/job.js";
import { describe, LinearFactorsError } from "../errors.js";
import { nearestName } from "../options/nearest-name.js";
import * as rules from "../options/rules.js";
import type { FactorAnalysisOptions } from "./factor-analysis.js";

/** Some of the data's columns, each by its name or its index. */
export type Features = readonly (string | number)[] | ArrayLike<number>;

type Input = Pick<Job<unknown>, "data" | "inputs" | "featureNames">;

const optionError = (message: string): LinearFactorsError =>
  new LinearFactorsError("option", message);

/** @internal Their indices among the columns of a job's rows or `Moments`. */
export function indicesOf(features: unknown, what: string, input: Input): number[] {
  rules.requireValue(features, rules.rule("an array of names or indices", isVector), what);
  const names = input.data?.featureNames ?? input.featureNames;
  const cols = input.data?.cols ?? (input.inputs?.moments as { mean: Float64Array }).mean.length;
  const indices = Array.from(features as unknown[], (feature, i) => {
    if (typeof feature !== "string") {
      rules.requireValue(feature, rules.wholeNumber(0, cols - 1), `${what}[${i}]`);
      return feature as number;
    }
    const index = names?.indexOf(feature) ?? -1;
    if (index >= 0 && index === names?.lastIndexOf(feature)) return index;
    const nearest = names && nearestName(feature, [...names]);
    const fault = !names
      ? "the data has no featureNames. Use indices."
      : index >= 0
        ? "several columns have that name. Use indices."
        : `no column has that name.${nearest ? ` Did you mean ${describe(nearest)}?` : ""}`;
    throw optionError(`${what} has ${describe(feature)}, but ${fault}`);
  });
  const repeated = indices.find((index, i) => indices.indexOf(index) < i);
  if (repeated === undefined) return indices;
  throw optionError(`${what} has ${describe(names?.[repeated] ?? repeated)} twice.`);
}

/** @internal The pattern as C++ reads it. Refuses options that a pattern leaves no room for. */
export function checkedPattern(options: FactorAnalysisOptions, input: Input): object[] {
  const { pattern = {}, nComponents, rotation = "none", method } = options;
  const isPattern = (value: unknown): boolean => isObject(value) && Object.keys(value).length > 0;
  rules.requireValue(
    pattern,
    rules.rule("an object such as { factor: [features] }", isPattern),
    "pattern",
  );
  const factors = Object.entries(pattern).map(([name, listed]) => {
    const features = indicesOf(listed, `pattern[${describe(name)}]`, input);
    if (features.length >= 2) return { name, features };
    throw optionError(
      `The model is not identified: the factor ${describe(name)} has fewer than two features.`,
    );
  });
  const clash = Object.entries({
    nComponents: nComponents !== factors.length && nComponents,
    rotation: rotation !== "none" && rotation,
    method: (method === "minres" || method === "paf") && method,
  }).find(([, value]) => value);
  if (!clash) return factors;
  throw optionError(
    `${clash[0]} is ${describe(clash[1])}, but the pattern settles that. Leave it out.`,
  );
}
