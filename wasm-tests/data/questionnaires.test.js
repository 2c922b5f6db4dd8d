// Real questionnaires against lavaan 0.7 and psych 2.6, and the error rates on simulated ones.
import { FactorAnalysis, Matrix, parallelAnalysis, polychoric, reliability } from "linear-factors";
import { describe, expect, test } from "vitest";
import { dataPath, readCsv } from "../../support/files.js";
import { asAnswers, plantedScales } from "../../support/questionnaires.js";
import { generator, withGaps } from "../../support/random.js";
import * as la from "../support/algebra.js";
import { quiet } from "../support/calls.js";

const [bfi, ability] = ["bfi", "ability"].map((name) => readCsv(dataPath("tables", `${name}.csv`)));
const ordinal = { correlation: "polychoric" };
const complete = (x) =>
  Matrix.from(
    x.toArray().filter((row) => !row.some(Number.isNaN)),
    { featureNames: x.featureNames },
  );

/** Items belong to the scale that their names begin with. */
function patternOf({ featureNames }) {
  const pattern = {};
  for (const name of featureNames) (pattern[name.match(/^\D+/)[0]] ??= []).push(name);
  return pattern;
}

test.each([
  ["bfi", bfi, [4165.4674, 4674.263, 6820.7488]],
  ["ability", ability, [164.9728, 181.0242, 166.3411]],
])("%s has lavaan's ML, FIML and WLSMV statistics", (_, x, theirs) => {
  const pattern = patternOf(x);
  const ours = [[complete(x)], [x], [x, ordinal]].map(
    ([rows, more]) => FactorAnalysis.fit(rows, { pattern, ...more }).fitIndices.chiSquare,
  );
  la.expectClose(ours, theirs, 0.005);
});

test("bfi has lavaan's polychoric correlations, and psych's alpha", () => {
  la.expectClose(
    polychoric(bfi).correlation.row(0).slice(1, 5),
    [-0.408451, -0.322535, -0.175428, -0.227856],
    1e-5,
  );
  const agreeableness = Matrix.fromRecords(bfi.toRecords(), patternOf(bfi).A);
  la.expectClose(reliability(agreeableness, { reverse: ["A1"] }).alpha, 0.703018, 1e-6);
});

test("ability's tetrachoric loadings run from 0.44 to 0.75", () => {
  const { data } = FactorAnalysis.fit(ability, {
    nComponents: 1,
    method: "minres",
    ...ordinal,
  }).standardizedLoadings;
  la.expectClose([Math.min(...data), Math.max(...data)], [0.44, 0.75], 0.015);
});

test("refits of bfi change order or sign, and alignTo undoes it", () => {
  const rows = complete(bfi).toArray();
  const fit = (some) => FactorAnalysis.fit(some, { nComponents: 5 });
  const model = fit(rows);
  const { below } = generator(1);
  const refits = Array.from({ length: 30 }, () => fit(rows.map(() => rows[below(rows.length)])));
  const aligned = refits.map((refit) => refit.alignTo(model));
  for (const one of aligned)
    la.expectClose(one.standardizedLoadings, model.standardizedLoadings, 0.2);
  expect(aligned.some((one, i) => one.loadings.data[0] !== refits[i].loadings.data[0])).toBe(true);
});

describe.each([
  ["complete rows", (x) => x, {}],
  ["gaps", (x, seed) => withGaps(x, 0.15, seed), {}],
  ["skewed answers with gaps", (x, seed) => withGaps(asAnswers(x), 0.05, seed), ordinal],
])("300 simulated people, as %s", (name, change, options) => {
  const { truth, pattern } = plantedScales([4, 4], (_, j) => 0.8 - 0.1 * (j % 4));
  const studies = (count, use) =>
    Array.from({ length: count }, (_, seed) =>
      use(change(truth.sample(300, { seed }), -seed), seed),
    );
  const expectShare = (what, hits, share, slack) => {
    const found = la.mean(hits.map(Number));
    console.log(`${name}, ${what}: ${(100 * found).toFixed(1)}% of ${hits.length}`);
    la.expectClose(found, share, slack);
  };

  test("the bootstrap's intervals cover 95%", () => {
    const hits = studies(100, (x, seed) => {
      const settings = {
        nComponents: 2,
        rotation: "oblimin",
        resamples: 199,
        seed,
        ...options,
        ...quiet,
      };
      const { lower, upper } = FactorAnalysis.fit(x, settings).alignTo(truth).loadingIntervals;
      return Array.from(truth.loadings.data, (l, i) => lower.data[i] <= l && l <= upper.data[i]);
    });
    expectShare("covered by the bootstrap", hits.flat(), 0.95, 0.02);
  });

  test("two standard errors cover 95%, and the test of fit rejects 5%", () => {
    const models = studies(400, (x) => FactorAnalysis.fit(x, { pattern, ...options, ...quiet }));
    const hits = models.flatMap(({ standardizedLoadings, standardizedErrors }) =>
      [...truth.loadings.data].flatMap((l, i) =>
        l ? [Math.abs(standardizedLoadings.data[i] - l) < 1.96 * standardizedErrors.data[i]] : [],
      ),
    );
    expectShare("covered by standard errors", hits, 0.95, 0.02);
    expectShare(
      "rejected",
      models.map(({ fitIndices }) => fitIndices.pValue < 0.05),
      0.05,
      0.03,
    );
  });

  test("parallel analysis finds the two factors", () => {
    const counts = studies(60, (x) => parallelAnalysis(x, { ...options, ...quiet }).nComponents);
    expectShare(
      "counted rightly",
      counts.map((count) => count === 2),
      1,
      0.1,
    );
  });
});
