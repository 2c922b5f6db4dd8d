// `summary`, `topFeatures` and `alignTo`, which every model has.
import * as library from "linear-factors";
import { describe, expect, test } from "vitest";
import { generator, planted, table } from "../../support/random.js";
import * as la from "../support/algebra.js";
import { brief, CLASSES, expectError, quiet } from "../support/calls.js";

const { FactorAnalysis, loadModel, Matrix, PPCA } = library;
const featureNames = [..."abcdefgh"];
const rows = planted({ n: 300, d: 8, k: 3, noise: 0.6, source: "flat" }).x;
const x = new Matrix({ ...rows, data: rows.data.map((value) => value + 20), featureNames });

const ROTATED = ["rotated PCA", library.PCA, { rotation: "promax", scale: true }];
const CASES = [
  ...Object.entries(CLASSES).map(([name, Model]) => [name, Model, brief(name)]),
  ROTATED,
];

describe.each(CASES)("%s", (_, Model, options) => {
  const { freedom } = Model.declared;
  const fit = () => Model.fit(x, { nComponents: 3, ...options, ...quiet });
  const shownOf = (model) =>
    model.factorCorrelation ? model.standardizedLoadings : model.loadings;

  test("names its heaviest features, and prints them", () => {
    const model = fit();
    const column = shownOf(model).column(1);
    const top = model.topFeatures(1, 3);
    const sizes = Array.from(column, Math.abs).sort((a, b) => b - a);
    expect(top.map(({ loading }) => Math.abs(loading))).toEqual(sizes.slice(0, 3));
    for (const { feature, index, loading } of top) {
      expect([feature, loading]).toEqual([featureNames[index], column[index]]);
    }
    const line = model.summary().match(new RegExp(`^${top[0].feature} .*`, "m"))[0];
    la.expectClose(Number(line.split(/ +/)[2]), top[0].loading, 6e-4);
    expectError(() => model.topFeatures(3), "option", /component is 3/);
  });

  test.runIf(freedom)("aligns to a reference, and stays the same model", () => {
    const model = fit();
    const sign = (freedom.signs.call?.(null, model) ?? freedom.signs) ? -1 : 1;
    const move = (matrix) => matrix.toArray().map(([a, b, c]) => [c, sign * a, b]);
    const aligned = model.alignTo(move(shownOf(model)));
    expect(aligned).toBeInstanceOf(Model);
    la.expectClose(aligned.loadings, move(model.loadings), 0);
    const [before, after] = [model, aligned].map((one) => la.dense(one.transform(x)));
    la.expectClose(after, move(before), 1e-4);
    la.expectClose(aligned.inverseTransform(after), model.inverseTransform(before), 1e-4);
    expect(loadModel(JSON.stringify(aligned))).toStrictEqual(aligned);
    expect(aligned.alignTo(model)).toStrictEqual(model);
  });
});

describe("alignTo", () => {
  const modelOf = (loadings, more) => PPCA.fromParameters({ loadings, noiseVariance: 1, ...more });
  const permutations = (items) =>
    items.length === 0
      ? [[]]
      : items.flatMap((item, i) => permutations(items.toSpliced(i, 1)).map((p) => [item, ...p]));

  test("finds the best of all orders, where a greedy choice would not", () => {
    const { normal } = generator(3);
    const cosine = (a, b) => la.dot(a, b) / Math.hypot(...a) / Math.hypot(...b);
    for (let round = 0; round < 20; round++) {
      const [ours, theirs] = [table(5, 6, normal), table(5, 6, normal)];
      const total = (columns, measure) =>
        la.sum(columns.map((column, c) => measure(cosine(column, theirs[c]))));
      const best = Math.max(...permutations(ours).map((columns) => total(columns, Math.abs)));
      const aligned = modelOf(la.transpose(ours)).alignTo(la.transpose(theirs));
      la.expectClose(total(la.transpose(aligned.loadings), Number), best, 1e-12);
    }
  });

  test("takes a reference with fewer or more components", () => {
    const three = modelOf(la.identity(3));
    expect(three.alignTo([[0], [0], [-2]]).loadings.row(2)).toEqual(Float64Array.of(-1, 0, 0));
    const two = modelOf(
      la.transpose([
        [0, 0, -1],
        [1, 0, 0],
      ]),
    );
    expect(la.transpose(two.alignTo(three).loadings)).toEqual([
      [1, 0, 0],
      [0, 0, 1],
    ]);
  });

  test("refuses a reference of other features", () => {
    const model = modelOf([[1], [2]], { featureNames: ["a", "b"] });
    expectError(() => model.alignTo([[1], [2], [3]]), "shape", /3 features, but the model has 2/);
    const other = modelOf([[1], [2]], { featureNames: ["b", "a"] });
    expectError(() => model.alignTo(other), "shape", /Column 0 is "b"/);
  });
});

test("a summary has the factors' correlations, the fit indices and the warnings", () => {
  const model = FactorAnalysis.fit(x, {
    nComponents: 3,
    rotation: "oblimin",
    maxIterations: 2,
    ...quiet,
  });
  const text = model.summary();
  expect(text).toMatch(/^FactorAnalysis: 8 features × 3 components, fitted to 300 rows\n/);
  expect(text).toMatch(
    new RegExp(`^h1 +${model.factorCorrelation.get(1, 0).toFixed(3)} +1.000`, "m"),
  );
  expect(text).toMatch(/dof 7, .*\n\nWarning \(not-converged\)/);
});
