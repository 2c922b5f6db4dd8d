// What every model promises.
import * as library from "linear-factors";
import { describe, expect, test } from "vitest";
import * as la from "../support/algebra.js";
import { brief, CLASSES, expectError, expectRejection, MODELS, suited } from "../support/calls.js";
import { asFloats, planted } from "../../support/random.js";

const { Matrix, Moments, loadModel } = library;
const featureNames = ["a", "b", "c", "d", "e", "f"];
const anySign = Matrix.from(planted({ n: 800, d: 6, k: 2, noise: 0.6, source: "flat" }).x, {
  featureNames,
});

test("every class that fits is declared, under its own name", () => {
  const fitting = Object.keys(library).filter((name) => library[name].fit);
  expect(MODELS.map((name) => library[name].declared.type)).toEqual(fitting);
  expect(fitting).toContain("PCA");
});

describe.each(Object.entries(CLASSES))("%s", (name, Model) => {
  const x = suited(name, anySign);
  const { takes, operations } = Model.declared;
  const options = { nComponents: 2, ...brief(name) };
  const fit = (data = x, more = {}) => Model.fit(data, { ...options, ...more });

  test("has the shared members, and cannot be changed", () => {
    const model = fit();
    expect(model).toBeInstanceOf(Model);
    expect(model).toMatchObject({
      type: name,
      nComponents: 2,
      nSamples: 800,
      featureNames,
      loadings: { rows: 6, cols: 2 },
    });
    expect(model.report).toMatchObject({
      converged: true,
      iterations: model.report.trace.length,
      warnings: [],
    });
    expect(() => (model.mean = null)).toThrow(TypeError);
    expectError(() => new Model(x), "option", /static fit/);
  });

  test("gives the same bits for every form of input, and changes none", () => {
    const before = x.data.slice();
    const rows = x.toArray();
    const forms = [
      rows,
      rows.map((row) => Float64Array.from(row)),
      { ...x, data: rows.flat() },
      { to2DArray: () => rows },
    ];
    for (const form of forms) expect(fit(form).loadings.data).toEqual(fit().loadings.data);
    expect(x.data).toEqual(before);
  });

  test(`${takes.gaps ? "takes" : "refuses"} gaps, as declared`, () => {
    const rows = x.toArray();
    rows[3][1] = null;
    if (takes.gaps) la.expectFinite(la.dense(fit(rows).transform(rows)));
    else expectError(() => fit(rows), "non-finite", /Row 3, column 1 is missing/);
  });

  test(`${takes.moments ? "fits" : "does not fit"} from Moments, as declared`, () => {
    const moments = new Moments().add(x);
    if (takes.moments) la.expectClose(fit(moments).loadings, fit().loadings, 1e-6);
    else expectError(() => fit(moments), "shape", `${name}.fit needs the rows themselves`);
  });

  test("gives the same bits in the worker", async () => {
    const model = await Model.fitAsync(x, options);
    expect(model).toEqual(fit());
    expect(await model.transformAsync(x)).toEqual(model.transform(x));
  });

  test("decodes as W h + b", () => {
    const model = fit(x, name === "VariationalAutoencoder" && { hiddenUnits: 0 });
    const expected = la
      .times([[2, -1]], la.transpose(model.loadings))[0]
      .map((value, j) => value + model.mean[j]);
    la.expectClose(model.inverseTransform([2, -1]), expected, 1e-12);
    expect(model.inverseTransform(model.transform(x)).featureNames).toEqual(featureNames);
  });

  test("takes a flat vector as one row, and no rows as no rows", () => {
    const model = fit();
    la.expectClose(la.dense(model.transform(x.row(5))), la.dense(model.transform(x)).row(5), 1e-12);
    expect(model.transform([])).toMatchObject({ rows: 0, cols: 2 });
  });

  test("gives floats for floats", () => {
    const scores = la.dense(fit(asFloats(x)).transform(asFloats(x)));
    expect(scores.data).toBeInstanceOf(Float32Array);
    la.expectClose(scores, la.dense(fit().transform(x)), 5e-3);
  });

  test("signs each component by its largest loading", () => {
    const free = name === "SparseAutoencoder" && { nonnegative: false };
    const spreads = la
      .covarianceOf(x)
      .map((row, j) => (["ICA", "SFA", "FactorAnalysis"].includes(name) ? Math.sqrt(row[j]) : 1));
    for (const column of la.transpose(fit(x, free).loadings)) {
      const judged = column.map((value, j) => value / spreads[j]);
      expect(Math.max(...judged)).toBeGreaterThan(-Math.min(...judged));
    }
  });

  test("survives JSON and postMessage with no bit lost", () => {
    const model = fit();
    for (const saved of [model.toJSON(), JSON.stringify(model), structuredClone(model)]) {
      expect(loadModel(saved)).toStrictEqual(model);
      expect(loadModel(saved).transform(x)).toEqual(model.transform(x));
    }
  });

  test("checks the columns that it is given", () => {
    expectError(() => fit().transform([[1, 2]]), "shape", /2 columns, but the model has 6/);
    const swapped = Matrix.from(x, { featureNames: featureNames.toReversed() });
    expectError(() => fit().transform(swapped), "shape", /Column 0 is "f".*"a"/);
  });

  test("checks its options, and suggests the nearest name", async () => {
    expectError(() => Model.fit(x, { n_components: 2 }), "option", /Did you mean "nComponents"/);
    expectError(() => Model.fit(x, 2), "option", /must be an object/);
    await expectRejection(Model.fitAsync(x, { nComponents: 1.5 }), "option", /nComponents is 1.5/);
  });

  test.runIf(Model.fromParameters)("is made from parameters with no reordering or flipping", () => {
    const entry = name === "NMF" ? 2 : -1;
    const loadings = [
      [0, entry],
      [entry, 0],
      [0, 0],
    ];
    const noise = { PPCA: { noiseVariance: 1 }, FactorAnalysis: { noiseVariance: [1, 2, 3] } }[
      name
    ];
    const model = Model.fromParameters({ loadings, ...noise });
    expect([model.loadings.toArray(), [...model.mean], model.nSamples]).toEqual([
      loadings,
      [0, 0, 0],
      0,
    ]);
    expect(loadModel(JSON.stringify(model))).toStrictEqual(model);
    expectError(
      () => Model.fromParameters({ loadings, mean: [1], ...noise }),
      "shape",
      /1 entries in mean/,
    );
  });

  test.runIf(operations.fit.options.maxIterations ?? operations.fit.options.epochs)(
    "reports every iteration, with snapshots that stay valid",
    () => {
      const steps = [];
      const { report } = fit(x, {
        ...(name === "PPCA" && { method: "em" }),
        onProgress: (step) => steps.push(step),
      });
      expect(steps.map(({ iteration, objective }) => [iteration, objective])).toEqual(
        Array.from(report.trace, (value, i) => [i + 1, value]),
      );
      la.expectRising([0, ...steps.map(({ fraction }) => fraction), 1]);
      const [first, last] = [steps[0].snapshot(), steps.at(-1).snapshot()];
      expect(first.loadings).not.toEqual(last.loadings);
      la.expectFinite(la.dense(first.transform(x)));
    },
  );
});
