// Large inputs cross into WebAssembly in batches, which must show in nothing but the heap's size.
import * as library from "linear-factors";
import { describe, expect, test } from "vitest";
import * as la from "../support/algebra.js";
import { expectError, expectRejection, quiet } from "../support/calls.js";
import { asFloats, mapEntries, matrix, planted, withGaps } from "../../support/random.js";

const { FactorAnalysis, HighPass, ICA, inspect, Matrix, Moments, PCA, PPCA, SFA } = library;
const COLS = 40;
const ROWS = 30_001; // A little over two batches.
const { x } = planted({ n: ROWS, d: COLS, k: 3, source: "laplace" });
const gappy = withGaps(x, 0.05);
const options = { nComponents: 3, ...quiet };

const rowsOf = ({ data, cols }, first, rows) =>
  new Matrix({ data: data.subarray(first * cols, (first + rows) * cols), rows, cols });
const pieces = (data) =>
  Array.from({ length: 7 }, (_, i) => rowsOf(data, 4999 * i, Math.min(4999, ROWS - 4999 * i)));
const [pca, ppca, factors, ica, sfa] = [PCA, PPCA, FactorAnalysis, ICA, SFA].map((Model) =>
  Model.fit(rowsOf(x, 0, 2000), options),
);
const firstDifference = (actual, expected) =>
  actual.length === expected.length ? expected.findIndex((value, i) => value !== actual[i]) : 0;

test("fitting and transforming 64 MB leave the heap under half of that", () => {
  const large = matrix(200_000, COLS, (i, j) => x.data[(i % ROWS) * COLS + j]);
  for (const Model of [PCA, PPCA, FactorAnalysis]) {
    const model = Model.fit(large, options);
    model.inverseTransform(model.transform(large));
  }
  ppca.impute(large);
  large.data[large.data.length - 1] = NaN;
  expectError(() => pca.transform(large), "non-finite", /Row 199999/);
  expect(inspect().heapBytes).toBeLessThan(32e6);
});

describe("a call with a result for each row", () => {
  test.each([
    ["PCA's transform", x, (rows) => pca.transform(rows).data],
    ["PCA's transform of floats", asFloats(x), (rows) => pca.transform(rows).data],
    ["inverseTransform", pca.transform(x), (rows) => pca.inverseTransform(rows).data],
    ["factor scores", gappy, (rows) => factors.transform(rows).data],
    ["scoreSamples", gappy, (rows) => ppca.scoreSamples(rows)],
    ["impute", gappy, (rows) => ppca.impute(rows).data],
    ["outliers' residuals", gappy, (rows) => ppca.outliers(rows).residuals.data],
    ["outliers' p-values", gappy, (rows) => ppca.outliers(rows).pValue],
    ["remove", x, (rows) => ica.remove(rows, [1]).data],
    ["SFA's transform", x, (rows) => sfa.transform(rows).data],
  ])("gives what its pieces give: %s", (_, data, call) => {
    const expected = pieces(data).flatMap((piece) => Array.from(call(piece)));
    expect(firstDifference(call(data), expected)).toBe(-1);
  });

  test("carries a filter's state from batch to batch", () => {
    const [whole, cut] = [0, 1].map(
      () => new HighPass({ channels: COLS, sampleRate: 250, cutoff: 1 }),
    );
    const expected = pieces(x).flatMap((piece) => Array.from(cut.process(piece).data));
    expect(firstDifference(whole.process(x).data, expected)).toBe(-1);
  });

  test.each([
    ["nested arrays", () => x.toArray()],
    ["typed rows", () => x.toArray().map((row) => Float64Array.from(row))],
    ["a flat plain array", () => ({ ...x, data: Array.from(x.data) })],
  ])("reads %s as it reads a typed array", (_, make) => {
    expect(firstDifference(pca.transform(make()).data, pca.transform(x).data)).toBe(-1);
  });
});

describe("a fit", () => {
  test.each([undefined, 9000])("has the moments of its pieces, with halfLife %s", (halfLife) => {
    const drifting = mapEntries(x, (value, i) => 1e6 + value + i / 1000);
    const whole = new Moments({ halfLife }).add(drifting);
    const cut = pieces(drifting).reduce((sum, piece) => sum.add(piece), new Moments({ halfLife }));
    la.expectClose(whole.covariance(), cut.covariance(), 1e-8);
    la.expectClose(whole.mean, cut.mean, 1e-8);
  });

  test("sees a gap in the last row", () => {
    const late = mapEntries(x, (value, i, j) => (i === ROWS - 1 && j === 0 ? NaN : value));
    const model = PPCA.fit(late, options);
    expect(model.report.reason).toBe("tolerance");
    expect(model.noiseVariance).toBeCloseTo(PPCA.fit(x, options).noiseVariance, 5);
  });

  test("keeps the order of the rows for a slowness penalty", () => {
    const slow = mapEntries(x, (value, i, j) => (j === 5 ? Math.sin(i / 500) : value));
    const { loadings } = PCA.fit(slow, { nComponents: 1, slownessPenalty: 100 });
    expect(loadings.get(5, 0)).toBeCloseTo(1, 3);
  });
});

describe("an error in a late batch numbers its row within the whole", () => {
  const spoilt = (value) => x.toArray().with(29_000, Array.from(x.row(0)).with(7, value));

  test.each([
    [Infinity, /Row 29000, column 7 is Infinity/],
    ["seven", /Row 29000, column 7 is "seven"/],
  ])("for %s", async (value, message) => {
    const rows = spoilt(value);
    const flat = { rows: ROWS, cols: COLS, data: rows.flat() };
    expectError(() => PCA.fit(rows), "non-finite", message);
    expectError(() => pca.transform(flat), "non-finite", message);
    expectError(() => ppca.impute(rows), "non-finite", message);
    await expectRejection(pca.transformAsync(rows), "non-finite", message);
  });
});
