// Simulated questionnaires, whose loadings are known.
import { FactorAnalysis } from "linear-factors";
import { dot, times } from "./algebra.js";
import { blockLoadings } from "./factors.js";
import { mapEntries, table } from "./random.js";

/** Blocks of items with variances of 1, on factors that all have one correlation. */
export function plantedScales(sizes, strength, correlation = 0.3) {
  const loadings = blockLoadings(sizes, strength);
  const factorCorrelation = table(sizes.length, sizes.length, (c, e) =>
    c === e ? 1 : correlation,
  );
  const noiseVariance = times(loadings, factorCorrelation).map(
    (row, j) => 1 - dot(row, loadings[j]),
  );
  const itemsOf = (c) => loadings.flatMap((row, j) => (row[c] ? [j] : []));
  return {
    truth: FactorAnalysis.fromParameters({ loadings, noiseVariance, factorCorrelation }),
    pattern: Object.fromEntries(sizes.map((_, c) => [`trait ${c}`, itemsOf(c)])),
  };
}

/** Five answers, most of them at the top for some items and at the bottom for the others. */
export const skewedCuts = (j) => (j % 2 ? [-1.7, -1.2, -0.6, 0.1] : [-0.1, 0.6, 1.2, 1.7]);

/** Answers from 1 up, where `cuts(j)` gives the thresholds of item j. */
export const asAnswers = (responses, cuts = skewedCuts) =>
  mapEntries(responses, (value, _, j) => 1 + cuts(j).filter((cut) => value > cut).length);
