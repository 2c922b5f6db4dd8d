import { loadModel, Matrix, Moments, PCA } from "linear-factors";
import { describe, expect, test } from "vitest";
import { asFloats, generator, mapEntries, planted } from "../../support/random.js";
import * as la from "../support/algebra.js";
import { expectError, iris, quiet, wine } from "../support/calls.js";

const rowsOf = ({ data, cols }, first, rows) =>
  new Matrix({ data: data.subarray(first * cols, (first + rows) * cols), rows, cols });
const shareBelow = (values, limit) =>
  values.filter((value) => value < limit).length / values.length;

describe("PCA's outliers", () => {
  const model = PCA.fit(wine(), { nComponents: 3, scale: true });

  test("are the textbook's T² and Q, which the contributions add up to", async () => {
    const x = wine();
    const found = model.outliers(x);
    const scores = model.transform(x);
    const fitted = model.inverseTransform(scores);
    const t2 = scores
      .toArray()
      .map((h) => la.sum(h.map((value, c) => value ** 2 / model.explainedVariance[c])));
    la.expectRelative(found.t2, t2, 1e-10);
    la.expectClose(
      found.contributions,
      mapEntries(x, (value, i, j) => ((value - fitted.get(i, j)) / model.scale[j]) ** 2),
      1e-10,
    );
    la.expectRelative(found.contributions.toArray().map(la.sum), found.q, 1e-12);
    la.expectRelative(found.t2Contributions.toArray().map(la.sum), found.t2, 1e-12);
    expect(found.contributions.featureNames).toEqual(x.featureNames);
    expect(await model.outliersAsync(x)).toEqual(found);
    expect(loadModel(JSON.stringify(model)).outliers(x)).toEqual(found);
    expect(model.outliers([]).t2).toHaveLength(0);
  });

  test("pass the limits just where their p-values are below alpha", () => {
    const found = model.outliers(wine());
    for (const name of ["t2", "q"]) {
      const limit = model.limits(0.1)[name];
      expect(Array.from(found[name], (value) => value > limit)).toEqual(
        Array.from(found[`${name}PValue`], (p) => p < 0.1),
      );
    }
    expectError(() => model.limits(99), "option", /alpha is 99/);
  });

  test("blame a column in small units", () => {
    const row = wine().row(0);
    row[7] += 8 * model.scale[7];
    const blame = model.outliers(row).contributions.row(0);
    expect(blame.indexOf(Math.max(...blame))).toBe(7);
  });

  test("of a full fit have Hotelling's limit, and no alarm from Q", () => {
    const full = PCA.fit(iris());
    // k (n² − 1) / (n (n − k)) times R's qf(0.99, 4, 146).
    expect(full.limits(0.01).t2).toBeCloseTo(((4 * (150 ** 2 - 1)) / (150 * 146)) * 3.45, 1);
    expect(Math.min(...full.outliers(iris()).qPValue)).toBeGreaterThan(0.99);
  });

  test("see a row that leaves the span of the data, also with components past the rank", () => {
    const { x } = planted({ n: 60, d: 5, k: 2, noise: 0 });
    const moved = mapEntries(x, (value, i, j) => value + (i === 9 && j === 0 ? 1e-3 : 0));
    for (const nComponents of [2, 5]) {
      const { qPValue } = PCA.fit(x, { nComponents, ...quiet }).outliers(moved);
      expect(Array.from(qPValue).flatMap((p, i) => (p < 0.01 ? [i] : []))).toEqual([9]);
    }
  });

  test.each([
    ["many rows", { n: 2000, d: 20, k: 3 }, 3, 2],
    ["as many rows as columns", { n: 50, d: 50, k: 5 }, 5, 6],
    ["too many components", { n: 100, d: 50, k: 3 }, 10, 5],
    ["too few components", { n: 200, d: 30, k: 8, noise: 0.3 }, 3, 6],
    ["variances that fall as 1 / i", { n: 150, d: 120, k: 0, noise: (j) => (1 + j) ** -0.5 }, 8, 3],
    ["a few of many columns", { n: 600, d: 320, k: 2, noise: (j) => 1 + (j % 3) }, 2, 1],
    ["wide rows", { n: 80, d: 200, k: 3 }, 3, 2],
  ])("alarm on about 1%% of new rows, for %s", (_, shape, nComponents, fits) => {
    const rates = Array.from({ length: fits }, (_, seed) => {
      const { x } = planted({ noise: 1, ...shape, n: shape.n + 1500, seed });
      const found = PCA.fit(rowsOf(x, 0, shape.n), { nComponents }).outliers(
        rowsOf(x, shape.n, 1500),
      );
      return [found.t2PValue, found.qPValue].map((values) => shareBelow(values, 0.01));
    });
    for (const rate of la.transpose(rates).map(la.mean)) {
      expect(rate).toBeGreaterThan(0.003);
      expect(rate).toBeLessThan(0.02);
    }
  });

  test("have the same limits from Moments, and for a share of the variance", () => {
    const limits = Object.values(model.limits());
    const fromMoments = PCA.fit(new Moments().add(wine()), { nComponents: 3, scale: true });
    la.expectRelative(Object.values(fromMoments.limits()), limits, 1e-9);
    la.expectRelative(
      Object.values(PCA.fit(wine(), { varianceToKeep: 0.6, scale: true }).limits()),
      limits,
      1e-6,
    );
  });

  test("are refused where the model has no limits", () => {
    const given = PCA.fromParameters({ loadings: [[0.6], [0.8]] });
    expectError(() => given.outliers([1, 2]), "option", /no limits/);
    expectError(
      () => model.outliers(wine().row(0).with(2, NaN)),
      "non-finite",
      /Row 0, column "ash"/,
    );
  });
});

describe("robust PCA", () => {
  const { normal } = generator(9);
  const isWild = (i) => i % 4 === 1;
  const SPOILERS = {
    "scattered widely": (value) => value + 15 * normal(),
    "shifted together": (value, j) => value + (j % 2 ? 4 : -4),
    "in a tight cluster": (value, j, mean) => mean[j] + (j % 3 ? 3 : -3) + 0.01 * normal(),
    "wrong in one column": (value, j) => (j === 3 ? value + 25 : value),
    "of missing-value codes": () => -999999,
  };
  /** The sum of the squared cosines between two spans, over their dimension. */
  const overlap = (a, b) =>
    la.sum(
      la
        .times(la.transpose(a), b)
        .flat()
        .map((value) => value ** 2),
    ) / a.cols;

  describe.each([
    ["tall", { n: 800, d: 20 }, {}],
    ["scaled", { n: 400, d: 12 }, { scale: true }],
    ["wide", { n: 80, d: 150 }, {}],
  ])("of %s rows", (_, shape, more) => {
    const { x, mean } = planted({ ...shape, k: 3, noise: 0.5 });
    const options = { nComponents: 3, ...more };
    const sound = x.toArray().filter((_, i) => !isWild(i));
    const clean = PCA.fit(sound, options);

    test.each(Object.keys(SPOILERS))(
      "keeps the components and flags a quarter that are %s",
      (name) => {
        const spoilt = mapEntries(x, (value, i, j) =>
          isWild(i) ? SPOILERS[name](value, j, mean) : value,
        );
        const model = PCA.fit(spoilt, { ...options, robust: true });
        expect(overlap(PCA.fit(spoilt, options).loadings, clean.loadings)).toBeLessThan(0.98);
        expect(overlap(model.loadings, clean.loadings)).toBeGreaterThan(0.998);
        la.expectRelative(model.explainedVariance, clean.explainedVariance, 0.1);
        const { t2PValue, qPValue } = model.outliers(spoilt);
        const least = t2PValue.map((p, i) => Math.min(p, qPValue[i]));
        expect(
          shareBelow(
            least.filter((_, i) => isWild(i)),
            0.01,
          ),
        ).toBeGreaterThan(0.99);
        expect(
          shareBelow(
            least.filter((_, i) => !isWild(i)),
            0.01,
          ),
        ).toBeLessThan(0.05);
      },
    );
  });

  test("finds rows that are wild along a component, with every component kept", async () => {
    const { x, loadings } = planted({ n: 6000, d: 6, k: 2, noise: 0.5 });
    const spoilt = asFloats(
      mapEntries(x, (value, i, j) => value + (isWild(i) ? 9 * loadings[j][1] : 0)),
    );
    const fractions = [];
    const model = PCA.fit(spoilt, {
      robust: true,
      onProgress: ({ fraction }) => fractions.push(fraction),
    });
    la.expectRelative(model.explainedVariance, PCA.fit(x).explainedVariance, 0.06);
    la.expectRising(fractions);
    expect(await PCA.fitAsync(spoilt, { robust: true })).toEqual(model);
  });

  test.each([
    ["a tight cluster", (value, mean, step) => mean + step],
    ["a shift", (value, mean, step) => value + step],
  ])("is not moved by %s that is too near for T² or Q to see", (_, spoil) => {
    const { x, mean } = planted({ n: 600, d: 100, k: 2, noise: 1, strength: () => 0.35 });
    const spoilt = mapEntries(x, (value, i, j) =>
      isWild(i) ? spoil(value, mean[j], j % 2 ? 0.9 : -0.9) : value,
    );
    const clean = PCA.fit(
      x.toArray().filter((_, i) => !isWild(i)),
      { nComponents: 2 },
    );
    const model = PCA.fit(spoilt, { nComponents: 2, robust: true });
    expect(overlap(model.loadings, clean.loadings)).toBeGreaterThan(0.99);
  });

  test("loses little on clean rows, however few", () => {
    const { x } = planted({ n: 1000, d: 10, k: 2 });
    const [robust, plain] = [true, false].map((robust) => PCA.fit(x, { nComponents: 2, robust }));
    la.expectRelative(robust.explainedVariance, plain.explainedVariance, 0.03);
    for (const n of [2, 3, 6]) la.expectFinite(PCA.fit(rowsOf(x, 0, n), { robust: true }).loadings);
  });

  test("says so when most rows are the same", () => {
    const x = mapEntries(iris(), (value, i) => (i % 5 ? 0 : value));
    expectError(() => PCA.fit(x, { robust: true }), "rank", /Most rows are the same/);
  });

  test("needs the rows, and names a gap in its own row", () => {
    expectError(
      () => PCA.fit(new Moments().add(iris()), { robust: true }),
      "option",
      /robust needs the rows/,
    );
    const gappy = mapEntries(iris(), (value, i, j) => (i === 70 && j === 2 ? NaN : value));
    expectError(() => PCA.fit(gappy, { robust: true }), "non-finite", /Row 70, column 2/);
  });
});
