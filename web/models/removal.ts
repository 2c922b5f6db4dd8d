// What the models that can `remove` components share.
import { isVector } from "../data/arrays.js";
import { requireValue, rule, wholeNumber } from "../options/rules.js";

/** The inputs of a `remove`: the checked `indices`, each once. */
export function chosenComponents(indices: ArrayLike<number>, count: number): { indices: number[] } {
  requireValue(indices, rule("an array of component numbers", isVector), "indices");
  const chosen = Array.from(indices);
  chosen.forEach((index, i) => requireValue(index, wholeNumber(0, count - 1), `indices[${i}]`));
  return { indices: [...new Set(chosen)] };
}
