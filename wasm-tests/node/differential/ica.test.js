// Default ICA against planted sources, over wide families of laws, sizes and mishaps.
import { amariDistance, ICA } from "linear-factors";
import { expect } from "vitest";
import * as la from "../../support/algebra.js";
import { quiet, warningCodes } from "../../support/calls.js";
import { testCases } from "../../support/cases.js";
import { gaussian, LAWS, mixture } from "../../support/laws.js";
import { asFloats, mapEntries, matrix, table } from "../../../support/random.js";

const laws = Object.values(LAWS);
const plainLaws = ["Laplace", "uniform", "exponential", "on 20%", "a die"].map(
  (name) => LAWS[name],
);
const some = (count, draw) => Array.from({ length: count }, draw);
const errorOf = (model, { mixing }) => amariDistance(model.unmixing, mixing);

/** Diagonally dominant, so that no source is lost in a float's rounding. */
const fairMixing = (k, { flat }) => table(k, k, (i, j) => (i === j ? 2 : flat() / k));

testCases("recovers any sources of which at most one is Gaussian", 30, (random, seed) => {
  const k = random.pick([2, 2, 3, 4, 6]);
  const same = random.pick(laws);
  const chosen = some(k, random.pick([() => same, () => random.pick(laws)]));
  if (random.below(4) === 0) chosen[0] = gaussian;
  const planted = mixture(chosen, 12_000, random, fairMixing(k, random));
  const model = ICA.fit(random.below(2) ? planted.x : asFloats(planted.x), { seed, ...quiet });
  expect([model.report.converged, ...warningCodes(model)]).toEqual([true]);
  expect(errorOf(model, planted)).toBeLessThan(0.09);
  la.expectClose(
    la.transpose(model.transform(planted.x)).map((y) => la.dot(y, y) / y.length),
    some(k, () => 1),
    1e-3,
  );
});

testCases("gives nearly the clean result despite a glitch of any size", 15, (random, seed) => {
  const k = random.pick([2, 3, 5]);
  const n = random.pick([2000, 10_000]);
  const planted = mixture(
    some(k, () => random.pick(plainLaws)),
    n,
    random,
    fairMixing(k, random),
  );
  const [first, length] = [random.below(n - 3), random.pick([1, 1, 3])];
  const channel = random.pick([0, k - 1, "all"]);
  const size = random.pick([-1, 1]) * 10 ** (2 + 5 * random.uniform());
  const hit = (i, j) => i >= first && i < first + length && (channel === "all" || j === channel);
  const spoilt = mapEntries(planted.x, (value, i, j) => (hit(i, j) ? size : value));
  const model = ICA.fit(random.below(2) ? spoilt : asFloats(spoilt), { seed, ...quiet });
  expect(model.nComponents).toBe(k);
  expect(errorOf(model, planted)).toBeLessThan(errorOf(ICA.fit(planted.x), planted) + 3 / n ** 0.5);
});

testCases("calls noise of any size and smoothness Gaussian, promptly", 15, (random, seed) => {
  const d = random.pick([2, 3, 5, 8, 16, 32]);
  const memory = random.pick([0, 0, 0.9, 0.99]);
  const n = Math.round((d * random.pick([10, 30, 100])) / Math.sqrt(1 - memory)) + 200;
  const state = some(d, () => random.normal() / Math.sqrt(1 - memory ** 2));
  const x = matrix(n, d, (_, j) => (state[j] = memory * state[j] + random.normal()));
  const model = ICA.fit(x, { seed, ...quiet });
  expect(warningCodes(model)).toEqual(["gaussian-sources"]);
  expect(model.report.iterations).toBeLessThan(400);
});

testCases("finds a few sources among many channels of noise", 4, (random, seed) => {
  const [real, d] = [random.pick([1, 3, 6]), random.pick([12, 32])];
  const chosen = some(d, (_, k) => (k < real ? random.pick(plainLaws) : gaussian));
  const { x, sources } = mixture(chosen, 6000, random);
  const model = ICA.fit(x, { seed, ...quiet });
  for (const source of sources.slice(0, real))
    expect(Math.max(...model.correlate(x, source).map(Math.abs))).toBeGreaterThan(0.95);
  expect([model.report.converged, ...warningCodes(model)]).toEqual([true, "gaussian-sources"]);
});
