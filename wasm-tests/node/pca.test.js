import { Matrix, Moments, PCA, PPCA } from "linear-factors";
import { describe, expect, test } from "vitest";
import * as la from "../support/algebra.js";
import { digits, expectError, fixture, iris, quiet, warningCodes, wine } from "../support/calls.js";
import { asFloats, generator, mapEntries, matrix, planted, table } from "../../support/random.js";

const peers = fixture("peers/python");

/** ‖C w − λ w‖ / λ for each component, with C applied through the rows. */
function eigenResiduals(x, model) {
  const centred = mapEntries(
    Matrix.from({ ...x, data: Float64Array.from(x.data) }),
    (value, i, j) => value - model.mean[j],
  );
  return la.transpose(model.loadings).map((w, c) => {
    const image = w.map((value) => -model.explainedVariance[c] * value);
    for (let i = 0; i < x.rows; i++) {
      const row = centred.row(i);
      let score = 0;
      for (let j = 0; j < x.cols; j++) score += row[j] * w[j];
      for (let j = 0; j < x.cols; j++) image[j] += (score * row[j]) / (x.rows - 1);
    }
    return Math.sqrt(la.dot(image, image)) / model.explainedVariance[c];
  });
}

describe("PCA against scikit-learn", () => {
  test.each([
    ["iris", iris(), 4],
    ["wine", wine(), 13],
    ["wide", wine().toArray().slice(0, 8), 5],
  ])("equals the full SVD on %s", (name, x, nComponents) => {
    const model = PCA.fit(x, { nComponents });
    const peer = peers.pca[name];
    la.expectRelative(model.explainedVariance, peer.explainedVariance, 1e-9);
    la.expectRelative(model.explainedVarianceRatio, peer.explainedVarianceRatio, 1e-9);
    la.expectClose(la.transpose(model.loadings), peer.components, 1e-9);
    la.expectClose(model.transform(la.rowsOf(x).slice(0, 3)), peer.firstScores, 1e-8);
  });

  test("makes the same choice by Minka's rule", () => {
    const counts = peers.minka.map(({ x }) => PCA.fit(x, { nComponents: "mle" }).nComponents);
    expect(counts).toEqual(peers.minka.map(({ count }) => count));
  });
});

describe("PCA", () => {
  test("has a mean squared error equal to the dropped eigenvalues", () => {
    const x = digits();
    const dropped = PCA.fit(x).explainedVariance.slice(10);
    const error = PCA.fit(x, { nComponents: 10 }).reconstructionError(x);
    la.expectRelative(error, (la.sum(dropped) * (x.rows - 1)) / x.rows, 1e-10);
  });

  test("keeps as many components as the rank by default", () => {
    expect(PCA.fit(digits()).nComponents).toBe(61);
  });

  test("makes Minka's choice despite a repeated row or column", () => {
    const wide = planted({ n: 50, d: 200, k: 3, noise: 1 }).x.toArray();
    const tall = planted({ n: 500, d: 20, k: 3, noise: 1 }).x.toArray();
    expect(PCA.fit([...wide, wide[0]], { nComponents: "mle" }).nComponents).toBeLessThanOrEqual(4);
    expect(
      PCA.fit(
        tall.map((row) => [...row, row[0]]),
        { nComponents: "mle" },
      ).nComponents,
    ).toBeLessThanOrEqual(4);
  });

  test("keeps the fewest components that reach a share of the variance", () => {
    const counts = [0.9, 0.95, 0.99, 1].map(
      (share) => PCA.fit(iris(), { varianceToKeep: share }).nComponents,
    );
    expect(counts).toEqual([1, 2, 3, 4]);
    expectError(
      () => PCA.fit(iris(), { varianceToKeep: 0.9, nComponents: 2 }),
      "option",
      /not both/,
    );
  });

  test("whitens and scales, and undoes both", () => {
    const x = wine();
    const model = PCA.fit(x, { whiten: true, scale: true });
    const scores = model.transform(x);
    la.expectClose(la.covarianceOf(scores, 1), la.identity(13), 1e-10);
    la.expectClose(la.sum(model.explainedVariance), 13, 1e-10);
    la.expectClose(la.times(la.transpose(model.loadings), model.loadings), la.identity(13), 1e-12);
    la.expectRelative(model.inverseTransform(scores), x, 1e-10);
  });

  test("solves C − λ Ċ under a slowness penalty", () => {
    const { normal } = generator(3);
    const x = table(
      400,
      3,
      (t, j) => [Math.sin(t / 30), 3 * normal(), normal()][j] + 0.1 * normal(),
    );
    const steps = x
      .slice(1)
      .map((row, t) => row.map((value, j) => (value - x[t][j]) / Math.sqrt(399)));
    const objective = la.plus(la.covarianceOf(x), la.times(la.transpose(steps), steps), -2);
    const { loadings } = PCA.fit(x, { nComponents: 1, slownessPenalty: 2 });
    const [[value]] = la.times(la.transpose(loadings), objective, loadings);
    la.expectClose(la.times(objective, loadings), la.times(loadings, [[value]]), 1e-10);
    expect(loadings.get(0, 0)).toBeGreaterThan(0.99);
    expect(PCA.fit(x, { nComponents: 1 }).loadings.get(1, 0)).toBeGreaterThan(0.99);
  });

  test("warns of components past the rank, and refuses to whiten them", () => {
    const { x } = planted({ n: 50, d: 5, k: 2, noise: 0 });
    const model = PCA.fit(x, { nComponents: 4, ...quiet });
    expect(warningCodes(model)).toEqual(["rank-deficient"]);
    expect([...model.explainedVariance.slice(2)]).toEqual([0, 0]);
    expectError(() => PCA.fit(x, { nComponents: 4, whiten: true }), "rank", /rank 2/);
  });

  test("takes only orthonormal loadings as parameters", () => {
    expect(
      PCA.fromParameters({ loadings: [[0.6], [-0.8]] }).transform([3, -4]).data[0],
    ).toBeCloseTo(5);
    expectError(() => PCA.fromParameters({ loadings: [[2], [1]] }), "option", /orthonormal/);
  });
});

describe("each route to the components is exact", () => {
  const decaying = (n, d) => planted({ n, d, k: 12, noise: 0.2, strength: (c) => 1 / (1 + c) }).x;

  test.each([
    ["a few of 768 columns", 900, 768, 3],
    ["many of 400 columns", 900, 400, 40],
    ["wide rows", 60, 3000, 10],
    ["a few of 4,096 columns", 500, 4096, 2],
  ])("for %s", (_, n, d, nComponents) => {
    const x = decaying(n, d);
    const model = PCA.fit(x, { nComponents });
    expect(Math.max(...eigenResiduals(x, model))).toBeLessThan(1e-9);
    la.expectRelative(
      PCA.fit(asFloats(x), { nComponents }).explainedVariance,
      model.explainedVariance,
      1e-4,
    );
  });

  test.each([
    ["near zero", (value) => value, {}],
    ["far from zero", (value, j) => value + 1000 * j, {}],
    ["of huge values", (value) => 1e30 * value, {}],
    ["of tiny values", (value) => 1e-30 * value, {}],
    ["in mixed units", (value, j) => value * 10 ** ((j % 41) - 20), { scale: true }],
    ["with one dominant axis", (value, j, i) => value + 20 * Math.sin(i), {}],
  ])("for a few axes of floats %s", (_, change, options) => {
    const floats = asFloats(mapEntries(decaying(700, 400), (value, i, j) => change(value, j, i)));
    const exact = PCA.fit(new Moments().add(floats), { nComponents: 80, ...options });
    for (const nComponents of [3, 12, 40]) {
      const model = PCA.fit(floats, { nComponents, ...options });
      la.expectRelative(
        model.explainedVariance,
        exact.explainedVariance.slice(0, nComponents),
        1e-4,
      );
      expect(la.dot(model.loadings.column(2), exact.loadings.column(2))).toBeCloseTo(1, 6);
    }
  });

  test("for wide rows, scaled, and names a bad entry in a late column", () => {
    const x = mapEntries(decaying(20, 900), (value, i, j) => (j === 500 ? 7 : value * (1 + j)));
    const options = { nComponents: 4, scale: true };
    const [model, exact] = [x, new Moments().add(x)].map((data) => PCA.fit(data, options));
    la.expectRelative(model.explainedVariance, exact.explainedVariance, 1e-9);
    la.expectClose(model.loadings, exact.loadings, 1e-8);
    const spoilt = mapEntries(x, (value, i, j) => (i === 3 && j === 850 ? Infinity : value));
    expectError(() => PCA.fit(spoilt), "non-finite", /Row 3, column 850/);
  });

  test("for the lags of three equal tones, whose six eigenvalues are one", () => {
    for (let phase = 1; phase <= 400; phase++) {
      const tone = (t, c) => Math.cos((2 * Math.PI * c * t) / 128 + phase * c * c);
      const signal = Array.from({ length: 256 }, (_, t) => tone(t, 1) + tone(t, 2) + tone(t, 3));
      const model = PCA.fit(
        matrix(128, 128, (i, j) => signal[i + j]),
        quiet,
      );
      la.expectClose(model.explainedVarianceRatio, new Array(6).fill(1 / 6), 1e-12);
    }
  });

  test("for floats with a column that has all but underflowed", () => {
    const x = mapEntries(matrix(2000, 300, generator(1).flat, Float32Array), (value, i, j) =>
      j === 7 ? 1e-41 * (i === 5) : value,
    );
    const exact = PCA.fit(new Moments().add(x), { nComponents: 20 });
    la.expectRelative(
      PCA.fit(x, { nComponents: 20 }).explainedVariance,
      exact.explainedVariance,
      1e-4,
    );
  });

  test("for the faint noise that PPCA finds beyond a few axes of floats", () => {
    const x = asFloats(planted({ n: 700, d: 400, k: 3, noise: 1e-3 }).x);
    const [found, exact] = [x, new Moments().add(x)].map((data) =>
      PPCA.fit(data, { nComponents: 3, ...quiet }),
    );
    expect(found.noiseVariance / exact.noiseVariance).toBeCloseTo(1, 4);
  });

  test.each([
    ["that fall evenly", (j) => 130 - j],
    ["in tied groups", (j) => 1 + Math.floor(j / 13)],
    ["a hair apart", (j) => 1 + 1e-13 * j],
    ["over ten decades", (j) => 10 ** (-j / 13)],
  ])("for all of 130 components, with variances %s", (_, variance) => {
    const { normal } = generator(2);
    const values = Array.from({ length: 130 }, (_, j) => variance(j));
    // Three reflections mix the axes.
    const covariance = [0, 1, 2].reduce((inner) => {
      const u = values.map(normal);
      const mirror = la.plus(la.identity(130), la.times(la.transpose([u]), [u]), -2 / la.dot(u, u));
      return la.times(mirror, inner, mirror);
    }, la.diagonal(values));
    const model = PCA.fit(Moments.fromCovariance(covariance, { nSamples: 1e6 }));
    const axes = la.transpose(model.loadings);
    const tolerance = 1e-13 * Math.max(...values);
    la.expectClose(
      model.explainedVariance,
      values.toSorted((a, b) => b - a),
      tolerance,
    );
    la.expectClose(la.times(axes, model.loadings), la.identity(130), 1e-13);
    la.expectClose(
      la.times(axes, covariance),
      la.times(la.diagonal([...model.explainedVariance]), axes),
      tolerance,
    );
  });

  test.each([
    ["0 or 1", ({ uniform }, j) => Number(uniform() < 0.5 / (1 + j / 20))],
    [
      "rare spikes",
      ({ normal, uniform }, j) => (normal() + (uniform() < 0.002 ? 500 : 0)) / (9 + j),
    ],
    [
      "pairs that nearly agree",
      ({ normal }, j, i) => 30 * Math.sin(i * (1 + (j >> 1))) * (j < 8) + normal(),
    ],
  ])("for many axes of floats that are %s", (_, entry) => {
    const random = generator(6);
    const x = matrix(1100, 261, (i, j) => entry(random, j, i), Float32Array);
    const [model, exact] = [x, new Moments().add(x)].map((data) =>
      PCA.fit(data, { nComponents: 30 }),
    );
    la.expectRelative(model.explainedVariance, exact.explainedVariance, 2e-5);
  });

  test("on pure noise, whose spectrum is flat", () => {
    const x = matrix(600, 450, generator(4).normal);
    const all = PCA.fit(x).explainedVariance;
    la.expectRelative(PCA.fit(x, { nComponents: 2 }).explainedVariance, all.slice(0, 2), 1e-9);
  });

  test("when the leading eigenvalue is repeated many times", () => {
    const d = 640;
    const spread = (j) => (j < 7 ? 10 : 9 * 0.9 ** j + 0.01);
    const x = matrix(2 * d, d, (i, j) => (i >> 1 === j ? (-1) ** i * spread(j) : 0));
    const expected = Array.from({ length: 8 }, (_, j) => (2 * spread(j) ** 2) / (2 * d - 1));
    la.expectRelative(PCA.fit(x, { nComponents: 8 }).explainedVariance, expected, 1e-9);
  });
});
