// SFA against planted slow sources, and against its defining equations.
import { SFA } from "linear-factors";
import { expect } from "vitest";
import * as la from "../../support/algebra.js";
import { quiet, warningCodes } from "../../support/calls.js";
import { testCases } from "../../support/cases.js";
import { asFloats, mapEntries, matrix, table } from "../../../support/random.js";

/** Waves of rising frequency in d channels, each with its own unit and offset. */
function plant(random, k, d, n) {
  const sources = table(k, n, (c, t) => Math.sin((2 * Math.PI * (2 + 7 * c * c + c) * t) / n + c));
  const mixing = table(d, k, (j, c) => (j % k === c ? 2 : random.flat() / k));
  const units = mixing.map(() => 10 ** (3 * random.flat()));
  const offsets = mixing.map(() => random.pick([0, 100]) * random.normal());
  const plain = matrix(n, d, (t, j) => la.sum(mixing[j].map((gain, c) => gain * sources[c][t])));
  return { sources, plain, x: mapEntries(plain, (value, _, j) => units[j] * (value + offsets[j])) };
}

function expectFinds(model, x, sources, least) {
  const features = la.transpose(model.transform(x));
  sources.forEach((source, c) =>
    expect(Math.abs(la.correlation(features[c], source))).toBeGreaterThan(least),
  );
}

testCases("gives the planted waves, slowest first, in any units", 15, (random) => {
  const [k, spare] = [1 + random.below(5), random.below(3)];
  const { sources, x } = plant(random, k, k + spare, random.pick([600, 3000]));
  const data = random.below(2) ? x : asFloats(x);
  const model = SFA.fit(data, quiet);
  expect([model.nComponents, ...warningCodes(model)]).toEqual(spare ? [k, "rank-deficient"] : [k]);
  expectFinds(model, data, sources, 0.999);
});

testCases("takes no rounding for a feature", 15, (random) => {
  const [k, spare] = [2 + random.below(3), 1 + random.below(3)];
  const { sources, plain } = plant(random, k, k + spare, random.pick([601, 3001]));
  const [write, digits] = random.pick([
    ["toFixed", random.pick([1, 2, 4, 6])],
    ["toPrecision", random.pick([3, 5])],
  ]);
  const x = mapEntries(plain, (value) => Number(value[write](digits)));
  const model = SFA.fit(x, quiet);
  expect([model.nComponents, ...warningCodes(model)]).toEqual([k, "rank-deficient"]);
  expectFinds(model, x, sources, 0.98);
});

testCases("gives white features whose steps are as slow as it says", 15, (random) => {
  const [d, degree, lags] = [1 + random.below(3), 1 + random.below(2), random.below(3)];
  const sequenceLengths = Array.from(
    { length: 1 + random.below(3) },
    () => 200 + random.below(300),
  );
  const state = Array.from({ length: d }, () => 0);
  const [memory, offset] = [random.pick([0, 0.9, 0.999]), random.pick([0, 1e4])];
  const x = matrix(
    la.sum(sequenceLengths),
    d,
    (_, j) => offset + (state[j] = memory * state[j] + random.laplace()),
  );
  const model = SFA.fit(x, { degree, lags, sequenceLengths });
  const rows = model.transform(x, { sequenceLengths }).toArray();
  la.expectClose(la.covarianceOf(rows), la.identity(model.nComponents), 1e-5);
  const steps = sequenceLengths.flatMap((length) => {
    const own = rows.splice(0, length - lags);
    return own.slice(1).map((row, t) => row.map((value, c) => value - own[t][c]));
  });
  const products = la.times(la.transpose(steps), steps);
  la.expectClose(
    products.map((row) => row.map((value) => value / steps.length)),
    la.diagonal(model.slowness),
    1e-5,
  );
});
