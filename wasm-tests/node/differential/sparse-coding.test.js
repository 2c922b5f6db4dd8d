// Codes for awkward dictionaries, judged by the optimality conditions and against other codes.
import { SparseCoding } from "linear-factors";
import { expect } from "vitest";
import * as la from "../../support/algebra.js";
import { testCases } from "../../support/cases.js";
import { matrix, table } from "../../../support/random.js";
import { bumps, decays } from "../../../support/sparse.js";

const norm = (values) => Math.hypot(...values);

/** Dictionaries whose codes are well within reach, one atom per row. */
const FAIR = {
  binary: (k, d, { below }) => table(k, d, () => below(2)),
  ternary: (k, d, { below }) => table(k, d, () => below(3) - 1),
  gaussian: (k, d, { normal }) => table(k, d, normal),
  repeated(k, d, { normal, pick }) {
    const few = table(1 + (k >> 2), d, normal);
    return Array.from({ length: k }, () => la.times([[pick([1, 1, -1, 2, 0])]], [pick(few)])[0]);
  },
  lowRank: (k, d, { normal }) =>
    la.times(table(k, 1 + (d >> 1), normal), table(1 + (d >> 1), d, normal)),
  uneven: (k, d, { normal, uniform }) =>
    la.times(la.diagonal(table(1, k, () => 10 ** (6 * uniform() - 3))[0]), table(k, d, normal)),
};

/** Those whose atoms are dependent to nearly every digit. */
const HARD = {
  bumps: (k, d, { pick }) => bumps(k, d, pick([0.03, 0.1, 0.3])),
  decays,
  nearCopies(k, d, { normal, pick }) {
    const [few, distance] = [table(3, d, normal), pick([1e-3, 1e-6, 1e-10])];
    return table(k, d, (j, i) => few[j % 3][i] + distance * normal());
  },
};

/** Rows that are whole numbers, noise, or sums of a few atoms, at some scale and with some gaps. */
function drawProblem(random, families) {
  const { below, normal, pick, uniform } = random;
  const [d, k] = pick([
    [1 + below(6), 1 + below(8)],
    [4 + below(12), 4 + below(40)],
    [20 + below(30), 30 + below(120)],
  ]);
  const single = uniform() < 0.4;
  const [atomScale, rowScale] = table(1, 2, () => 2 ** pick([0, 0, 0, 0, 40, -40]))[0];
  const unscaled = pick(Object.values(families))(k, d, random);
  const weights = table(4, k, () => (uniform() < 3 / k ? 1 + below(3) : 0));
  const sums = la.times(weights, unscaled);
  const entry = pick([() => below(4), normal, (i, j) => sums[i][j]]);
  const gaps = pick([0, 0, 0.2, 0.7]);
  const Storage = single ? Float32Array : Float64Array;
  return {
    atoms: unscaled.map((atom) => Array.from(Storage.from(atom, (value) => value * atomScale))),
    x: matrix(4, d, (i, j) => (uniform() < gaps ? NaN : rowScale * entry(i, j)), Storage),
    unit: atomScale * rowScale,
    rowScale,
    epsilon: single ? 2 ** -23 : 2 ** -52,
    nonnegative: uniform() < 0.4,
  };
}

/** Each row with its code, and its atoms and residual over the entries that it has. */
function solve({ atoms, x, nonnegative, epsilon }, options) {
  const warnings = [];
  const model = SparseCoding.fromParameters({ loadings: la.transpose(atoms), nonnegative });
  const codes = model.transform(x, { ...options, onWarning: ({ code }) => warnings.push(code) });
  expect(codes.values.every((value) => (nonnegative ? value > 0 : value !== 0))).toBe(true);
  const rows = codes.toArray().map((code, i) => {
    const seen = (values) => Array.from(values).filter((_, j) => !Number.isNaN(x.get(i, j)));
    const [row, own] = [seen(x.row(i)), atoms.map(seen)];
    const residual = row.map((value, j) => value - la.sum(own.map((atom, a) => atom[j] * code[a])));
    const size = norm(row) + la.sum(own.map((atom, a) => norm(atom) * Math.abs(code[a])));
    const objective = (lambda) => norm(residual) ** 2 / 2 + lambda * la.sum(code.map(Math.abs));
    const rounding = 200 * epsilon * size * Math.max(...atoms.map(norm));
    return { row, code, atoms: own, residual, objective, rounding };
  });
  return { rows, warnings };
}

function expectOptimal({ code, atoms, residual, rounding }, lambda, nonnegative, membersOnly) {
  const breaches = atoms.map((atom, j) => {
    const correlation = la.dot(atom, residual);
    if (code[j] !== 0) return Math.abs(correlation - lambda * Math.sign(code[j]));
    return membersOnly ? 0 : (nonnegative ? correlation : Math.abs(correlation)) - lambda;
  });
  expect(Math.max(...breaches)).toBeLessThanOrEqual(rounding);
}

testCases("the lasso is optimal, unwarned, with ties, repeats, scales and gaps", 150, (random) => {
  const problem = drawProblem(random, FAIR);
  const lambda = problem.unit * random.pick([2, 1, 0.5, 0.25, 0.1, 1e-3]);
  const { rows, warnings } = solve(problem, { lambda });
  expect(warnings).toEqual([]);
  for (const row of rows) expectOptimal(row, lambda, problem.nonnegative);
});

testCases("with any λ and any atoms the lasso is optimal, or warns and is good", 100, (random) => {
  const problem = drawProblem(random, random.pick([FAIR, HARD, HARD]));
  const lambda = problem.unit * random.pick([1e-2, 1e-5, 1e-8, 1e-10, 1e-12, 0]);
  const { rows, warnings } = solve(problem, { lambda });
  const rival = solve(problem, { lambda: Math.max(100 * lambda, 1e-3 * problem.unit) }).rows;
  rows.forEach((found, i) => {
    const ofZero = norm(found.row) ** 2 / 2;
    if (warnings.length === 0) expectOptimal(found, lambda, problem.nonnegative);
    expect(found.objective(lambda)).toBeLessThanOrEqual(ofZero);
    expect(found.objective(lambda)).toBeLessThanOrEqual(rival[i].objective(lambda) + 1e-3 * ofZero);
  });
});

testCases("OMP gives least squares on its atoms, and stops only at its limits", 150, (random) => {
  const isFair = random.uniform() < 0.6;
  const problem = drawProblem(random, isFair ? FAIR : HARD);
  const { cols } = problem.x;
  const options = random.pick([
    { maxNonzeros: 1 + random.below(cols + 2) },
    { maxResidual: problem.rowScale * random.pick([1, 1e-2, 1e-4, 1e-7]) },
  ]);
  const { rows, warnings } = solve(problem, options);
  for (const found of rows) {
    expect(norm(found.residual)).toBeLessThanOrEqual(norm(found.row));
    const count = found.code.filter(Boolean).length;
    expect(count).toBeLessThanOrEqual(Math.min(options.maxNonzeros ?? cols, found.row.length));
    if (warnings.length > 0) continue;
    const allowed = (options.maxResidual ?? 0) * Math.sqrt(found.row.length / cols);
    const atLimit = count === options.maxNonzeros || norm(found.residual) <= 1.01 * allowed;
    expectOptimal(found, 0, problem.nonnegative, atLimit);
  }
});
