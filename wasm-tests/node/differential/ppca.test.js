import { PPCA } from "linear-factors";
import { expect } from "vitest";
import { inForms } from "../../../support/factors.js";
import { planted, withGaps } from "../../../support/random.js";
import * as la from "../../support/algebra.js";
import { quiet } from "../../support/calls.js";
import { testCases } from "../../support/cases.js";

function drawRows({ below, pick }, seed) {
  const k = 1 + below(5);
  const d = 3 * (k + below(4));
  const decay = pick([1, 0.8, 0.5]);
  const shape = { n: pick([40, 150, 400]), d, k, noise: pick([0.05, 0.3, 1]), seed };
  const { x } = planted({ ...shape, strength: (c) => decay ** c });
  return { x, nComponents: Math.min(d - 1, Math.max(1, k + below(4) - 2)) };
}

testCases("EM from random loadings reaches the closed form", 10, (random, seed) => {
  const { x, nComponents } = drawRows(random, seed);
  const model = PPCA.fit(x, { nComponents, method: "em", seed });
  la.expectClose(model.score(x), PPCA.fit(x, { nComponents }).score(x), 1e-5);
});

testCases("with gaps, a fit is as likely as the best of many starts", 6, (random, seed) => {
  const { x, nComponents } = drawRows(random, seed);
  const third = (part) => Array.from({ length: x.cols / 3 }, (_, j) => (part * x.cols) / 3 + j);
  const gappy = random.pick([
    () => withGaps(x, random.pick([0.1, 0.3, 0.5]), seed),
    () => inForms(x, [third(0), third(2)]),
  ])();
  const score = (options) => PPCA.fit(gappy, { nComponents, ...options, ...quiet }).score(gappy);
  const rivals = [1, 2, 3, 4].map((start) => score({ method: "em", seed: start }));
  rivals.push(PPCA.fit(x, { nComponents }).score(gappy));
  expect(2 * x.rows * (Math.max(...rivals) - score())).toBeLessThan(0.1);
});
