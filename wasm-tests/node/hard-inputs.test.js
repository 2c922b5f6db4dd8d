// Ordinary inputs that break other libraries, for every model that they can reach.
import * as library from "linear-factors";
import { describe, expect, test } from "vitest";
import * as la from "../support/algebra.js";
import { expectRejection, MODELS, MODES, quiet, suited, warningCodes } from "../support/calls.js";
import { asFloats, generator, mapEntries, matrix, planted, table } from "../../support/random.js";

const { FactorAnalysis, ICA, Matrix, Moments, PCA, PPCA, SFA } = library;
const { x } = planted({ n: 1000, d: 6, k: 2, noise: 0.5, source: "flat" });
const anySign = x;
const sources = planted({ n: 2000, d: 4, k: 4, noise: 0, source: "laplace" }).x;
const withColumn = (base, entry) => Matrix.from(base.toArray().map((row) => [...row, entry(row)]));

describe.each(MODES)("$mode:", ({ call }) => {
  const fit = (Model, data, options) => call(Model, "fit", data, options);

  test.each([
    [Float32Array, 1e4],
    [Float64Array, 1e9],
  ])("%o columns around %d keep their variances", async (Storage, offset) => {
    const spreads = [5, 3, 1, 0.5, 0.1];
    const { normal } = generator(1);
    const far = matrix(20_000, 5, (i, j) => offset + spreads[j] * normal(), Storage);
    la.expectRelative(
      (await fit(PCA, far)).explainedVariance,
      spreads.map((s) => s * s),
      0.04,
    );
    la.expectRelative((await fit(PPCA, far, { nComponents: 4 })).noiseVariance, 0.01, 0.04);
    for (const Model of [ICA, SFA]) {
      const model = await fit(Model, far, quiet);
      la.expectClose(la.covarianceOf(await call(model, "transform", far)), la.identity(5), 1e-3);
    }
  });

  describe.each(MODELS)("%s", (name) => {
    const Model = library[name];
    const x = suited(name, anySign);

    test.each([1e-12, 1e12])("gives the same model for data times %d", async (factor) => {
      const isUnitless = ["PCA", "SparseCoding", "NMF"].includes(name);
      for (const [data, tolerance] of [
        [x, 1e-5],
        [asFloats(x), 5e-3],
      ]) {
        const plain = await fit(Model, data, { nComponents: 2 });
        const scaled = await fit(
          Model,
          mapEntries(data, (value) => value * factor),
          { nComponents: 2 },
        );
        la.expectClose(
          scaled.loadings.data.map((value) => value / (isUnitless ? 1 : factor)),
          plain.loadings,
          tolerance,
        );
      }
    });

    test("names what is wrong with rows that are no table of numbers", async () => {
      const spoilt = (value) => x.toArray().with(7, [1, 2, 3, value, 5, 6]);
      await expectRejection(fit(Model, []), "shape", /at least 2 rows, and has 0/);
      await expectRejection(fit(Model, [x.row(0)]), "shape", /at least 2 rows, and has 1/);
      await expectRejection(fit(Model, x.toArray().with(7, [1])), "shape", /Row 7 has 1 values/);
      await expectRejection(fit(Model, spoilt("4")), "non-finite", /Row 7, column 3 is "4"/);
      await expectRejection(
        fit(Model, spoilt(-Infinity)),
        "non-finite",
        /Row 7, column 3 is -Infinity/,
      );
      const model = await fit(Model, x, { nComponents: 2 });
      await expectRejection(
        call(model, "transform", spoilt(Infinity)),
        "non-finite",
        /Row 7, column 3/,
      );
    });

    test("uses missing entries, or points to a model that can", async () => {
      const hollow = mapEntries(x, (value, i, j) => (j === 4 ? NaN : value));
      const takesGaps = Model.declared.takes.gaps;
      await expectRejection(
        fit(Model, hollow),
        "non-finite",
        takesGaps ? /Every entry of column 4/ : /column 4 is missing.*PPCA/,
      );
    });

    test("fits a million rows of 5 columns", async () => {
      const long = matrix(1_000_000, 5, (i, j) => x.data[(i % 1000) * 6 + j], Float32Array);
      const model = await fit(Model, long, { nComponents: 2, ...quiet });
      expect(model.nSamples).toBe(1_000_000);
      la.expectFinite(model.loadings);
    });

    test("fits 50 rows of 20,000 columns, or says that they look transposed", async () => {
      const wide = suited(name, planted({ n: 50, d: 20_000, k: 2 }).x);
      const fitting = fit(Model, wide, {
        nComponents: 2,
        ...quiet,
        ...(name === "SparseCoding" && { maxIterations: 5 }),
      });
      if (["ICA", "SFA"].includes(name)) return expectRejection(fitting, "shape", /fromColumns/);
      const model = await fitting;
      const rebuilt = model.inverseTransform(await call(model, "transform", wide));
      const error = la.mean(rebuilt.data.map((value, i) => (value - wide.data[i]) ** 2));
      expect(error).toBeLessThan(["SparseCoding", "NMF"].includes(name) ? 1.5 : 0.1);
    });
  });

  test.each([ICA, SFA, FactorAnalysis])(
    "%o gives the same components when one column is a million times larger",
    async (Model) => {
      const data = Model === ICA ? sources : x;
      const lopsided = mapEntries(data, (value, i, j) => (j === 1 ? 1e6 * value : value));
      const [plain, scaled] = [await fit(Model, data), await fit(Model, lopsided)];
      la.expectClose(scaled.transform(lopsided), plain.transform(data), 1e-5);
    },
  );

  test("PCA loses no rank and no digits to one such column", async () => {
    const lopsided = mapEntries(x, (value, i, j) => (j === 4 ? 1e6 * value : value));
    const model = await fit(PCA, lopsided, { whiten: true });
    la.expectClose(la.covarianceOf(model.transform(lopsided), 1), la.identity(6), 1e-8);
    expect(
      (
        await fit(
          PCA,
          mapEntries(planted({ n: 9, d: 40, k: 2 }).x, (value, i, j) => (j ? value : 1e8 * value)),
        )
      ).nComponents,
    ).toBe(8);
  });

  describe.each([
    ["a constant column", withColumn(sources, () => 0.1), /column 4/],
    ["a duplicated column", withColumn(sources, (row) => row[1]), /columns 1 and 4/],
    ["a summed column", withColumn(sources, (row) => row[0] + row[2]), /columns 0, 2 and 4/],
    [
      "float channels that sum to zero",
      asFloats(withColumn(sources, (row) => -la.sum(row))),
      /columns 0, 1, 2, 3 and 4/,
    ],
  ])("with %s,", (_, data, culprits) => {
    test.each([
      [ICA, {}],
      [SFA, {}],
      [PCA, { whiten: true }],
    ])("%o works in the true rank", async (Model, options) => {
      const model = await fit(Model, data, { ...options, ...quiet });
      expect([model.nComponents, ...warningCodes(model)]).toEqual([4, "rank-deficient"]);
      la.expectClose(model.inverseTransform(model.transform(data)), data, 1e-4);
      await expectRejection(fit(Model, data, { ...options, nComponents: 5 }), "rank", /rank 4/);
    });

    test("factor analysis names the columns", () =>
      expectRejection(fit(FactorAnalysis, data), "rank", culprits));

    test.each([4, 2])(
      "removing none of %i independent components changes nothing",
      async (nComponents) => {
        const model = await fit(ICA, data, { nComponents, ...quiet });
        expect((await call(model, "remove", data, [])).data).toEqual(data.data);
      },
    );
  });

  const { normal } = generator(3);
  const nearlyCollinear = table(1000, 3, normal).map(([a, b, c]) => [
    1e3 * a,
    1e3 * a + 0.1 * b,
    c,
  ]);

  describe.each([
    ["one row of 999999", matrix(1000, 5, (i) => (i === 400 ? 999_999 : normal()), Float32Array)],
    ["nearly collinear columns", asFloats(Matrix.from(nearlyCollinear))],
  ])("floats with %s", (_, floats) => {
    const doubles = new Matrix({ ...floats, data: Float64Array.from(floats.data) });

    test.each([
      [PCA, {}, "explainedVariance"],
      [PCA, { whiten: true, scale: true }, "explainedVariance"],
      [PPCA, {}, "noiseVariance"],
      [FactorAnalysis, { nComponents: 1 }, "noiseVariance"],
      [SFA, {}, "slowness"],
      [ICA, {}, "nComponents"],
    ])("give %o, with %o, what the same doubles give", async (Model, options, member) => {
      const expected = await fit(Model, doubles, { ...options, ...quiet });
      if ([PCA, SFA].includes(Model)) expect(expected.nComponents).toBe(floats.cols);
      const inputs = [SFA, ICA].includes(Model) ? [floats] : [floats, new Moments().add(floats)];
      for (const input of inputs) {
        const model = await fit(Model, input, { ...options, ...quiet });
        la.expectRelative(model[member], expected[member], 1e-5);
        expect(warningCodes(model)).toEqual(warningCodes(expected));
      }
    });
  });

  test("float channels that were average-referenced with their offsets still in lose a rank", async () => {
    const raw = asFloats(mapEntries(sources, (value) => value + 1000)).toArray();
    const referenced = raw.map((row) =>
      Float32Array.from(row, (value) => value - Math.fround(la.mean(row) + 1e-5)),
    );
    expect((await fit(ICA, referenced, quiet)).nComponents).toBe(3);
  });

  test("scaled PCA leaves a constant column at zero", async () => {
    const model = await fit(
      PCA,
      withColumn(x, () => 0.1),
      { scale: true },
    );
    la.expectClose([model.loadings.row(6), model.scale[6]], [0, 0, 0, 0, 0, 0, 1], 1e-14);
  });

  test("equal and zero eigenvalues give finite results", async () => {
    const equal = table(12, 6, (i, j) => (i >> 1 === j ? (-1) ** i : 0));
    const noiseless = planted({ n: 60, d: 6, k: 2, noise: 0 }).x;
    expect((await fit(PCA, equal, { nComponents: "mle" })).nComponents).toBeLessThan(6);
    expect((await fit(PCA, noiseless, { nComponents: "mle" })).nComponents).toBe(2);
    for (const [data, options] of [
      [equal, {}],
      [noiseless, {}],
      [noiseless, { nComponents: 4 }],
      [noiseless, { method: "em" }],
    ]) {
      const model = await fit(PPCA, data, { ...options, ...quiet });
      la.expectFinite([
        model.loadings,
        model.transform(data),
        model.score(data),
        model.outliers(data).pValue,
      ]);
      expect(model.noiseVariance).toBeGreaterThan(0);
    }
  });
});
