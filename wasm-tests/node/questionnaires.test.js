// Polychoric correlations, principal axes, reliability and intervals.
import {
  FactorAnalysis,
  kmo,
  loadModel,
  Matrix,
  Moments,
  parallelAnalysis,
  polychoric,
  polychoricAsync,
  reliability,
  reliabilityAsync,
} from "linear-factors";
import { describe, expect, test } from "vitest";
import { inForms } from "../../support/factors.js";
import { asAnswers, plantedScales } from "../../support/questionnaires.js";
import { asFloats, generator, mapEntries, matrix, withGaps } from "../../support/random.js";
import * as la from "../support/algebra.js";
import { expectError, quiet, warningCodes } from "../support/calls.js";
import { answers, completeRows, peers } from "../support/questionnaires.js";

const ordinal = { correlation: "polychoric" };
const { truth } = plantedScales([5, 5], (_, j) => 0.85 - 0.05 * (j % 5));

/** The result, with the codes and the words of its warnings. */
function heard(call) {
  const warnings = [];
  const result = call({ onWarning: (warning) => warnings.push(warning) });
  return { ...result, codes: warnings.map(({ code }) => code), words: warnings[0]?.message };
}

const rowsOfTable = (counts) =>
  counts.flatMap((row, a) => row.flatMap((count, b) => Array(count).fill([a, b])));

describe("polychoric", () => {
  test("has lavaan's values, with gaps and items of different lengths", async () => {
    const result = polychoric(answers);
    la.expectClose(result.correlation, peers.correlation, 1e-6);
    la.expectClose(
      result.thresholds.flatMap((own) => [...own]),
      peers.thresholds,
      1e-6,
    );
    expect([...result.categories[2]]).toEqual([1, 2, 3]);
    expect(result.correlation.featureNames).toEqual(answers.featureNames);
    expect(await polychoricAsync(asFloats(answers))).toEqual(result);
    la.expectClose(kmo(answers, ordinal).overall, peers.kmo, 1e-6);
  });

  test.each([1, 50, 400, 999])("is exact for two even splits that differ in %i of 1,000", (off) => {
    const rows = rowsOfTable([
      [1000 - off, off],
      [off, 1000 - off],
    ]);
    la.expectClose(polychoric(rows).correlation.get(0, 1), Math.cos((Math.PI * off) / 1000), 1e-4);
  });

  test("depends only on the answers' order", () => {
    const recoded = mapEntries(answers, (value, _, j) => (j ? value ** 3 - 50 : -value));
    const expected = polychoric(answers)
      .correlation.row(0)
      .map((r, j) => (j ? -r : r));
    la.expectClose(polychoric(recoded).correlation.row(0), expected, 1e-8);
  });

  test("is not thrown by one careless row among close items", () => {
    const close = plantedScales([2], () => 0.98).truth.sample(20_000);
    const rows = [...asAnswers(close, () => [-1.5, -0.5, 0.5, 1.5]).toArray(), [1, 5]];
    la.expectClose(polychoric(rows).correlation.get(0, 1), 0.98 ** 2, 0.005);
  });

  test("corrects a table whose empty cells would give 1, as lavaan does for 2 × 2", () => {
    const square = heard((options) =>
      polychoric(
        rowsOfTable([
          [40, 15],
          [0, 10],
        ]),
        options,
      ),
    );
    la.expectClose(square.correlation.get(0, 1), 0.8499468, 1e-6);
    const rare = heard((options) =>
      polychoric(
        rowsOfTable([
          [30, 30, 38],
          [0, 0, 2],
        ]),
        options,
      ),
    );
    expect(rare.correlation.get(0, 1)).toBeLessThan(0.6);
    expect([square.codes, rare.codes]).toEqual([["empty-cells"], ["empty-cells"]]);
  });

  test("smooths a matrix that no data could have, and the fit goes on", () => {
    const few = asAnswers(truth.sample(30), (j) => [j % 2 ? 0.6 : -0.6]);
    const { correlation, codes } = heard((options) => polychoric(few, options));
    expect(codes).toContain("smoothed");
    // A fit from Moments would smooth again if it were not valid.
    kmo(Moments.fromCovariance(correlation, { nSamples: 30 }));
    const model = FactorAnalysis.fit(few, { nComponents: 2, ...ordinal, ...quiet });
    expect(warningCodes(model)).toContain("smoothed");
    la.expectFinite(model.transform(few));
  });

  test("gives NaN for a pair that no row has, which the fit does without", () => {
    const forms = inForms(asAnswers(truth.sample(2000)), [
      [0, 5],
      [4, 9],
    ]);
    const { correlation, codes } = heard((options) => polychoric(forms, options));
    expect([correlation.get(0, 4), codes]).toEqual([NaN, ["uneven-gaps"]]);
    const model = FactorAnalysis.fit(forms, { rotation: "oblimin", ...ordinal, ...quiet });
    la.expectClose(model.alignTo(truth).standardizedLoadings, truth.loadings, 0.1);
    expectError(() => kmo(forms, ordinal), "rank", /No row has columns 0 and 5 together/);
  });

  test("refuses by name what is no scale", () => {
    const withColumn = (make) => mapEntries(answers, (value, i, j) => (j === 3 ? make(i) : value));
    expectError(() => polychoric(withColumn((i) => i)), "option", /column 3 has more than 20/);
    expectError(() => polychoric(withColumn(() => 2)), "rank", /constant.*column 3/);
    expectError(() => polychoric(withColumn(() => Infinity)), "non-finite", /column 3/);
    const total = withColumn((i) => answers.get(i, 0) + answers.get(i, 1));
    expectError(() => FactorAnalysis.fit(total, ordinal), "rank", /columns 0, 1 and 3 follow/);
    const moments = new Moments().add(completeRows);
    for (const call of [FactorAnalysis.fit, kmo, parallelAnalysis, reliability]) {
      expectError(() => call(moments, ordinal), "option", /need the rows themselves/);
    }
  });
});

describe("a fit to polychoric correlations", () => {
  const responses = truth.sample(3000, { seed: 4 });
  const x = asAnswers(responses);
  const fit = (more) => FactorAnalysis.fit(x, { rotation: "oblimin", ...more }).alignTo(truth);
  const model = fit(ordinal);

  test.each([
    ["ml", peers.polychoricMl],
    ["em", peers.polychoricMl],
    ["minres", peers.polychoricMinres],
  ])("by %s has psych's loadings, and only the indices that hold", (method, theirs) => {
    const own = FactorAnalysis.fit(answers, { method, rotation: "none", ...ordinal });
    la.expectClose(own.alignTo(theirs).standardizedLoadings, theirs, 5e-4);
    expect(Object.keys(own.fitIndices)).toEqual(["dof", "srmr"]);
  });

  test("finds the planted loadings, which Pearson's understate", () => {
    la.expectClose(model.standardizedLoadings, truth.loadings, 0.05);
    expect(fit({ nComponents: 2 }).standardizedLoadings.get(0, 0)).toBeLessThan(0.8);
  });

  test("finds no factor in skewed noise", () => {
    const noise = asAnswers(matrix(300, 12, generator(2).normal), (j) => [j % 2 ? 1 : -1]);
    expect(parallelAnalysis(noise, { ...ordinal, ...quiet }).nComponents).toBe(0);
  });

  test("scores raw answers better than Pearson's do", () => {
    const best = truth.transform(responses).column(0);
    const likeness = (scores) => la.correlation(scores.column(0), best);
    const pearson = fit({ nComponents: 2 });
    for (const method of ["regression", "bartlett"]) {
      const scores = model.transform(x, { method });
      expect(likeness(scores)).toBeGreaterThan(likeness(pearson.transform(x, { method })));
      la.expectClose(la.mean(scores.column(0)), 0, 0.05);
    }
    const empty = Array(10).fill(null);
    la.expectClose(model.posterior(empty).covariance(), model.factorCorrelation, 1e-12);
    expectError(() => model.transform(empty, { method: "bartlett" }), "rank", /Row 0 has too few/);
    expectError(() => model.transform(empty.with(2, 99)), "option", /column 2 is 99.*1 to 5/);
  });

  test("is in the answers' units, and samples answers", () => {
    const drawn = model.sample(3000);
    expect(new Set(drawn.data)).toEqual(new Set([1, 2, 3, 4, 5]));
    la.expectClose(la.covarianceOf(drawn), la.covarianceOf(x), 0.15);
    la.expectClose(model.mean, la.transpose(x).map(la.mean), 1e-9);
    const variances = (covariance) => la.rowsOf(covariance).map((row, j) => row[j]);
    la.expectRelative(variances(model.covariance()), variances(la.covarianceOf(x)), 1e-3);
  });

  test("is saved whole", () => {
    const saved = model.toJSON();
    expect(loadModel(JSON.stringify(saved))).toStrictEqual(model);
    expectError(
      () => loadModel({ ...saved, thresholds: saved.categories }),
      "format",
      /thresholds/,
    );
    expectError(() => loadModel({ ...saved, categories: undefined }), "format", /categories/);
  });
});

test("principal axis factoring has psych's loadings, and stops as SPSS does", () => {
  const fit = (more) =>
    FactorAnalysis.fit(completeRows, { nComponents: 2, method: "paf", rotation: "none", ...more });
  la.expectClose(fit({ tolerance: 1e-9 }).alignTo(peers.paf).standardizedLoadings, peers.paf, 1e-6);
  const { trace } = fit().report;
  expect([trace.at(-2) > 1e-3, trace.at(-1) <= 1e-3]).toEqual([true, true]);
  expect(warningCodes(fit({ maxIterations: 2, ...quiet }))).toEqual(["not-converged"]);
});

describe("reliability", () => {
  const scaleOf = (x) => Matrix.fromRecords(x.toRecords(), [..."efghi"]);
  const scale = scaleOf(answers);

  test("has psych's alpha and lavaan's omega", async () => {
    const ours = reliability(scale, { reverse: ["g"] });
    for (const name of ["alpha", "itemTotal", "alphaIfDropped"]) {
      la.expectClose(ours[name], peers.reliability[name], 1e-6);
    }
    expect(await reliabilityAsync(scale, { reverse: [2] })).toEqual(ours);
    const whole = scale.toArray().filter((row) => !row.some(Number.isNaN));
    for (const data of [whole, new Moments().add(whole)]) {
      const { omega } = reliability(data, { reverse: [2] });
      la.expectClose(omega, peers.reliability.omegaOfCompleteRows, 1e-5);
    }
  });

  test("names an item that runs against the others", () => {
    const { codes, words, alpha } = heard((options) => reliability(scale, options));
    expect([codes, alpha < 0.4]).toEqual([["reversed-items"], true]);
    expect(words).toMatch(/against column "g"/);
    expectError(() => reliability(scale, { reverse: ["gg"] }), "option", /Did you mean "g"/);
  });

  test("on polychoric correlations is that of the responses", () => {
    const x = asAnswers(plantedScales([4], () => 0.7).truth.sample(4000));
    const { alpha, omega } = reliability(x, ordinal);
    la.expectClose([alpha, omega], Array(2).fill(2.8 ** 2 / (2.8 ** 2 + 4 * 0.51)), 0.015);
  });

  test("takes two items, and fewer rows than items", () => {
    const pair = reliability([
      [1, 2],
      [2, 1],
      [3, 4],
      [4, 3],
    ]);
    la.expectClose([pair.alpha, pair.omega, pair.itemTotal], [0.75, 0.75, 0.6, 0.6], 1e-12);
    la.expectFinite(reliability(truth.sample(6), quiet).omega);
  });
});

describe("resamples", () => {
  const x = truth.sample(300, { seed: 1 });
  const options = { nComponents: 2, rotation: "oblimin", resamples: 100 };

  test.each([
    ["complete rows", x, {}],
    ["gaps", withGaps(x, 0.2), {}],
    ["gaps and promax", withGaps(x, 0.2), { method: "minres", rotation: "promax" }],
    ["answers and varimax", asAnswers(x), { method: "paf", rotation: "varimax", ...ordinal }],
    ["two forms", inForms(x, [[0], [9]]), { resamples: 60 }],
  ])("with %s are as wide as whole refits show", (_, data, more) => {
    const settings = { ...options, ...more, ...quiet };
    const model = FactorAnalysis.fit(data, settings);
    const { below } = generator(1);
    const refits = Array.from({ length: 25 }, () => {
      const rows = Array.from({ length: data.rows }, () => data.row(below(data.rows)));
      const refit = FactorAnalysis.fit(rows, { ...settings, resamples: 0 });
      return refit.alignTo(model).standardizedLoadings.data;
    });
    const { data: loadings } = model.standardizedLoadings;
    const { lower, upper } = model.loadingIntervals;
    const spread = Math.sqrt(
      la.mean(refits.flatMap((own) => [...own].map((l, i) => (l - loadings[i]) ** 2))),
    );
    const width = Math.sqrt(la.mean([...upper.data].map((end, i) => (end - lower.data[i]) ** 2)));
    la.expectClose(width / (2 * 1.96 * spread), 1.05, 0.17);
    expect(loadings.every((l, i) => lower.data[i] < l && l < upper.data[i])).toBe(true);
  });

  test("leave the fit as it is, move with it, and give the same bits in the worker", async () => {
    const fractions = [];
    const model = FactorAnalysis.fit(x, {
      ...options,
      onProgress: ({ fraction }) => fractions.push(fraction),
    });
    expect(model.loadings).toEqual(FactorAnalysis.fit(x, { ...options, resamples: 0 }).loadings);
    expect(fractions.filter((fraction) => fraction > 0.2).length).toBeGreaterThan(8);
    expect(await FactorAnalysis.fitAsync(x, options)).toEqual(model);
    expect(loadModel(JSON.stringify(model))).toStrictEqual(model);
    const [lower, upper] = Object.values(model.loadingIntervals).map(({ data }) =>
      data[0].toFixed(3),
    );
    expect(model.summary()).toMatch(new RegExp(`^0 +${lower} to ${upper} `, "m"));
    const turned = model.alignTo(model.loadings.toArray().map(([a, b]) => [b, -a]));
    expect(turned.loadingIntervals.upper.get(0, 1)).toBe(-model.loadingIntervals.lower.get(0, 0));
  });

  test("say when many cannot be fitted, and need rows", () => {
    const rare = mapEntries(x, (value, i, j) => (j === 9 ? Number(i < 2) : value));
    const { warnings } = FactorAnalysis.fit(rare, { ...options, ...quiet }).report;
    expect(warnings.at(-1).message).toMatch(/^\d+ of the 100 resamples could not be fitted/);
    expectError(
      () => FactorAnalysis.fit(new Moments().add(x), options),
      "option",
      /needs the rows/,
    );
  });
});
