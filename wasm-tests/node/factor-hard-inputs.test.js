// Ordinary inputs on which a plain implementation of the Gaussian models goes wrong in silence.
import {
  bartlettSphericity,
  FactorAnalysis,
  kmo,
  loadModel,
  Moments,
  parallelAnalysis,
  parallelAnalysisAsync,
  PCA,
  PPCA,
} from "linear-factors";
import { describe, expect, test } from "vitest";
import { blockLoadings, inForms, standardModel, withRareColumn } from "../../support/factors.js";
import { generator, mapEntries, matrix, planted, table, withGaps } from "../../support/random.js";
import * as la from "../support/algebra.js";
import { expectError, quiet, warningCodes } from "../support/calls.js";

const twoFactors = standardModel(blockLoadings([6, 6], (_, j) => 0.6 + 0.05 * (j % 5)));
const asTable = (correlations, more) =>
  Moments.fromCovariance(correlations, { nSamples: 500, ...more });

describe("one factor for two blocks of items", () => {
  // Each block is a local optimum. One start finds the tighter block by "ml", and the larger by "em".
  const blocks = (...strengths) => standardModel(blockLoadings([8, 5], (c) => strengths[c]));

  test.each([
    ["ml", [0.84, 0.91], [0.84, 0]],
    ["em", [0.8, 0.94], [0, 0.94]],
  ])("by %s takes the block that is most likely", (method, strengths, [first, second]) => {
    const moments = asTable(blocks(...strengths).covariance());
    const model = FactorAnalysis.fit(moments, { nComponents: 1, method });
    const expected = [...Array(8).fill(first), ...Array(5).fill(second)];
    la.expectClose(model.standardizedLoadings.column(0), expected, 1e-3);
    la.expectRising(model.report.trace);
  });

  test("takes it with gaps too", () => {
    const rows = withGaps(blocks(0.84, 0.91).sample(2000), 0.1);
    const { communalities } = FactorAnalysis.fit(rows, { nComponents: 1 });
    la.expectClose([communalities[0], communalities[12]], [0.84 ** 2, 0], 0.05);
  });
});

describe("uneven gaps", () => {
  const forms = [
    [0, 1, 2, 3],
    [8, 9, 10, 11],
  ];
  const inTwoForms = (seed) => inForms(twoFactors.sample(1000, { seed }), forms);

  test.each(["ml", "minres"])("in two forms give %s the planted model, and its dof", (method) => {
    const model = FactorAnalysis.fit(inTwoForms(1), { method, ...quiet });
    expect([model.nComponents, model.fitIndices.dof]).toEqual([2, 27]);
    la.expectClose(model.communalities, twoFactors.communalities, 0.1);
    expect(model.fitIndices.srmr).toBeLessThan(0.03);
    expect(model.report.warnings).toEqual([
      {
        code: "uneven-gaps",
        message: expect.stringMatching(/0, 1, 2 and 3 together with columns 8, 9, 10 and 11/),
      },
    ]);
  });

  test("in two forms leave statistics that follow their chi-square laws", () => {
    const draws = Array.from({ length: 12 }, (_, seed) => {
      const { fitIndices } = FactorAnalysis.fit(inTwoForms(seed), { nComponents: 2, ...quiet });
      const noise = inForms(matrix(1000, 12, generator(seed).normal), forms);
      return [fitIndices, bartlettSphericity(noise)].map(({ chiSquare, dof }) => chiSquare / dof);
    });
    la.expectClose(la.transpose(draws).map(la.mean), [1, 1], 0.2);
  });

  test("in two forms lead PPCA to the sign that links them", () => {
    const { x } = planted({
      n: 150,
      d: 15,
      k: 3,
      noise: 0.05,
      seed: 92,
      strength: (c) => 0.5 ** c,
    });
    const rows = inForms(x, [
      [0, 1, 2, 3, 4],
      [10, 11, 12, 13, 14],
    ]);
    const score = (data) => PPCA.fit(data, { nComponents: 3 }).score(rows);
    expect(score(rows)).toBeGreaterThan(score(x));
  });

  test.each([30, 8])("with an item that %i of 1,000 answered add no factor", (entries) => {
    for (let seed = 0; seed < 4; seed++) {
      const rows = withRareColumn(twoFactors.sample(1000, { seed }), 5, entries);
      const model = FactorAnalysis.fit(rows, quiet);
      expect([model.nComponents, model.fitIndices.dof]).toEqual([2, 43]);
      for (const { report } of [model, PPCA.fit(rows, { nComponents: 2, ...quiet })]) {
        expect(report.warnings).toContainEqual({
          code: "uneven-gaps",
          message: expect.stringContaining(`column 5 rest on as few as ${entries} rows`),
        });
      }
    }
  });
});

describe.each([PCA, PPCA, FactorAnalysis])("$declared.type of a correlation matrix", (Model) => {
  const answers = mapEntries(twoFactors.sample(500), (z) =>
    Math.min(6, Math.max(1, Math.round(3.8 + 1.3 * z))),
  );
  const moments = new Moments().add(answers);
  const { mean } = moments;
  const standardDeviations = mean.map((_, j) => Math.sqrt(moments.covariance().get(j, j)));
  const standardized = mapEntries(answers, (x, i, j) => (x - mean[j]) / standardDeviations[j]);
  const correlations = la.covarianceOf(standardized, 1);
  const fit = (data) => Model.fit(data, { nComponents: 2, ...quiet });
  const model = fit(asTable(correlations));

  test("refuses raw answers, and says how to give their units", () => {
    const yesOrNo = mapEntries(answers, (value) => Number(value > 3));
    const centredSeconds = mapEntries(standardized, (z) => 40 * z);
    const methods = ["transform", "score", "impute", "outliers", "reconstructionError"];
    for (const rows of [answers, answers.row(0), yesOrNo, centredSeconds]) {
      for (const method of methods.filter((name) => name in model)) {
        expectError(() => model[method](rows), "option", /nSamples, mean, standardDeviations/);
      }
    }
    expectError(() => loadModel(model.toJSON()).transform(answers), "option", /look raw/);
    expectError(() => fit(asTable(moments.covariance())).transform(answers), "option", /look raw/);
    expectError(() => asTable(correlations).add(answers), "option", /look raw/);
  });

  test("scores standardized rows, together, alone or extreme", () => {
    la.expectClose(model.transform(standardized), fit(standardized).transform(standardized), 1e-6);
    const rows = [...standardized.toArray(), Array(12).fill(2.5), [9.5, ...Array(11).fill(0)]];
    for (const row of [...rows, la.identity(12)]) la.expectFinite(model.transform(row));
  });

  test("scores raw answers, given their means and deviations", () => {
    const whole = fit(asTable(correlations, { mean, standardDeviations }));
    la.expectClose(whole.transform(answers), fit(answers).transform(answers), 1e-6);
  });
});

describe("a correlation matrix with a negative eigenvalue", () => {
  // With 1 on the diagonal and r elsewhere the least eigenvalue is 1 + 3 r, so the nearest has −⅓.
  const even = (r) => table(4, 4, (i, j) => (i === j ? 1 : r));

  test("is smoothed to the nearest valid one, with a warning", () => {
    const model = PCA.fit(asTable(even(-0.3533)), quiet);
    la.expectClose(model.explainedVariance, [4 / 3, 4 / 3, 4 / 3, 0], 1e-3);
    expect(model.report.warnings).toEqual([
      { code: "smoothed", message: expect.stringContaining("eigenvalue -0.0599") },
    ]);
  });

  test("gives factors but no test of fit, and the tools warn too", () => {
    const correlations = standardModel(blockLoadings([6], () => 0.9))
      .covariance()
      .toArray();
    correlations[0][1] = correlations[1][0] = correlations[0][2] = correlations[2][0] = 0.97;
    correlations[1][2] = correlations[2][1] = 0.75;
    const model = FactorAnalysis.fit(asTable(correlations), { nComponents: 1, ...quiet });
    expect(warningCodes(model)).toContain("smoothed");
    expect(Object.keys(model.fitIndices)).toEqual(["dof", "srmr"]);
    la.expectClose(model.standardizedLoadings.column(0), Array(6).fill(0.9), 0.11);
    const codes = [];
    for (const tool of [kmo, bartlettSphericity, parallelAnalysis]) {
      tool(asTable(correlations), { onWarning: ({ code }) => codes.push(code) });
    }
    expect(codes).toEqual(Array(3).fill("smoothed"));
  });

  test("is refused if an entry has the wrong sign, or is above 1", () => {
    for (const value of [-0.8, 8]) {
      const correlations = even(0.8);
      correlations[1][3] = correlations[3][1] = value;
      expectError(() => PCA.fit(asTable(correlations)), "rank", /columns 1 and 3, which is/);
    }
  });
});

describe.each([PPCA, FactorAnalysis])("outliers after a small fit of $declared.type", (Model) => {
  test.each([
    { n: 50, d: 50, k: 5, gaps: 0 },
    { n: 100, d: 50, k: 5, gaps: 0 },
    { n: 25, d: 8, k: 2, gaps: 0 },
    { n: 60, d: 20, k: 3, gaps: 0.25 },
  ])("are one in a hundred at p < 0.01, for %o", ({ n, d, k, gaps }) => {
    const shares = Array.from({ length: 12 }, (_, seed) => {
      const noise = Model === PPCA ? 1 : (j) => 0.6 + (j % 4) / 3;
      const rows = withGaps(planted({ n: n + 500, d, k, noise, seed }).x, gaps, seed).toArray();
      const model = Model.fit(rows.slice(0, n), { nComponents: k, ...quiet });
      const { pValue } = model.outliers(rows.slice(n));
      return [0.01, 0.5].map((level) => la.mean(pValue.map((p) => Number(p < level))));
    });
    const [rare, half] = la.transpose(shares).map(la.mean);
    expect(rare).toBeGreaterThan(0.003);
    expect(rare).toBeLessThan(0.02);
    la.expectClose(half, 0.5, 0.1);
  });
});

test("outliers of a model from parameters follow the chi-square law", () => {
  const model = PPCA.fromParameters({ loadings: [[2], [1]], noiseVariance: 0.5 });
  const { distance, pValue } = model.outliers([3, -1]);
  la.expectRelative(pValue, [Math.exp(-(distance[0] ** 2) / 2)], 1e-10);
});

describe("a tolerance finer than rounding", () => {
  const rows = twoFactors.sample(300);

  test.each([
    ["ml", FactorAnalysis, rows],
    ["minres", FactorAnalysis, rows],
    ["em", FactorAnalysis, rows],
    ["ml", FactorAnalysis, withGaps(rows, 0.1)],
    ["em", PPCA, rows],
    ["auto", PPCA, withGaps(rows, 0.1)],
  ])("stalls %s at the optimum, and the report says so", (method, Model, x) => {
    const fit = (tolerance) => Model.fit(x, { nComponents: 2, method, tolerance });
    expect(fit(1e-300).report).toMatchObject({ reason: "stalled", converged: true });
    expect(fit().report.reason).toBe("tolerance");
    la.expectClose(fit(1e-300).score(x), fit().score(x), 1e-7);
  });
});

describe("progress", () => {
  const rows = twoFactors.sample(300);

  test("comes from parallel analysis, which it can stop", async () => {
    const fractions = [];
    const onProgress = ({ fraction }) => fractions.push(fraction);
    const result = parallelAnalysis(rows, { onProgress });
    la.expectRising([0, ...fractions]);
    expect([fractions[0] < 0.3, fractions.at(-1)]).toEqual([true, 1]);
    expect(await parallelAnalysisAsync(rows, { onProgress })).toEqual(result);
    const controller = new AbortController();
    const options = { signal: controller.signal, onProgress: () => controller.abort() };
    expect(() => parallelAnalysis(rows, options)).toThrow(/abort/);
  });

  test.each([
    [FactorAnalysis, rows],
    [FactorAnalysis, withGaps(rows, 0.1)],
    [PPCA, withGaps(rows, 0.1)],
  ])("comes at iteration 0 while a fit counts its components (%#)", (Model, x) => {
    const steps = [];
    const { report } = Model.fit(x, { onProgress: (step) => steps.push(step) });
    const counting = steps.filter(({ iteration }) => iteration === 0);
    expect(counting[0].fraction).toBeLessThan(0.3);
    la.expectClose(counting[0].objective, counting[0].snapshot().score(x), 1e-3);
    expect(steps.slice(counting.length).map(({ objective }) => objective)).toEqual([
      ...report.trace,
    ]);
  });
});

test("parallel analysis has the same thresholds either side of 100 columns", () => {
  const scaled = (d) => {
    const moments = Moments.fromCovariance(la.identity(d), { nSamples: 4 * d + 1 });
    const { thresholds, principal } = parallelAnalysis(moments, { simulations: 100 });
    return [thresholds, principal.thresholds].map((values) => [
      values[0],
      values[9],
      values.at(-1),
    ]);
  };
  la.expectClose(scaled(101), scaled(100), 0.03);
});
