import { inspect, loadModel, Matrix, SparseCoding } from "linear-factors";
import { approximate } from "linear-factors/image";
import { describe, expect, test } from "vitest";
import * as la from "../support/algebra.js";
import { expectError, fixture, quiet, warningCodes } from "../support/calls.js";
import { asFloats, generator, matrix, table, withGaps } from "../../support/random.js";
import {
  bumps,
  decays,
  lassoViolation,
  plantedDictionary,
  recoveredShare,
} from "../../support/sparse.js";

const peer = fixture("peers/python").codes;
const withAtoms = (atoms, more) =>
  SparseCoding.fromParameters({ loadings: la.transpose(atoms), lambda: 0.2, ...more });
const nonzeros = (codes) => codes.toArray().map((row) => row.filter(Boolean).length);

describe("codes equal scikit-learn's", () => {
  test("by the lasso", () =>
    la.expectClose(withAtoms(peer.atoms).transform(peer.x).toDense(), peer.lasso, 1e-10));

  test("by the non-negative lasso", () => {
    la.expectClose(
      withAtoms(peer.atoms, { nonnegative: true }).transform(peer.x).toDense(),
      peer.nonnegative,
      1e-4,
    );
  });

  test("by OMP", () => {
    la.expectClose(
      withAtoms(peer.atoms).transform(peer.x, { method: "omp", maxNonzeros: 4 }).toDense(),
      peer.omp,
      1e-10,
    );
  });
});

describe("the lasso meets its optimality conditions", () => {
  const x = Matrix.from(table(40, 10, generator(1).normal));
  const nearCopies = peer.atoms.map((atom, j) =>
    peer.atoms[j % 3].map((value, i) => value + 1e-3 * atom[i]),
  );

  test.each([
    ["with a small λ", peer.atoms, 1e-3],
    ["with λ = 0", peer.atoms, 0],
    ["with duplicate and zero atoms", [...peer.atoms, ...peer.atoms, new Array(10).fill(0)], 0.1],
    ["with nearly equal atoms", nearCopies, 1e-3],
    [
      "with atoms of any length",
      peer.atoms.map((atom, j) => atom.map((value) => value * (0.1 + j))),
      0.3,
    ],
  ])("%s", (_, atoms, lambda) => {
    for (const nonnegative of [false, true]) {
      const model = withAtoms(atoms, { lambda, nonnegative });
      expect(lassoViolation(model, x)).toBeLessThan(1e-8);
      expect(lassoViolation(model, withGaps(x, 0.3))).toBeLessThan(1e-8);
      expect(lassoViolation(model, asFloats(x))).toBeLessThan(1e-3);
    }
  });

  test("on a tie between identity atoms, and with a huge λ", () => {
    const model = withAtoms(la.identity(2));
    la.expectClose(model.transform([1, 1]).values, [0.8, 0.8], 1e-15);
    la.expectClose(
      model.transform([1, 1], { method: "omp", maxNonzeros: 99 }).values,
      [1, 1],
      1e-15,
    );
    expect(model.transform([1, 1], { lambda: 1e30 }).values).toHaveLength(0);
    la.expectClose(model.objective([1, 1]), 0.04 + 0.32, 1e-15);
  });
});

describe("the lasso at its limits", () => {
  const noise = (cols, Storage) => matrix(10, cols, generator(1).normal, Storage);

  test.each([false, true])("gives exact zeros after ties, with nonnegative %s", (nonnegative) => {
    const atoms = ["110100", "001111", "101100", "001100"].map((bits) => Array.from(bits, Number));
    const codes = withAtoms(atoms, { lambda: 0.25, nonnegative }).transform([0, 1, 3, 3, 0, 0]);
    expect([...codes.indices]).toEqual([0, 3]);
    la.expectClose(codes.values, [0.35, 2.7], 1e-14);
  });

  describe.each([
    ["bumps", bumps(200, 40, 0.2)],
    ["decays", decays(200, 40)],
  ])("on smooth %s", (_, atoms) => {
    test("finds the optimum with λ = 1e-8", () => {
      const x = matrix(10, 40, (i, j) => Math.sin(i + j / 7) + 1e-3 * Math.sin(i * j * j));
      expect(lassoViolation(withAtoms(atoms, { lambda: 1e-8 }), x)).toBeLessThan(1e-10);
    });

    test.each([Float64Array, Float32Array])("does better as λ falls to 1e-12, in %o", (Storage) => {
      const objectives = [1e3, 1e-2, 1e-4, 1e-12].map((lambda) =>
        withAtoms(atoms, { lambda }).objective(noise(40, Storage), quiet),
      );
      la.expectRising(objectives.reverse());
    });
  });

  const model = withAtoms(bumps(200, 36, 0.2), { lambda: 1e-12 });
  const pixels = { data: noise(36, Float32Array).data, width: 18, height: 20, channels: 1 };

  test.each([
    ["transform", (options) => model.transform(noise(36), options)],
    ["transformAsync", (options) => model.transformAsync(noise(36), options)],
    ["impute", (options) => model.impute(withGaps(noise(36), 0.1), options)],
    ["objective", (options) => model.objective(noise(36), options)],
    ["approximate", (options) => approximate(pixels, model, options)],
    ["OMP", (options) => model.transform(noise(36), { maxNonzeros: 36, ...options })],
  ])("%s warns of codes that are not exact", async (_, call) => {
    const warnings = [];
    await call({ onWarning: (warning) => warnings.push(warning) });
    expect(warnings).toEqual([
      { code: "not-converged", message: expect.stringMatching(/of the codes exactly/) },
    ]);
  });
});

describe("OMP", () => {
  const model = withAtoms(peer.atoms);
  const residualNorms = (codes) =>
    la.plus(peer.x, model.inverseTransform(codes), -1).map((row) => Math.hypot(...row));

  test("stops at the first atom that brings the residual under the limit", () => {
    const codes = model.transform(peer.x, { maxResidual: 0.7 });
    expect(Math.max(...residualNorms(codes))).toBeLessThanOrEqual(0.7);
    nonzeros(codes).forEach((count, i) => {
      expect(residualNorms(model.transform(peer.x, { maxNonzeros: count - 1 }))[i]).toBeGreaterThan(
        0.7,
      );
    });
  });

  test("chooses the same atoms whatever their lengths", () => {
    const stretched = withAtoms(peer.atoms.map((atom, j) => atom.map((value) => value * (1 + j))));
    const codes = stretched.transform(peer.x, { maxNonzeros: 4 });
    la.expectClose(stretched.inverseTransform(codes), model.inverseTransform(peer.omp), 1e-10);
  });

  test("keeps to non-negative codes, and refuses the lasso's option", () => {
    const { values } = withAtoms(peer.atoms, { nonnegative: true }).transform(peer.x, {
      maxNonzeros: 6,
    });
    expect(Math.min(...values)).toBeGreaterThan(0);
    expectError(
      () => model.transform(peer.x, { lambda: 1, maxNonzeros: 2 }),
      "option",
      /one method/,
    );
  });

  test("needs memory for the nonzeros, not for rows × atoms", () => {
    const { normal } = generator(2);
    const wide = withAtoms(table(512, 4, normal));
    const codes = wide.transform(matrix(1_000_000, 4, normal, Float32Array), { maxNonzeros: 1 });
    expect(codes.values).toHaveLength(1_000_000);
    expect(inspect().heapBytes).toBeLessThan(100e6);
  });
});

describe("dictionary learning", () => {
  const { x, atoms } = plantedDictionary({ n: 4000, d: 20, atoms: 50, nonzeros: 3 });

  test.each([1, 2, 3])("recovers planted dictionary %i", (seed) => {
    const planted = plantedDictionary({ n: 4000, d: 20, atoms: 50, nonzeros: 3, seed });
    expect(
      recoveredShare(SparseCoding.fit(planted.x, { nComponents: 50 }), planted.atoms),
    ).toBeGreaterThanOrEqual(0.95);
  });

  test("in batch never raises the objective, and recovers the atoms", () => {
    const model = SparseCoding.fit(x, { nComponents: 50, method: "batch" });
    la.expectRising(
      model.report.trace.map((value) => -value),
      1e-12,
    );
    expect(model.objective(x)).toBeLessThanOrEqual(model.report.trace.at(-1));
    expect(recoveredShare(model, atoms)).toBeGreaterThanOrEqual(0.95);
  });

  test("gives unit atoms, the most used first", () => {
    const model = SparseCoding.fit(x, { nComponents: 30 });
    la.expectClose(
      la.transpose(model.loadings).map((atom) => Math.hypot(...atom)),
      new Array(30).fill(1),
      1e-14,
    );
    la.expectRising(
      la.transpose(model.transform(x)).map((column) => -column.filter(Boolean).length),
    );
  });

  test("learns from rows with gaps, and fills them", () => {
    const gappy = withGaps(x, 0.2);
    const model = SparseCoding.fit(gappy, { nComponents: 50 });
    expect(recoveredShare(model, atoms)).toBeGreaterThanOrEqual(0.9);
    const errors = model
      .impute(gappy, { lambda: 0.03 })
      .data.map((value, i) => (value - x.data[i]) ** 2);
    expect(la.mean(errors) / 0.2).toBeLessThan(0.2 * la.mean(x.data.map((value) => value ** 2)));
  });

  test("goes on from given atoms", () => {
    const model = SparseCoding.fit(x, {
      initialLoadings: la.transpose(atoms),
      maxIterations: 3,
      ...quiet,
    });
    expect([recoveredShare(model, atoms), ...warningCodes(model)]).toEqual([1, "not-converged"]);
  });

  test("with non-negative codes keeps each atom's sign", () => {
    const planted = plantedDictionary({ n: 2000, d: 12, atoms: 8, nonzeros: 2, positive: true });
    const model = SparseCoding.fit(planted.x, { nComponents: 8, nonnegative: true });
    expect(recoveredShare(model, planted.atoms, { signed: true })).toBe(1);
  });

  test.each(["online", "batch"])(
    "by the %s method restarts useless atoms, even with more atoms than rows",
    (method) => {
      const initialLoadings = table(20, 50, (i) => Number(i === 0));
      const restarted = SparseCoding.fit(x, { method, initialLoadings });
      expect(new Set(restarted.transform(x).indices).size).toBe(50);
      const crowded = SparseCoding.fit(x.toArray().slice(0, 5), { method, nComponents: 40 });
      la.expectClose(
        la.transpose(crowded.loadings).map((atom) => Math.hypot(...atom)),
        new Array(40).fill(1),
        1e-14,
      );
    },
  );

  test("draws samples about as spread as the data, around its centre", () => {
    const shifted = x.toArray().map((row) => row.map((value) => value + 5));
    const sample = SparseCoding.fit(shifted, { nComponents: 50, center: true }).sample(3000);
    const spread = (rows) => la.sum(la.covarianceOf(rows).map((row, j) => row[j]));
    la.expectClose(la.mean(sample.data), 5, 0.05);
    la.expectRelative(spread(sample), spread(x), 0.1);
  });

  test.each(["online", "batch"])(
    "by the %s method stalls short of a tolerance of 1e-300",
    (method) => {
      const few = plantedDictionary({ n: 300, d: 5, atoms: 4, nonzeros: 1 }).x;
      const { report } = SparseCoding.fit(few, { nComponents: 4, method, tolerance: 1e-300 });
      expect(report).toMatchObject({ reason: "stalled", converged: true });
    },
  );

  test.each(["online", "batch"])("by the %s method does not overstate its progress", (method) => {
    const fractions = [];
    const onProgress = ({ fraction }) => fractions.push(fraction);
    SparseCoding.fit(x, { nComponents: 50, method, onProgress });
    const leads = fractions.map((fraction, i) => fraction - (i + 1) / fractions.length);
    expect(Math.max(...leads)).toBeLessThan(0.35);
    expect(fractions.at(-1)).toBeGreaterThan(0.5);
  });

  test("with many atoms does as well by its larger batches, within the tolerance", () => {
    const rows = matrix(1000, 24, generator(4).normal);
    const objectiveOf = (options) =>
      SparseCoding.fit(rows, { nComponents: 600, ...options }).objective(rows);
    expect(objectiveOf({})).toBeLessThan(1.002 * objectiveOf({ batchSize: 256 }));
  });

  test("warns of codes that are not exact", () => {
    const rows = matrix(50, 2, generator(1).normal, Float32Array);
    const initialLoadings = table(2, 2, (i, j) => (i === 0 ? 1 : 1e-4 * j));
    const options = { initialLoadings, lambda: 0, maxIterations: 1, ...quiet };
    const { warnings } = SparseCoding.fit(rows, options).report;
    expect(warnings.map(({ message }) => message).join()).toMatch(/of the codes exactly/);
  });

  test("recovers the atoms beside a row of 999999 and a cell of 1e30", () => {
    const rows = x.toArray().with(7, new Array(20).fill(999_999));
    rows[3000][4] = 1e30;
    expect(recoveredShare(SparseCoding.fit(rows, { nComponents: 50 }), atoms)).toBeGreaterThan(0.9);
  });

  test("warns when λ leaves every code at zero", () => {
    expect(warningCodes(SparseCoding.fit(x, { lambda: 1e3, ...quiet }))).toEqual([
      "all-zero-codes",
    ]);
  });
});

describe("learning with maxNonzeros", () => {
  const { x, atoms } = plantedDictionary({ n: 3000, d: 20, atoms: 40, nonzeros: 3 });

  test.each(["online", "batch"])(
    "recovers planted atoms, %s, and codes at that sparsity",
    (method) => {
      const model = SparseCoding.fit(x, { nComponents: 40, maxNonzeros: 3, method });
      expect(recoveredShare(model, atoms)).toBeGreaterThanOrEqual(0.95);
      const codes = loadModel(JSON.stringify(model)).transform(x);
      expect(codes).toEqual(model.transform(x, { maxNonzeros: 3 }));
      const errors = model
        .inverseTransform(codes)
        .data.map((value, at) => (value - x.data[at]) ** 2);
      la.expectRelative(model.objective(x), la.sum(errors) / 2 / x.rows, 1e-10);
      expect(model.transform(x, { lambda: 0.01 }).values.length).toBeGreaterThan(3 * x.rows);
    },
  );

  test("excludes lambda", () => {
    expectError(() => SparseCoding.fit(x, { maxNonzeros: 3, lambda: 1 }), "option", /only one/);
  });
});
