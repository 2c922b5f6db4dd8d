import { FactorAnalysis, Matrix, PCA, PPCA } from "linear-factors";
import { describe, expect, test } from "vitest";
import * as la from "../support/algebra.js";
import { expectError, fixture, wine } from "../support/calls.js";
import { generator, mapEntries, planted, withGaps } from "../../support/random.js";

const worked = () =>
  FactorAnalysis.fromParameters({ loadings: [[2], [1], [-1]], noiseVariance: [0.5, 1, 0.25] });

describe("the worked example", () => {
  test("has the covariance W Wᵀ + Ψ", () => {
    la.expectClose(worked().covariance(), [4.5, 2, -2, 2, 2, -1, -2, -1, 1.25], 1e-15);
  });

  test("has the posterior mean 17/14 and variance 1/14", () => {
    const { means, covariance } = worked().posterior([3, 1, -1]);
    la.expectClose([means, covariance(0)], [17 / 14, 1 / 14], 1e-15);
    la.expectClose(worked().inverseTransform(means), [2.43, 1.21, -1.21], 0.005);
  });

  test("gives Bartlett scores without the prior's pull", () => {
    la.expectClose(worked().transform([3, 1, -1], { method: "bartlett" }), 17 / 13, 1e-15);
    expectError(
      () => worked().transform([NaN, NaN, NaN], { method: "bartlett" }),
      "rank",
      /Row 0 has 0/,
    );
  });

  test("gives a partly missing row its own posterior, and an empty row the prior", () => {
    const rows = [
      [3, null, undefined],
      [NaN, NaN, NaN],
    ];
    const { means, covariance } = worked().posterior(rows);
    la.expectClose([means, covariance(0), covariance(1)], [12 / 9, 0, 1 / 9, 1], 1e-15);
    la.expectClose(worked().scoreSamples(rows), [-1 - Math.log(9 * Math.PI) / 2, 0], 1e-14);
    const { distance, dof, pValue } = worked().outliers(rows);
    la.expectClose([distance, dof, pValue], [Math.SQRT2, 0, 1, 0, 0.157299207, 1], 1e-8);
  });
});

describe("a Gaussian model", () => {
  const { rows, densities, filled, ...parameters } = fixture("peers/python").gaps;

  test("scores and imputes incomplete rows as the full covariance does", () => {
    const model = FactorAnalysis.fromParameters(parameters);
    la.expectClose(model.scoreSamples(rows), densities, 1e-12);
    la.expectClose(model.score(rows), la.mean(densities), 1e-12);
    la.expectClose(model.impute(rows), filled, 1e-12);
  });

  test("has the same likelihood for W and W R", () => {
    const loadings = la.times(parameters.loadings, [
      [0.6, -0.8],
      [0.8, 0.6],
    ]);
    la.expectClose(
      FactorAnalysis.fromParameters({ ...parameters, loadings }).scoreSamples(rows),
      densities,
      1e-12,
    );
  });

  test("draws samples with its covariance, also with correlated factors", () => {
    const model = FactorAnalysis.fromParameters({
      ...parameters,
      factorCorrelation: [
        [1, 0.6],
        [0.6, 1],
      ],
    });
    const sample = model.sample(60_000, { seed: 3 });
    la.expectClose(la.covarianceOf(sample), model.covariance(), 0.08);
    expect(model.sample(2, { seed: 3 }).row(1)).toEqual(sample.row(1));
    expect(model.sample(2, { seed: 4 }).row(1)).not.toEqual(sample.row(1));
  });

  test("gives its own samples uniform p-values, and names the odd entry of an outlier", () => {
    const model = FactorAnalysis.fromParameters(parameters);
    const { pValue } = model.outliers(withGaps(model.sample(10_000), 0.15));
    la.expectClose(pValue.filter((p) => p < 0.05).length / 10_000, 0.05, 0.01);
    const odd = model.outliers(parameters.mean.map((value, j) => value + 30 * (j === 2)));
    expect(odd.pValue[0]).toBeLessThan(1e-10);
    expect(odd.residuals.data.indexOf(Math.max(...odd.residuals.data))).toBe(2);
  });
});

describe("PPCA", () => {
  const { x } = planted({ n: 500, d: 7, k: 2 });

  test("has W = U (Λ − σ² I)^½, with σ² the mean of the dropped eigenvalues", () => {
    const pca = PCA.fit(x);
    const values = pca.explainedVariance.map((value) => (value * 499) / 500);
    const noise = la.mean(values.slice(2));
    const model = PPCA.fit(x);
    expect(model.nComponents).toBe(2);
    la.expectRelative(model.noiseVariance, noise, 1e-10);
    const lengths = la.diagonal([0, 1].map((c) => Math.sqrt(values[c] - noise)));
    la.expectClose(
      model.loadings,
      la.times(
        pca.loadings.toArray().map((row) => row.slice(0, 2)),
        lengths,
      ),
      1e-10,
    );
  });

  test("tends to the projection and the whitened scores as σ² falls", () => {
    const pca = PCA.fit(x, { nComponents: 2, whiten: true });
    const loadings = la.times(pca.loadings, la.diagonal(pca.explainedVariance.map(Math.sqrt)));
    const model = PPCA.fromParameters({ loadings, mean: pca.mean, noiseVariance: 1e-10 });
    la.expectClose(model.transform(x), pca.transform(x), 1e-8);
    la.expectClose(
      model.inverseTransform(model.transform(x)),
      pca.inverseTransform(pca.transform(x)),
      1e-8,
    );
  });

  test("reaches the closed form by EM", () => {
    const [em, closed] = ["em", "auto"].map((method) => PPCA.fit(x, { nComponents: 2, method }));
    la.expectClose(em.loadings, closed.loadings, 1e-4);
    la.expectClose(em.report.trace.at(-1), closed.score(x), 1e-8);
  });

  test.each([1e3, 1e6])(
    "reaches it too when one column is %d times larger, with gaps or without",
    (factor) => {
      const lopsided = mapEntries(x, (value, i, j) => (j === 0 ? factor * value : value));
      const closed = PPCA.fit(lopsided, { nComponents: 2 });
      la.expectClose(
        PPCA.fit(lopsided, { nComponents: 2, method: "em" }).score(lopsided),
        closed.score(lopsided),
        1e-3,
      );
      const gappy = withGaps(lopsided, 0.05);
      expect(PPCA.fit(gappy, { nComponents: 2 }).score(gappy)).toBeGreaterThan(
        closed.score(gappy) - 1e-3,
      );
    },
  );

  test("stays in the data's units when it scales", () => {
    const model = PPCA.fit(wine(), { nComponents: 12, scale: true });
    la.expectRelative(model.covariance(), la.covarianceOf(wine()), 1e-7);
  });

  test.each([
    [150, 25, 0.3],
    [300, 20, 0.5],
    [50, 200, 0.2],
  ])("finds the rank of %i × %i with a share of %d missing", (n, d, share) => {
    expect(PPCA.fit(withGaps(planted({ n, d, k: 3, noise: 1 }).x, share)).nComponents).toBe(3);
  });

  test("recovers planted noise, rank and entries with 30% missing", () => {
    const truth = planted({ n: 1500, d: 20, k: 3, noise: 0.5 }).x;
    const gappy = withGaps(truth, 0.3);
    const model = PPCA.fit(gappy);
    expect([model.nComponents, model.report.converged]).toEqual([3, true]);
    la.expectClose(model.noiseVariance, 0.25, 0.01);
    const errors = model.impute(gappy).data.map((value, i) => (value - truth.data[i]) ** 2);
    expect(la.mean(errors.filter((_, i) => Number.isNaN(gappy.data[i])))).toBeLessThan(0.35);
    expect(la.sum(errors.filter((_, i) => !Number.isNaN(gappy.data[i])))).toBe(0);
  });
});

describe.each([
  [PPCA, "auto"],
  [PPCA, "em"],
  [FactorAnalysis, "ml"],
  [FactorAnalysis, "em"],
])("%o by %s, with missing entries,", (Model, method) => {
  const x = withGaps(planted({ n: 400, d: 7, k: 2, noise: (j) => 0.4 + j / 10 }).x, 0.25);

  test("never lowers the likelihood, and reports the model's own", () => {
    const model = Model.fit(x, { nComponents: 2, method });
    la.expectRising(model.report.trace);
    la.expectClose(model.report.trace.at(-1), model.score(x), 1e-10);
  });

  test("ends at a maximum of the observed entries' likelihood", () => {
    const model = Model.fit(x, { nComponents: 2, method });
    const { normal } = generator(1);
    const nudge = (values) => values.map((value) => value + 2e-3 * normal());
    for (let trial = 0; trial < 20; trial++) {
      const { noiseVariance: noise, loadings, mean } = model;
      const nudged = Model.fromParameters({
        loadings: new Matrix({ ...loadings, data: nudge(loadings.data) }),
        mean: nudge(mean),
        noiseVariance: Model === PPCA ? nudge([noise])[0] : nudge(noise),
      });
      expect(nudged.score(x)).toBeLessThan(model.score(x));
    }
  });
});
