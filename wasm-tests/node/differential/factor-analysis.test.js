import { FactorAnalysis, Moments, parallelAnalysis, rotate } from "linear-factors";
import { expect } from "vitest";
import {
  blockLoadings,
  drawLoadings,
  fitByPlainEm,
  inForms,
  standardModel,
  withRareColumn,
} from "../../../support/factors.js";
import { table, withGaps } from "../../../support/random.js";
import * as la from "../../support/algebra.js";
import { quiet } from "../../support/calls.js";
import { testCases } from "../../support/cases.js";

/** Rows of a planted model, and a number of factors that may be too low or too high for them. */
function drawCase(random, seed, rowCounts) {
  const planted = 1 + random.below(4);
  const loadings = drawLoadings(random, planted);
  const d = loadings.length;
  let nComponents = Math.max(1, planted + random.below(5) - 2);
  while ((d - nComponents) ** 2 < d + nComponents) nComponents--;
  return { x: standardModel(loadings).sample(random.pick(rowCounts), { seed }), nComponents };
}

/** In twice the log-likelihood of all the rows, as a chi-square counts it. */
const shortfall = (model, rivals, x) =>
  2 * x.rows * (Math.max(...rivals.map((rival) => rival.score(x))) - model.score(x));

testCases("a fit is as likely as the best of plain EM's random starts", 6, (random, seed) => {
  const { x, nComponents } = drawCase(random, seed, [60, 200, 1000]);
  const model = FactorAnalysis.fit(x, { nComponents, method: random.pick(["ml", "em"]), ...quiet });
  const covariance = la.covarianceOf(x);
  const rivals = Array.from({ length: 6 }, () =>
    FactorAnalysis.fromParameters({
      mean: model.mean,
      ...fitByPlainEm(covariance, nComponents, random, 60),
    }),
  );
  expect(shortfall(model, rivals, x)).toBeLessThan(0.05);
  expect(model.report.converged).toBe(true);
  la.expectClose(model.report.trace.at(-1), model.score(x), 1e-8);
});

testCases("minres leaves no larger residuals than the likelihood does", 10, (random, seed) => {
  const { x, nComponents } = drawCase(random, seed, [60, 200, 1000]);
  const srmr = (options) =>
    FactorAnalysis.fit(x, { nComponents, ...options, ...quiet }).fitIndices.srmr;
  const best = Math.min(srmr({ method: "ml" }), srmr({ method: "minres", seed: 1 }));
  expect(srmr({ method: "minres" })).toBeLessThan(1.002 * best + 1e-5);
});

testCases(
  "with gaps, no fit to the same rows with other gaps is more likely",
  4,
  (random, seed) => {
    const { x, nComponents } = drawCase(random, seed, [60, 200, 500]);
    const share = random.pick([0.05, 0.15, 0.3]);
    const gappy = withGaps(x, share, seed);
    const fit = (rows) => FactorAnalysis.fit(rows, { nComponents, ...quiet });
    const rivals = [fit(x), fit(withGaps(x, share / 2, seed)), fit(withGaps(gappy, 0.01, -seed))];
    expect(shortfall(fit(gappy), rivals, gappy)).toBeLessThan(0.1);
  },
);

testCases("uneven gaps add no factor, and hide none", 12, (random, seed) => {
  const k = 1 + random.below(4);
  const perFactor = random.pick([6, 9]);
  const blocks = blockLoadings(Array(k).fill(perFactor), () => 0.6 + 0.25 * random.uniform());
  // Dealt out, so that each third of the items has every factor.
  const loadings = blocks.map((_, j) => blocks[(j % k) * perFactor + Math.floor(j / k)]);
  const x = standardModel(loadings).sample(random.pick([600, 1500]), { seed });
  const third = (part) => table(1, x.cols / 3, (_, j) => (part * x.cols) / 3 + j)[0];
  const gappy = random.pick([
    () => inForms(x, [third(0), third(2)]),
    () => inForms(x, [third(0), third(1), third(2)]),
    () => inForms(x, [[], ...Array(9).fill(third(2))]),
    () => withRareColumn(x, random.below(x.cols), random.pick([5, 12, 30, 60])),
  ])();
  expect(parallelAnalysis(gappy, { quantile: 0.99, simulations: 100 }).nComponents).toBe(k);
});

testCases("an orthogonal rotation ends as high from any start", 30, (random) => {
  const k = 3 + random.below(4);
  const loadings = drawLoadings(random, k).map((row) =>
    row.map((value) => value + (random.uniform() < 0.3 ? 0.4 * random.normal() : 0)),
  );
  const rotation = random.pick(["varimax", "quartimax"]);
  const heights = Array.from({ length: 5 }, (_, seed) => {
    const turn = seed === 0 ? la.identity(k) : rotate(table(k, k, random.normal)).matrix;
    const rotated = rotate(la.times(loadings, turn), { rotation, normalize: false, seed });
    const squares = la.transpose(rotated.loadings).map((column) => column.map((l) => l * l));
    const gamma = rotation === "varimax" ? 1 / loadings.length : 0;
    return la.sum(squares.map((column) => la.dot(column, column) - gamma * la.sum(column) ** 2));
  });
  expect(heights[0]).toBeGreaterThan(Math.max(...heights) * (1 - 1e-3));
});

testCases("pairwise correlations are fitted, valid or not", 10, (random, seed) => {
  const loadings = blockLoadings([6, 6], () => 0.8 + 0.15 * random.uniform());
  const columns = la.transpose(withGaps(standardModel(loadings).sample(200, { seed }), 0.3, seed));
  const pairwise = table(12, 12, (i, j) => {
    const pairs = la.transpose([columns[i], columns[j]]).filter((pair) => !pair.some(Number.isNaN));
    return la.correlation(...la.transpose(pairs));
  });
  const moments = Moments.fromCovariance(pairwise, { nSamples: 100 });
  const model = FactorAnalysis.fit(moments, { nComponents: 2, method: "minres", ...quiet });
  la.expectClose(la.alignedTo(model.standardizedLoadings, loadings).aligned, loadings, 0.3);
});
