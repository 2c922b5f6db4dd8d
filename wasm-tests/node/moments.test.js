import { FactorAnalysis, inspect, Moments, PCA, PPCA } from "linear-factors";
import { describe, expect, test } from "vitest";
import * as la from "../support/algebra.js";
import { expectError, wine } from "../support/calls.js";
import { mapEntries, planted } from "../../support/random.js";

const rows = planted({ n: 300, d: 6, k: 2 }).x.toArray();

describe("Moments", () => {
  test.each([PCA, PPCA, FactorAnalysis])("gives %o the fit of all rows at once", (Model) => {
    const moments = new Moments()
      .add(rows.slice(0, 100))
      .add(rows.slice(100, 299))
      .add(rows[299])
      .add([]);
    const [fromMoments, fromRows] = [moments, rows].map((data) =>
      Model.fit(data, { nComponents: 2 }),
    );
    expect(fromMoments.nSamples).toBe(300);
    la.expectClose(fromMoments.loadings, fromRows.loadings, 1e-7);
    la.expectClose(fromMoments.mean, fromRows.mean, 1e-12);
  });

  test("merges shards, and leaves the other as it was", () => {
    const other = new Moments().add(rows.slice(7));
    const merged = new Moments()
      .merge(new Moments().add(rows.slice(0, 7)))
      .merge(other)
      .merge(new Moments());
    expect([merged.count, other.count]).toEqual([300, 293]);
    la.expectClose(merged.covariance(), la.covarianceOf(rows, 1), 1e-12);
  });

  test("holds ten million rows far from zero in constant memory", () => {
    const batch = mapEntries(planted({ n: 100_000, d: 3, k: 2 }).x, (value) => value + 1e9);
    const moments = new Moments().add(batch);
    const { heapBytes } = inspect();
    for (let i = 1; i < 100; i++) moments.add(batch);
    expect([moments.count, inspect().heapBytes]).toEqual([1e7, heapBytes]);
    const once = PCA.fit(batch).explainedVariance.map((value) => (value * (1 - 1e-5)) / (1 - 1e-7));
    la.expectRelative(PCA.fit(moments).explainedVariance, once, 1e-9);
  });

  test("halves a row's weight with each half-life, however the rows are batched", () => {
    const weights = rows.map((_, i) => 2 ** ((i - 299) / 50));
    const expected = la.transpose(rows).map((column) => la.dot(column, weights) / la.sum(weights));
    const whole = new Moments({ halfLife: 50 }).add(rows);
    const parts = new Moments({ halfLife: 50 }).add(rows.slice(0, 123)).add(rows.slice(123));
    la.expectClose(whole.mean, expected, 1e-12);
    la.expectClose(parts.covariance(), whole.covariance(), 1e-12);
    expectError(() => whole.merge(new Moments()), "option", /halfLife/);
  });

  test("comes to see a sensor that was switched off as constant", () => {
    const signal = Array.from({ length: 12_000 }, (_, i) => [
      ...rows[i % 300].slice(0, 2),
      i < 100 ? i : 0,
    ]);
    const batched = new Moments({ halfLife: 10 });
    for (let i = 0; i < 10_400; i += 100) batched.add(signal.slice(i, i + 100));
    for (const moments of [batched, new Moments({ halfLife: 10 }).add(signal.slice(0, 5000))]) {
      expect(PCA.fit(moments, { scale: true }).nComponents).toBe(2);
    }
  });

  test("survives JSON with no bit lost, names included", () => {
    const moments = new Moments({ halfLife: 80 }).add(wine());
    const copy = Moments.fromJSON(JSON.stringify(moments));
    expect(copy.toJSON()).toEqual(moments.toJSON());
    expect(PCA.fit(copy).featureNames[0]).toBe("alcohol");
    expect(Moments.fromJSON(new Moments().toJSON()).count).toBe(0);
  });

  test("takes a published covariance with divisor n − 1", async () => {
    const moments = Moments.fromCovariance(la.covarianceOf(rows, 1), { nSamples: 300 });
    la.expectRelative(
      (await PCA.fitAsync(moments)).explainedVariance,
      PCA.fit(rows).explainedVariance,
      1e-10,
    );
  });

  test("refuses a matrix that is no covariance", () => {
    const from = (matrix) => Moments.fromCovariance(matrix, { nSamples: 50 });
    expectError(
      () =>
        from([
          [1, 0],
          [0.5, 1],
        ]),
      "shape",
      /symmetric/,
    );
    expectError(
      () =>
        PCA.fit(
          from([
            [1, 1.5],
            [1.5, 1],
          ]),
        ),
      "rank",
      /not a covariance/,
    );
    expectError(() => Moments.fromCovariance([[1]]), "option", /nSamples/);
  });

  test("loses nothing to a batch that it refuses", () => {
    const moments = new Moments().add(rows);
    const before = moments.toJSON();
    expectError(() => moments.add([[1, 2, NaN, 4, 5, 6]]), "non-finite", /Row 0, column 2/);
    expectError(() => moments.add([[1, 2]]), "shape", /2 columns/);
    expect(moments.toJSON()).toEqual(before);
    expectError(() => PCA.fit(new Moments().add(rows[0])), "shape", /at least 2 rows/);
  });
});

test("Moments refuses a spread that only two shards together make too large", () => {
  const [early, late] = [0, 1e100].map((value) => new Moments().add([[value], [value]]));
  expectError(() => early.merge(late), "non-finite", /too large/);
});
