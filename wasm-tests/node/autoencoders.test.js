import { loadModel, Matrix, PCA, PPCA } from "linear-factors";
import * as entry from "linear-factors/autoencoders";
import { describe, expect, test } from "vitest";
import { asFloats, generator, mapEntries, planted, table } from "../../support/random.js";
import { plantedDictionary, recoveredShare } from "../../support/sparse.js";
import * as la from "../support/algebra.js";
import { digits, expectError, quiet, warningCodes, wine } from "../support/calls.js";
import { inNewProcess } from "../support/process.js";

const { SparseAutoencoder, VariationalAutoencoder } = entry;
const { x } = planted({ n: 600, d: 8, k: 2, noise: 0.5 });
const allDigits = digits().toArray();
const [training, heldOut] = [true, false].map((trains) =>
  allDigits.filter((_, i) => i % 5 > 0 === trains),
);

describe("SparseAutoencoder", () => {
  test.each([true, false])(
    "recovers 32 directions from 16 dimensions; nonnegative: %s",
    (positive) => {
      const { x, atoms } = plantedDictionary({ n: 4000, d: 16, atoms: 32, nonzeros: 2, positive });
      const model = SparseAutoencoder.fit(x, {
        nComponents: 32,
        nonzeros: 2,
        nonnegative: positive,
      });
      expect(recoveredShare(model, atoms, { signed: positive })).toBe(1);
      la.expectClose(
        la.transpose(model.loadings).map((atom) => Math.hypot(...atom)),
        Array(32).fill(1),
        1e-12,
      );
      la.expectRelative(model.report.trace.at(-1), model.objective(x), 0.05);
    },
  );

  test.each([true, false])(
    "keeps the largest outputs of its encoder; nonnegative: %s",
    (nonnegative) => {
      const model = SparseAutoencoder.fit(x, {
        nComponents: 21,
        nonzeros: 5,
        nonnegative,
        epochs: 2,
      });
      const size = nonnegative ? (value) => Math.max(value, 0) : Math.abs;
      const centred = mapEntries(x, (value, i, j) => value - model.mean[j]);
      const expected = la.times(centred, la.transpose(model.encoder)).map((row) => {
        const outputs = row.map((value, c) => value + model.encoderBias[c]);
        const bar = outputs.map(size).sort((a, b) => b - a)[5];
        return outputs.map((value) => (size(value) > bar ? value : 0));
      });
      const codes = model.transform(x);
      la.expectClose(codes.toDense(), expected, 1e-12);
      const errors = model
        .inverseTransform(codes)
        .data.map((value, at) => (value - x.data[at]) ** 2);
      la.expectRelative(model.objective(x), la.sum(errors) / 2 / x.rows, 1e-12);
    },
  );

  test("keeps no more than nonzeros of outputs that tie", () => {
    const saved = SparseAutoencoder.fit(x, { nComponents: 6, nonzeros: 3, epochs: 1 }).toJSON();
    const encoder = { ...saved.encoder, data: saved.encoder.data.map(() => 0) };
    const model = loadModel({ ...saved, encoder, encoderBias: [1, 2, 2, 3, 2, 2] });
    expect(model.transform(x.row(0)).toArray()).toEqual([[0, 2, 2, 3, 0, 0]]);
  });

  test("leaves few units dead on the digits, and beats PCA with as many numbers a row", () => {
    const model = SparseAutoencoder.fit(training, { nComponents: 256, nonzeros: 8, epochs: 60 });
    expect(new Set(model.transform(training).indices).size).toBeGreaterThan(245);
    const pca = PCA.fit(training, { nComponents: 8 });
    const errors = la.plus(pca.inverseTransform(pca.transform(heldOut)), heldOut, -1).flat();
    expect(model.objective(heldOut)).toBeLessThan(
      (0.4 * la.dot(errors, errors)) / 2 / heldOut.length,
    );
  });

  test("refuses more nonzeros than units", () => {
    expectError(
      () => SparseAutoencoder.fit(x, { nComponents: 3, nonzeros: 4 }),
      "option",
      /nonzeros is 4/,
    );
  });
});

describe("VariationalAutoencoder", () => {
  const { flat, normal } = generator(1);
  const curvedSheet = () =>
    table(1000, 1, () => 1.3 * flat()).map(([t]) =>
      [Math.sin(t), 0.8 * flat(), Math.cos(t)].map((value) => value + 0.03 * normal()),
    );

  test.each([
    ["random", false, x],
    ["random", true, wine()],
    ["ppca", false, wine()],
  ])(
    "with no hidden units reaches PPCA's likelihood, from %s with scale: %s",
    (start, scale, rows) => {
      const model = VariationalAutoencoder.fit(rows, {
        nComponents: 2,
        hiddenUnits: 0,
        start,
        scale,
      });
      const ppca = PPCA.fit(rows, { nComponents: 2, scale });
      const gap = ppca.score(rows) - model.score(rows);
      expect(gap).toBeGreaterThan(-1e-9);
      expect(gap).toBeLessThan(0.01);
      la.expectRelative(model.noiseVariance, ppca.noiseVariance, 0.02);
      const exact = ppca.posterior(rows).covariance();
      la.expectRelative(
        model.posteriorDeviations(rows).row(0),
        [0, 1].map((c) => Math.sqrt(exact.get(c, c))),
        0.25,
      );
    },
  );

  test("beats PPCA on a curved sheet, and its samples lie on that", () => {
    const [rows, fresh] = [curvedSheet(), curvedSheet()];
    const model = VariationalAutoencoder.fit(rows);
    expect(model.score(fresh)).toBeGreaterThan(PPCA.fit(rows, { nComponents: 2 }).score(fresh) + 2);
    const offSheet = model
      .sample(500)
      .toArray()
      .map(([a, , c]) => Math.abs(Math.hypot(a, c) - 1));
    expect(la.mean(offSheet)).toBeLessThan(0.08);

    // W h + b is the best linear guess at the decoder's output.
    const h = table(20_000, 2, normal);
    const decoded = model.inverseTransform(h);
    la.expectClose(la.transpose(decoded).map(la.mean), model.mean, 0.02);
    const slopes = la
      .times(la.transpose(decoded), h)
      .map((row) => row.map((sum) => sum / h.length));
    la.expectClose(slopes, model.loadings, 0.03);
  });

  test("scores a row by the bound that many draws give", () => {
    const rows = curvedSheet().slice(0, 300);
    const model = VariationalAutoencoder.fit(rows, { hiddenUnits: 16, epochs: 100 });
    const [means, deviations] = [model.transform(rows), model.posteriorDeviations(rows)];
    const { noiseVariance } = model;
    const bounds = rows.map((row, i) => {
      const [mu, s] = [means.row(i), deviations.row(i)];
      const decoded = model.inverseTransform(table(100, 2, (_, c) => mu[c] + s[c] * normal()));
      const error = 3 * la.mean(decoded.data.map((value, at) => (value - row[at % 3]) ** 2));
      const divergence = la.sum(mu.map((m, c) => (m * m + s[c] ** 2 - 1) / 2 - Math.log(s[c])));
      return (
        -error / (2 * noiseVariance) - 1.5 * Math.log(2 * Math.PI * noiseVariance) - divergence
      );
    });
    la.expectClose(model.score(rows) - la.mean(bounds), 0, 0.03);
    la.expectClose(la.mean(model.scoreSamples(rows)), model.score(rows), 1e-12);
  });

  test("beats PPCA on held-out digits", () => {
    const model = VariationalAutoencoder.fit(training, { nComponents: 8, epochs: 80 });
    const ppca = PPCA.fit(training, { nComponents: 8 });
    expect(model.score(heldOut)).toBeGreaterThan(ppca.score(heldOut) + 8);
  });

  test("does not learn a few rows by heart", () => {
    const rows = planted({ n: 600, d: 30, k: 2, noise: 1 }).x.toArray();
    const [few, fresh] = [rows.slice(0, 100), rows.slice(100)];
    const ppca = PPCA.fit(few, { nComponents: 2 }).score(fresh);
    expect(VariationalAutoencoder.fit(few).score(fresh)).toBeGreaterThan(ppca - 1);
    expect(VariationalAutoencoder.fit(few, { heldOut: 0 }).score(fresh)).toBeLessThan(ppca - 5);
  });

  test("warns when too large a rate spoils the training, and keeps the start", () => {
    const model = VariationalAutoencoder.fit(x, { learningRate: 1, epochs: 30, ...quiet });
    expect([model.report.converged, ...warningCodes(model)]).toEqual([false, "not-converged"]);
    expect(model.score(x)).toBeGreaterThan(PPCA.fit(x, { nComponents: 2 }).score(x) - 0.05);
  });

  test("refuses more components than columns", () => {
    expectError(
      () => VariationalAutoencoder.fit(x, { nComponents: 9 }),
      "option",
      /nComponents is 9/,
    );
  });
});

describe.each([SparseAutoencoder, VariationalAutoencoder])("%o", (Model) => {
  const fit = (rows, more) => Model.fit(rows, { nComponents: 3, epochs: 3, ...more });
  const rebuilt = (rows) => fit(rows).inverseTransform(fit(rows).transform(rows));

  test.each([1e-12, 1e12])("gives the same model for data times %d", (factor) => {
    for (const rows of [x, asFloats(x)]) {
      const scaled = rebuilt(mapEntries(rows, (value) => value * factor));
      la.expectClose(
        scaled.data.map((value) => value / factor),
        rebuilt(rows),
        1e-2,
      );
    }
  });

  test("takes two rows, one column and constant columns, and refuses what has no spread", () => {
    const oneColumn = Matrix.fromColumns([x.column(0)]);
    const constant = mapEntries(x, (value, i, j) => (j < 6 ? 5 : value));
    for (const rows of [x.toArray().slice(0, 2), oneColumn, constant]) {
      const model = Model.fit(rows, { epochs: 20 });
      la.expectFinite(model.inverseTransform(model.transform(rows)));
    }
    expectError(() => fit(table(5, 3, () => 1)), "rank", /rank 0/);
  });

  test("refuses a network past the limit", () => {
    const wide = Model === SparseAutoencoder ? { nComponents: 1e7 } : { hiddenUnits: 1e7 };
    expectError(() => fit(x, wide), "too-large", /weights/);
  });
});

test("the root's loadModel opens an autoencoder once its entry point is imported", () => {
  const saved = JSON.stringify(SparseAutoencoder.fit(x, { nComponents: 2, epochs: 0.1 }));
  expect(entry.loadModel(saved)).toBeInstanceOf(SparseAutoencoder);
  const lines = inNewProcess(`
    import { loadModel } from "linear-factors";
    try { loadModel(${saved}); } catch (error) { console.log(error.message); }
    await import("linear-factors/autoencoders");
    console.log(loadModel(${saved}).type);`);
  expect(lines.join("\n")).toMatch(
    /first import "linear-factors\/autoencoders".\nSparseAutoencoder/,
  );
});
