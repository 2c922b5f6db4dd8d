import { inspect, PCA, SparseMatrix } from "linear-factors";
import { describe, expect, test } from "vitest";
import { mapEntries, matrix } from "../../support/random.js";
import { termCounts } from "../../support/term-counts.js";
import * as la from "../support/algebra.js";
import { expectError, quiet, warningCodes } from "../support/calls.js";

function expectAsDense(x, options, tolerance = 1e-5) {
  const dense = SparseMatrix.from(x).toDense();
  const [model, expected] = [x, dense].map((data) => PCA.fit(data, { ...options, ...quiet }));
  la.expectRelative(model.explainedVariance, expected.explainedVariance, tolerance / 100);
  la.expectRelative(model.explainedVarianceRatio, expected.explainedVarianceRatio, tolerance / 100);
  la.expectClose(model.loadings, expected.loadings, tolerance);
  la.expectClose([model.mean, model.scale], [expected.mean, expected.scale], tolerance);
  la.expectClose(model.transform(x), model.transform(dense), tolerance);
  la.expectClose(model.reconstructionError(x), model.reconstructionError(dense), tolerance);
}

test("sparse rows of 8 GB when dense are fitted and scored in a small heap", () => {
  const x = termCounts({ rows: 10_000, cols: 100_000, words: 10, topics: 3 });
  const model = PCA.fit(x, { nComponents: 2 });
  const variances = la.covarianceOf(model.transform(x), 1);
  la.expectClose(variances, la.diagonal(Array.from(model.explainedVariance)), 1e-8);
  expect(inspect().heapBytes).toBeLessThan(64e6);
  expectError(() => PCA.fit(x), "too-large", /nComponents/);
});

describe("PCA of sparse rows equals that of dense ones", () => {
  describe.each([
    ["tall", { rows: 400, cols: 120 }],
    ["wide", { rows: 90, cols: 500 }],
  ])("when %s", (_, shape) => {
    const x = termCounts({ ...shape, words: 25, topics: 4 });

    test.each([
      { nComponents: 7 },
      { nComponents: 20, scale: true },
      { nComponents: 5, center: false },
      { nComponents: 5, center: false, scale: true, whiten: true },
      { nComponents: 3, rotation: "varimax" },
      { nComponents: 50 },
      { varianceToKeep: 0.5 },
      { nComponents: 2, robust: true },
    ])("with %j", (options) => expectAsDense(x, options));

    test("in floats", () =>
      expectAsDense(
        new SparseMatrix({ ...x, values: Float32Array.from(x.values) }),
        { nComponents: 6 },
        1e-3,
      ));

    test("in its rank", () =>
      expect(PCA.fit(x).nComponents).toBe(PCA.fit(x.toDense()).nComponents));

    test("with empty rows and columns, a constant and a column of dates", () => {
      const entry = (value, i, j) => [0, 0.1, 1e9 + (i % 7)][j] ?? (i % 10 ? value : 0);
      expectAsDense(SparseMatrix.from(mapEntries(x.toDense(), entry)), {
        nComponents: 6,
        scale: true,
      });
    });

    test("with unsorted and repeated indices", () => {
      const { rows, cols, values, indices, rowOffsets } = x;
      const places = Array.from({ length: rows }, (_, i) => {
        const own = Array.from(
          { length: rowOffsets[i + 1] - rowOffsets[i] },
          (_, at) => rowOffsets[i] + at,
        );
        return [...own.toReversed(), ...own];
      }).flat();
      const halves = {
        rows,
        cols,
        values: places.map((at) => values[at] / 2),
        indices: places.map((at) => indices[at]),
        rowOffsets: rowOffsets.map((offset) => 2 * offset),
      };
      expectAsDense(halves, { nComponents: 4, scale: true });
    });
  });

  test("for a share of the variance that needs only a few of many components", () => {
    expectAsDense(termCounts({ rows: 600, cols: 520, words: 30, topics: 20 }), {
      varianceToKeep: 0.5,
    });
  });
});

describe("PCA of sparse rows", () => {
  test("finds every copy of a repeated eigenvalue", () => {
    const spread = (j) => (j < 11 ? 10 : 9.9 - j / 100);
    const x = SparseMatrix.from(
      matrix(600, 300, (i, j) => (i >> 1 === j ? (-1) ** i * spread(j) : 0)),
    );
    const expected = Array.from({ length: 14 }, (_, j) => (2 * spread(j) ** 2) / 599);
    la.expectRelative(PCA.fit(x, { nComponents: 14 }).explainedVariance, expected, 1e-9);
  });

  test.each([
    [200, 60],
    [60, 200],
  ])("warns of components past the rank of %i × %i", (rows, cols) => {
    const x = SparseMatrix.from(matrix(rows, cols, (i, j) => (i % 4 === j % 9 ? 1 + (i % 4) : 0)));
    const model = PCA.fit(x, { nComponents: 6, ...quiet });
    expect(warningCodes(model)).toEqual(["rank-deficient"]);
    expect([...model.explainedVariance.slice(3)]).toEqual([0, 0, 0]);
    la.expectClose(la.times(la.transpose(model.loadings), model.loadings), la.identity(6), 1e-10);
  });

  test("names what is wrong with its values", () => {
    const holding = (values) =>
      SparseMatrix.fromTriplets({ rows: 50, cols: 40, i: [3, 7], j: [5, 9], values });
    const fit = (values) => () => PCA.fit(holding(values), { nComponents: 1 });
    expectError(fit([1, NaN]), "non-finite", /Row 7, column 9 is missing/);
    expectError(fit([1, 1e200]), "non-finite", /column 9 are too large/);
    expectError(fit([0, 0]), "rank", /rank 0/);
  });

  test("reports its progress, with snapshots, and gives the same bits in the worker", async () => {
    const x = termCounts({ rows: 500, cols: 900, words: 30 });
    const steps = [];
    const model = PCA.fit(x, { nComponents: 10, onProgress: (step) => steps.push(step) });
    la.expectRising([0, ...steps.map(({ fraction }) => fraction), 1]);
    expect(steps.at(-1).fraction).toBeGreaterThan(0.8);
    la.expectFinite(steps[0].snapshot().transform(x));
    expect(await PCA.fitAsync(x, { nComponents: 10 })).toEqual(model);
    expect(await model.transformAsync(x)).toEqual(model.transform(x));
  });

  test.each([
    [false, true],
    [true, true],
    [true, false],
  ])("has limits that hold for counts (unit rows: %s, centred: %s)", (unitRows, center) => {
    const all = termCounts({ rows: 6000, cols: 300, words: 40, topics: 8, unitRows }).toDense();
    const half = (first) => ({
      rows: 3000,
      cols: 300,
      data: all.data.subarray(300 * first, 300 * (first + 3000)),
    });
    const found = PCA.fit(SparseMatrix.from(half(0)), { nComponents: 8, center }).outliers(
      half(3000),
    );
    for (const values of [found.t2PValue, found.qPValue]) {
      const rate = values.filter((p) => p < 0.01).length / 3000;
      expect(rate).toBeGreaterThan(0.003);
      expect(rate).toBeLessThan(0.02);
    }
  });
});
