// Rotation, fits about zero, and removal.
import { loadModel, Matrix, Moments, PCA, SFA } from "linear-factors";
import { describe, expect, test } from "vitest";
import { asFloats, mapEntries, planted } from "../../support/random.js";
import * as la from "../support/algebra.js";
import { expectError, fixture, iris, wine } from "../support/calls.js";

describe("rotated PCA", () => {
  const { rotations } = fixture("peers/principal");
  const fit = (rotation, more) =>
    PCA.fit(wine(), { nComponents: 3, scale: true, rotation, ...more });

  test.each(Object.keys(rotations))("with %s equals psych::principal", (rotation) => {
    const peer = rotations[rotation];
    const model = fit(rotation, { whiten: true }).alignTo(peer.loadings);
    const tolerance = rotation === "promax" ? 5e-3 : 1e-5; // R stops promax's varimax early.
    la.expectClose(model.standardizedLoadings, peer.loadings, tolerance);
    la.expectClose(model.transform(wine().toArray().slice(0, 3)), peer.firstScores, tolerance);
    la.expectClose(model.explainedVariance, peer.variances, 2 * tolerance);
  });

  test.each([true, false])("keeps the reconstruction and the distances, with scale %s", (scale) => {
    const [plain, turned] = ["none", "oblimin"].map((rotation) => fit(rotation, { scale }));
    const x = wine();
    const scores = turned.transform(x);
    la.expectClose(
      turned.inverseTransform(scores),
      plain.inverseTransform(plain.transform(x)),
      1e-6,
    );
    la.expectClose(la.covarianceOf(scores, 1), turned.factorCorrelation, 1e-8);
    la.expectClose(
      la.sum(turned.explainedVarianceRatio),
      la.sum(plain.explainedVarianceRatio),
      1e-9,
    );
    la.expectRelative(turned.outliers(x).t2, plain.outliers(x).t2, 1e-6);
    la.expectRelative(turned.outliers(x).q, plain.outliers(x).q, 1e-6);
    expect(loadModel(JSON.stringify(turned))).toStrictEqual(turned);
  });

  test("has correlations as its standardized loadings, in any units", () => {
    const model = fit("varimax", { scale: false });
    const scores = model.transform(wine());
    const expected = la
      .transpose(wine())
      .map((column) => la.transpose(scores).map((h) => la.correlation(column, h)));
    la.expectClose(model.standardizedLoadings, expected, 1e-8);
  });

  test("does not guess at deviations that were never saved", () => {
    const saved = { ...PCA.fit(iris()).toJSON(), deviations: undefined };
    expectError(() => loadModel(saved).standardizedLoadings, "option", /Fit it again/);
  });
});

describe("PCA with center: false", () => {
  test.each([
    ["tall", 200, 8, 3],
    ["wide", 12, 60, 3],
    ["wide, in full", 12, 60, 12],
    ["large", 500, 400, 2],
  ])("is the SVD of %s rows", (_, n, d, nComponents) => {
    const { x } = planted({ n, d, k: 4, strength: (c) => 1 / (1 + c) });
    // Rows and their negatives have the same products, and a mean of zero.
    const mirrored = [...x.toArray(), ...x.toArray().map((row) => row.map((value) => -value))];
    const expected = PCA.fit(mirrored, { nComponents });
    for (const data of [x, asFloats(x), new Moments().add(x)]) {
      const model = PCA.fit(data, { nComponents, center: false });
      expect(model.mean.every((value) => value === 0)).toBe(true);
      la.expectClose(model.loadings, expected.loadings, 1e-4);
      la.expectRelative(model.explainedVarianceRatio, expected.explainedVarianceRatio, 1e-5);
    }
  });

  test("scales by the deviations, and keeps a constant column", () => {
    const x = mapEntries(iris(), (value, i, j) => (j === 1 ? 7 : value));
    const model = PCA.fit(x, { center: false, scale: true });
    la.expectClose(model.scale, PCA.fit(x, { scale: true }).scale, 0);
    la.expectClose(model.inverseTransform(model.transform(x)), x, 1e-10);
  });
});

describe("remove", () => {
  const x = wine();
  const without = (model, indices) =>
    mapEntries(model.transform(x), (value, i, c) => (indices.includes(c) ? 0 : value));

  test.each([
    ["PCA", PCA.fit(x, { scale: true, whiten: true })],
    ["rotated PCA", PCA.fit(x, { scale: true, rotation: "promax" })],
    ["SFA", SFA.fit(x)],
  ])("of a full %s leaves the other components", async (_, model) => {
    const cleaned = model.remove(x, [2, 0, 2]);
    la.expectClose(cleaned, model.inverseTransform(without(model, [0, 2])), 1e-7);
    expect(await model.removeAsync(x, [2, 0])).toEqual(cleaned);
    expect(model.remove(x, [])).toEqual(x);
    expectError(() => model.remove(x, [13]), "option", /indices\[0\] is 13/);
  });

  test("of an expanded SFA leaves rows that are uncorrelated with that feature", () => {
    const rows = Matrix.from(planted({ n: 300, d: 3, k: 2 }).x);
    const options = { sequenceLengths: [100, 200] };
    const model = SFA.fit(rows, { degree: 2, lags: 1, nComponents: 2, ...options });
    const cleaned = model.remove(rows, [1], options);
    expect([cleaned.rows, cleaned.cols]).toEqual([298, 3]);
    const feature = model.transform(rows, options).column(1);
    la.expectClose(
      la.transpose(cleaned).map((column) => la.correlation(column, feature)),
      [0, 0, 0],
      1e-9,
    );
  });
});
