import fc from "fast-check";
import { FactorAnalysis, LinearFactorsError, loadModel, Moments, PCA, PPCA } from "linear-factors";
import { describe, expect, test } from "vitest";
import * as la from "../support/algebra.js";
import { CLASSES, expectError, fixture } from "../support/calls.js";

// Written by the release that brought in each format version, and never remade.
const { rows, models, moments } = fixture("saved/version-1");

describe("format version 1", () => {
  test.each(Object.keys(models))("opens a saved %s whole, and it computes what it did", (name) => {
    const model = loadModel(models[name].saved);
    const { fitIndices } = models[name].saved;
    // Six items: the mean square over 15 pairs becomes one over 21 entries.
    const srmr = expect.closeTo(Math.sqrt((fitIndices?.srmr ** 2 * 15) / 21), 14);
    expect(model.toJSON()).toEqual({
      ...models[name].saved,
      version: 2,
      ...(fitIndices && { fitIndices: { ...fitIndices, srmr } }),
    });
    expect(loadModel(model.toJSON())).toEqual(model);
    la.expectClose(la.dense(model.transform(rows)), models[name].scores, 1e-10);
  });

  test("opens saved Moments", () => {
    expect(Moments.fromJSON(moments).toJSON()).toEqual({ ...moments, version: 2 });
    expectError(() => loadModel(moments), "format", /Moments\.fromJSON/);
  });

  test("marks what came of a bare correlation matrix, so that it refuses raw rows", () => {
    const correlations = la.plus(Array(4).fill([0.5, 0.5, 0.5, 0.5]), la.identity(4), 0.5);
    const table = Moments.fromCovariance(correlations, { nSamples: 30 });
    const asVersion1 = (it) => ({ ...it.toJSON(), version: 1, assumedDeviations: undefined });
    expect(Moments.fromJSON(asVersion1(table))).toEqual(table);
    for (const Model of [PCA, PPCA, FactorAnalysis]) {
      const model = loadModel(asVersion1(Model.fit(table, { nComponents: 1 })));
      expectError(() => model.transform([4, 5, 3, 4]), "option", /look raw/);
    }
  });
});

test("Moments open after postMessage, with or without rows", () => {
  const weighted = new Moments({ halfLife: 5 }).add(rows);
  for (const sent of [Moments.fromJSON(moments), weighted, new Moments()]) {
    expect(Moments.fromJSON(structuredClone(sent)).toJSON()).toEqual(sent.toJSON());
  }
});

describe("format version 2", () => {
  test.each(Object.keys(CLASSES))("opens a saved %s whole, and it computes what it did", (name) => {
    const { rows, saved, scores } = fixture(`saved/version-2/${name}`);
    expect(loadModel(saved).toJSON()).toEqual(saved);
    la.expectClose(la.dense(loadModel(saved).transform(rows)), scores, 1e-10);
  });

  test("opens saved Moments, and what came of a table without its means", () => {
    const latest = fixture("saved/version-2/Moments");
    for (const saved of [latest.moments, latest.table]) {
      expect(Moments.fromJSON(saved).toJSON()).toEqual(saved);
    }
    expect(loadModel(latest.modelOfTable).toJSON()).toEqual(latest.modelOfTable);
  });
});

describe.each(Object.keys(CLASSES))("a saved %s", (name) => {
  const { rows, saved } = fixture(`saved/version-2/${name}`);

  test("opens as an editor leaves it, with a byte-order mark and Windows line ends", () => {
    expect(
      loadModel(`\uFEFF${JSON.stringify(saved, null, 2).replaceAll("\n", "\r\n")}\r\n`),
    ).toEqual(loadModel(saved));
  });

  test("is refused when cut short, misshapen or from a newer version", () => {
    expectError(
      () => loadModel(JSON.stringify(saved).slice(0, -20)),
      "format",
      /not a whole, valid/,
    );
    expectError(
      () => loadModel({ ...saved, mean: saved.mean.slice(1) }),
      "format",
      /entries in mean/,
    );
    expectError(
      () => loadModel({ ...saved, loadings: undefined }),
      "format",
      /loadings is undefined/,
    );
    expectError(() => loadModel({ ...saved, version: 3 }), "format", /Update linear-factors/);
  });

  test("after any damage is refused, or gives finite results or one of our errors", () => {
    const pathsIn = (value) =>
      typeof value === "object"
        ? Object.entries(value)
            .slice(0, Array.isArray(value) ? 2 : 99)
            .flatMap(([key, part]) => [[key], ...pathsIn(part).map((path) => [key, ...path])])
        : [];
    const values = fc.oneof(
      fc.jsonValue({ maxDepth: 2 }),
      fc.constantFrom(0, -1, 1, 2, 1e308, 5e-324, 2 ** 31, undefined, "__proto__"),
    );
    const property = fc.property(fc.constantFrom(...pathsIn(saved)), values, (path, value) => {
      const damaged = structuredClone(saved);
      path.slice(0, -1).reduce((part, key) => part[key], damaged)[path.at(-1)] = value;
      let model;
      try {
        model = loadModel(JSON.stringify(damaged));
        const scores = model.transform(rows);
        la.expectFinite([la.dense(scores), model.inverseTransform(scores), model.sample?.(2) ?? 0]);
      } catch (error) {
        if (!(error instanceof LinearFactorsError) || (!model && error.code !== "format"))
          throw error;
      }
    });
    fc.assert(property, { seed: 2027, numRuns: 1500 });
  });
});
