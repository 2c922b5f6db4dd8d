import { FactorAnalysis, loadModel, Matrix, Moments } from "linear-factors";
import { describe, expect, test } from "vitest";
import { inForms } from "../../support/factors.js";
import { asAnswers, plantedScales } from "../../support/questionnaires.js";
import { mapEntries } from "../../support/random.js";
import * as la from "../support/algebra.js";
import { expectError, fixture, quiet, warningCodes } from "../support/calls.js";
import { answers, completeRows, peers } from "../support/questionnaires.js";

const { pattern } = peers;
const ordinal = { correlation: "polychoric" };

describe.each([
  ["complete rows", completeRows, {}, peers.complete],
  ["gaps", answers, {}, peers.gaps],
  ["polychoric correlations", answers, ordinal, peers.ordinal],
])("a pattern with %s", (_, x, options, lavaan) => {
  const fit = (data = x, more = {}) => FactorAnalysis.fit(data, { pattern, ...options, ...more });

  test("has lavaan's estimates, errors, indices and scores", () => {
    const model = fit();
    expect(model.factorNames).toEqual(["first", "second"]);
    const inUnits = options === ordinal ? [] : ["loadings", "standardErrors"];
    for (const name of [
      "standardizedLoadings",
      "factorCorrelation",
      "factorCorrelationErrors",
      ...inUnits,
    ]) {
      la.expectClose(model[name], lavaan[name], 2e-5);
    }
    const free = Object.values(pattern).flatMap((names, c) =>
      names.map((name) => model.standardizedErrors.get(x.featureNames.indexOf(name), c)),
    );
    la.expectClose(free, lavaan.standardizedErrors, 1e-5);
    expect(Object.keys(model.fitIndices)).toEqual(Object.keys(lavaan.fitIndices));
    la.expectClose(Object.values(model.fitIndices), Object.values(lavaan.fitIndices), 1e-4);
    la.expectClose(model.transform(x.toArray().slice(0, 5)), lavaan.scores, 5e-4);
  });

  test("is the same in the worker, saved, and beside a column that it does not name", async () => {
    const model = fit();
    expect(await FactorAnalysis.fitAsync(x, { pattern, ...options })).toEqual(model);
    expect(loadModel(JSON.stringify(model))).toStrictEqual(model);
    const rows = x.toArray().map((row, i) => [i % 3, ...row]);
    const wider = fit(Matrix.from(rows, { featureNames: ["group", ...x.featureNames] }));
    expect(wider.fitIndices).toEqual(model.fitIndices);
    expect(wider.standardErrors.toArray()).toEqual([[0, 0], ...model.standardErrors.toArray()]);
    la.expectClose(wider.transform(rows[0]), model.transform(x.row(0)), 1e-10);
  });

  test("has bootstrap intervals as wide as its errors say", () => {
    const steps = [];
    const model = fit(x, { resamples: 120, ...quiet, onProgress: (step) => steps.push(step) });
    const { lower, upper } = model.loadingIntervals;
    const ratio = (la.sum(upper.data) - la.sum(lower.data)) / la.sum(model.standardizedErrors.data);
    la.expectClose(ratio / (2 * 1.96), 1.03, 0.13);
    expect(steps.at(-1).snapshot().loadings).toEqual(model.loadings);
  });
});

test("a saved model of answers, with errors and intervals, opens whole and scores as it did", () => {
  const { saved, rows, scores } = fixture("saved/version-2/FactorAnalysis-answers");
  expect(loadModel(saved).toJSON()).toEqual(saved);
  la.expectClose(loadModel(saved).transform(rows), scores, 1e-8);
});

describe("a pattern", () => {
  const { truth, pattern: planted } = plantedScales([3, 3, 3], () => 0.7);
  const x = truth.sample(500);
  const fit = (own, data = x, more = {}) => FactorAnalysis.fit(data, { pattern: own, ...more });

  test("fits Moments as it does their rows, and traces the likelihood", () => {
    const model = fit(planted);
    la.expectClose(fit(planted, new Moments().add(x)).standardErrors, model.standardErrors, 1e-7);
    la.expectClose(model.report.trace.at(-1), model.score(x), 1e-10);
  });

  test("signs a factor by its first feature, and keeps names and errors with their factors", () => {
    const flipped = mapEntries(x, (value, _, j) => (j === 1 ? -value : value));
    const model = fit({ a: [1, 0, 2], b: [3, 4, 5] }, flipped);
    expect([...model.loadings.column(0).slice(0, 3)].map(Math.sign)).toEqual([-1, 1, -1]);
    const turned = model.alignTo(model.loadings.toArray().map(([a, b]) => [-b, a]));
    expect(turned.factorNames).toEqual(["b", "a"]);
    expect(turned.standardErrors.column(0)).toEqual(model.standardErrors.column(1));
    expect(turned.summary()).toMatch(/^standardizedLoadings +b +a /m);
  });

  test.each([{}, ordinal])("leaves out the pairs that no row has, with %o", (options) => {
    const rows = truth.sample(1500);
    const forms = inForms(options === ordinal ? asAnswers(rows) : rows, [[3], [6]]);
    const model = fit({ b: [3, 4, 5], c: [6, 7, 8] }, forms, { ...options, ...quiet });
    expect(model.fitIndices.dof).toBe(7);
    expect(model.fitIndices.pValue).toBeGreaterThan(0.01);
    expect(model.report.warnings[0].message).toMatch(/column 3 together with column 6/);
  });

  test.each([
    [{ a: [0, 1, 2], lone: [3] }, /factor "lone" has/],
    [{ pair: [0, 1] }, /factor "pair" fit/],
    [{ a: [0, 1, 2, 3], twin: [0, 1, 2, 3], c: [6, 7, 8] }, /factors "a" and "twin" fit/],
    [
      { all: [0, 1, 2, 3, 4, 5], part: [3, 4, 5], c: [6, 7, 8] },
      /columns 3, 4 and 5 on the factor.* "all"/,
    ],
  ])("%j is refused as not identified", (own, named) => {
    for (const [data, options] of [
      [x, {}],
      [asAnswers(x), ordinal],
    ]) {
      expectError(() => fit(own, data, options), "option", /not identified/);
      expectError(() => fit(own, data, options), "option", named);
    }
  });

  test("of two features is identified by another factor, if the two correlate", () => {
    const own = { pair: [0, 1], other: [3, 4, 5] };
    expect(fit(own).fitIndices.dof).toBe(4);
    const apart = plantedScales([3, 3], () => 0.7, 0).truth.covariance();
    const moments = Moments.fromCovariance(apart, { nSamples: 500 });
    expectError(() => fit(own, moments), "option", /not identified.*factor "pair"/);
  });

  test("warns of a variance or a correlation at its bound", () => {
    const ofMatrix = (entry, d) =>
      Moments.fromCovariance(
        la.identity(d).map((row, i) => row.map((one, j) => one || entry(i, j))),
        { nSamples: 200 },
      );
    const heywood = ofMatrix((i, j) => (i * j === 0 ? 0.1 : i * j === 6 ? 0.5 : 0.8), 4);
    expect(fit({ a: [1, 2, 3] }, heywood, quiet).report.warnings[0].message).toMatch(
      /uniqueness of column 1/,
    );
    const crossed = ofMatrix((i, j) => (i < 3 === j < 3 ? 0.4 : 0.45), 6);
    const model = fit({ a: [0, 1, 2], b: [3, 4, 5] }, crossed, quiet);
    expect([warningCodes(model), model.report.converged]).toEqual([["heywood"], true]);
    expect(model.report.warnings[0].message).toMatch(/factors "a" and "b"/);
  });

  test("is checked, with the options that it settles", () => {
    expectError(() => fit({ a: ["a", "b", "cc"] }, answers), "option", /Did you mean "c"/);
    expectError(() => fit({ a: ["a", "b", "c"] }), "option", /no featureNames/);
    expectError(() => fit({ a: [0, 1, 9] }), "option", /pattern\["a"\]\[2\] is 9/);
    expectError(() => fit({ a: [0, 1, 1] }), "option", /has 1 twice/);
    for (const own of [{}, [[0, 1, 2]], null]) expectError(() => fit(own), "option", /pattern is/);
    for (const more of [{ nComponents: 2 }, { rotation: "oblimin" }, { method: "paf" }]) {
      expectError(() => fit(planted, x, more), "option", /the pattern settles that/);
    }
  });
});
