// Planted factor models with variances of 1, patterns of gaps, and a plain solver to compare with.
import { FactorAnalysis } from "linear-factors";
import { dot, identity, plus, rowsOf, sum, times, transpose } from "./algebra.js";
import { mapEntries, table } from "./random.js";

export const standardModel = (loadings) =>
  FactorAnalysis.fromParameters({
    loadings,
    noiseVariance: loadings.map((row) => 1 - dot(row, row)),
  });

/** Consecutive blocks of items, one for each factor, with the loading `strength(factor, item)`. */
export function blockLoadings(sizes, strength) {
  const owners = sizes.flatMap((size, c) => Array(size).fill(c));
  return table(owners.length, sizes.length, (j, c) => (owners[j] === c ? strength(c, j) : 0));
}

/** Blocks of unequal sizes and strengths with slight cross-loadings, or no simple structure at all. */
export function drawLoadings({ below, normal, uniform }, k) {
  const sizes = Array.from({ length: k }, () => 3 + below(4) + (k === 1 ? 3 : 0));
  const strengths = sizes.map(() => 0.45 + 0.45 * uniform());
  const withLength = (row, length) => row.map((value) => (value * length) / Math.hypot(...row));
  if (below(3) === 0) {
    return table(sum(sizes), k, normal).map((row) => withLength(row, 0.4 + 0.55 * uniform()));
  }
  return blockLoadings(sizes, (c) => strengths[c])
    .map((row) => row.map((value) => value + 0.06 * normal()))
    .map((row) => withLength(row, Math.min(Math.hypot(...row), 0.96)));
}

/** Row i lacks the columns `forms[i % forms.length]`. */
export const inForms = (x, forms) =>
  mapEntries(x, (value, i, j) => (forms[i % forms.length].includes(j) ? NaN : value));

export const withRareColumn = (x, column, entries) =>
  mapEntries(x, (value, i, j) => (j === column && i >= entries ? NaN : value));

function inverseOf(matrix) {
  const size = matrix.length;
  const rows = matrix.map((row, i) => [...row, ...identity(size)[i]]);
  rows.forEach((_, p) => {
    rows[p] = rows[p].map((value) => value / rows[p][p]);
    rows.forEach((row, i) => i !== p && (rows[i] = row.map((v, j) => v - row[p] * rows[p][j])));
  });
  return rows.map((row) => row.slice(size));
}

/** Textbook EM on a covariance from a random start, as a model of centred data. */
export function fitByPlainEm(covariance, k, { normal, uniform }, iterations = 100) {
  const variances = rowsOf(covariance).map((row, j) => row[j]);
  let loadings = table(variances.length, k, (j) => 0.3 * normal() * Math.sqrt(variances[j]));
  let noise = variances.map((variance) => variance * (0.01 + uniform() ** 2));
  for (let i = 0; i < iterations; i++) {
    const weighted = transpose(loadings.map((row, j) => row.map((value) => value / noise[j])));
    const posterior = inverseOf(plus(identity(k), times(weighted, loadings)));
    const filters = transpose(times(posterior, weighted));
    const cross = times(covariance, filters);
    loadings = times(cross, inverseOf(plus(posterior, times(transpose(filters), cross))));
    noise = variances.map((v, j) => Math.max(v - dot(loadings[j], cross[j]), 0.005 * v));
  }
  return { loadings, noiseVariance: noise };
}
