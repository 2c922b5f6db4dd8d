import { Matrix, NMF, SparseMatrix } from "linear-factors";
import { describe, expect, test } from "vitest";
import { generator, mapEntries, table, withGaps } from "../../support/random.js";
import { recoveredShare } from "../../support/sparse.js";
import { plantedCorpus } from "../../support/topics.js";
import * as la from "../support/algebra.js";
import { digits, expectError, quiet, warningCodes } from "../support/calls.js";

const unit = (vector) => Array.from(vector, (value) => value / Math.hypot(...vector));

/** Half of all parts' and weights' entries are zero, which makes the factors unique. */
function plantedParts(n, d, k, seed = 1) {
  const { uniform } = generator(seed);
  const draw = () => (uniform() < 0.5 ? 0 : uniform());
  const parts = table(k, d, draw);
  return { x: Matrix.from(la.times(table(n, k, draw), parts)), parts: parts.map(unit) };
}

const corpus = plantedCorpus({ documents: 60, words: 25, topics: 4, length: 30 }).x;
const counts = corpus.toDense();

/** Each entry's loss, and its slope in μ. */
const LOSSES = {
  squared: (x, mean) => [(x - mean) ** 2 / 2, mean - x],
  poisson: (x, mean) => (x ? [x * Math.log(x / mean) - x + mean, 1 - x / mean] : [mean, 1]),
};

function evaluate(model, x) {
  const codes = model.transform(x);
  const means = model.inverseTransform(codes);
  const part = (which) =>
    mapEntries(x, (value, i, j) =>
      Number.isNaN(value) ? 0 : LOSSES[model.loss](value, means.get(i, j))[which],
    );
  const objective = (la.sum(part(0).data) + model.lambda * la.sum(codes.data)) / x.rows;
  return { codes, slopes: part(1), objective };
}

/** At a nonnegative optimum each entry is zero or has no gradient, and no gradient is negative. */
function breach(values, gradient) {
  const slopes = gradient.flat();
  return Math.max(...values.data.map((value, at) => Math.abs(Math.min(value, slopes[at]))));
}

describe.each(["squared", "poisson"])("with the %s loss,", (loss) => {
  test.each([
    ["complete rows", counts, 0],
    ["a penalty", counts, 0.4],
    ["gaps", withGaps(counts, 0.15), 0],
    ["gaps and a penalty", withGaps(counts, 0.15), 0.4],
  ])("a fit to %s meets the optimality conditions", (_, x, lambda) => {
    const model = NMF.fit(x, { nComponents: 3, loss, lambda, tolerance: 1e-13 });
    const { codes, slopes, objective } = evaluate(model, x);
    expect(Math.min(...model.loadings.data, ...codes.data)).toBeGreaterThanOrEqual(0);
    const columns = la.transpose(model.loadings);
    la.expectClose(
      columns.map(loss === "poisson" ? la.sum : (w) => Math.hypot(...w)),
      [1, 1, 1],
      1e-12,
    );

    const inCodes = la.times(slopes, model.loadings).map((row) => row.map((g) => g + lambda));
    expect(breach(codes, inCodes)).toBeLessThan(1e-6);
    // A part that grows lets its codes shrink, and their penalty with them.
    const penalties = la.transpose(codes).map((column) => lambda * la.sum(column));
    const inParts = la
      .times(la.transpose(slopes), codes)
      .map((row, j) =>
        row.map((g, c) => g + penalties[c] * (loss === "poisson" ? 1 : columns[c][j])),
      );
    expect(breach(model.loadings, inParts)).toBeLessThan(2e-3);

    la.expectRelative(
      [model.objective(x), model.report.trace.at(-1)],
      [objective, objective],
      1e-6,
    );
    la.expectRising(model.report.trace.map((value) => -value));
  });

  test("planted parts are found, and gaps filled", () => {
    const { x, parts } = plantedParts(200, 30, 5);
    for (const data of [x, withGaps(x, 0.2)]) {
      const model = NMF.fit(data, { nComponents: 5, loss });
      const found = { loadings: la.transpose(la.transpose(model.loadings).map(unit)) };
      expect(recoveredShare(found, parts)).toBe(1);
      la.expectClose(model.impute(data), x, 0.02);
    }
  });

  test("sparse rows give what dense ones give, with empty rows and columns", () => {
    const x = mapEntries(counts, (value, i, j) => (i === 3 || j === 5 ? 0 : value));
    const sparse = SparseMatrix.from(x);
    const options = { nComponents: 3, loss, lambda: 0.1, tolerance: 1e-12 };
    const model = NMF.fit(sparse, options);
    la.expectClose(model.loadings, NMF.fit(x, options).loadings, 1e-4);
    la.expectClose([model.loadings.row(5), model.transform(sparse).row(3)], Array(6).fill(0), 0);
    la.expectClose(model.transform(sparse), model.transform(x), 1e-6);
    la.expectRelative(model.objective(sparse), model.objective(x), 1e-10);
    // A word that the fit never saw says nothing of the topics.
    const unseen = mapEntries(x, (value, i, j) => (j === 5 ? 2 : value));
    la.expectClose(model.transform(unseen), model.transform(x), 1e-5);
    la.expectFinite(model.objective(unseen));
  });

  test("a row with no entries has the code 0", () => {
    const x = mapEntries(counts, (value, i) => (i === 0 ? NaN : value));
    expect([...NMF.fit(x, { nComponents: 2, loss }).transform(x).row(0)]).toEqual([0, 0]);
  });

  test("more parts than the table's rank fit it exactly", () => {
    const x = table(8, 3, (i, j) => (1 + (i % 2)) * (j + 1));
    const model = NMF.fit(x, { nComponents: 5, loss, ...quiet });
    for (const rows of [x, SparseMatrix.from(x)]) {
      la.expectClose(model.inverseTransform(model.transform(rows)), x, 1e-3);
    }
  });

  test("a fit that starts from a fitted model stays there", () => {
    const model = NMF.fit(counts, {
      nComponents: 3,
      loss,
      start: "random",
      seed: 4,
      tolerance: 1e-10,
    });
    const again = NMF.fit(counts, { loss, initialLoadings: model.loadings });
    la.expectClose(again.loadings, model.loadings, 2e-3);
    expect(again.report.iterations).toBeLessThan(10);
  });
});

test("the Poisson loss finds the topics of simulated documents", () => {
  const { x, topics } = plantedCorpus({ documents: 400, words: 300, topics: 5, length: 150 });
  const found = la.transpose(NMF.fit(x, { nComponents: 5, loss: "poisson" }).loadings);
  expect(recoveredShare({ loadings: la.transpose(found.map(unit)) }, topics.map(unit))).toBe(1);
});

test("on the digits, the loss is no higher than scikit-learn's", () => {
  // NMF(16, init="nndsvda", random_state=0) of scikit-learn 1.9.
  const x = digits();
  expect(NMF.fit(x, { nComponents: 16 }).objective(x)).toBeLessThan(130.289);
});

test("the default start needs no seed, and random ones differ", () => {
  const first = (options) => NMF.fit(counts, { nComponents: 3, ...options }).report.trace[0];
  expect(first({ seed: 1 })).toBe(first({ seed: 2 }));
  expect(first({ seed: 1, start: "random" })).not.toBe(first({ seed: 2, start: "random" }));
});

test("a negative entry is an error that names it", () => {
  const featureNames = Array.from({ length: 25 }, (_, j) => `word${j}`);
  const spoilt = mapEntries(counts, (value, i, j) => (i === 7 && j === 2 ? -0.5 : value));
  const x = Matrix.from(spoilt, { featureNames });
  const model = NMF.fit(counts);
  for (const rows of [x, SparseMatrix.from(x)]) {
    expectError(() => NMF.fit(rows), "non-finite", /Row 7, column .*word2.* is -0.5/);
    expectError(() => model.transform(rows), "non-finite", /Row 7, column .*word2.* is -0.5/);
  }
  const loadings = [[1], [-2]];
  expectError(
    () => NMF.fromParameters({ loadings }),
    "option",
    /Row 1, column 0 of loadings is -2/,
  );
  expectError(() => NMF.fit(counts, { initialLoadings: loadings }), "option", /of initialLoadings/);
});

test("what cannot be factored is refused, or draws a warning", () => {
  expectError(() => NMF.fit(table(3, 3, () => 0)), "rank", /Every entry is 0/);
  expectError(() => NMF.fit(counts, { loss: "kl" }), "option", /"squared" or "poisson"/);
  expect(warningCodes(NMF.fit(counts, { lambda: 1e4, ...quiet }))).toEqual(["all-zero-codes"]);
  expect(warningCodes(NMF.fit(counts, { maxIterations: 3, ...quiet }))).toEqual(["not-converged"]);
});
