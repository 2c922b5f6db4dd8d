import { FactorAnalysis, ICA, PCA, SFA } from "linear-factors";
import { describe, expect, test } from "vitest";
import * as la from "../support/algebra.js";
import { expectError, quiet, warningCodes } from "../support/calls.js";
import { poisson } from "../support/laws.js";
import { asFloats, generator, mapEntries, matrix, planted, table } from "../../support/random.js";

const MODELS = [
  [ICA, {}],
  [SFA, {}],
  [PCA, { whiten: true }],
];
const outcomes = (x) =>
  MODELS.map(([Model, options]) => {
    const model = Model.fit(x, { ...options, ...quiet });
    return [model.nComponents, warningCodes(model).includes("rank-deficient")];
  });

/** Rank 6: the last channel is interpolated, and then all are referred to their average. */
function referenced(n) {
  const rows = planted({ n, d: 7, k: 7, noise: 0, source: "laplace" })
    .x.toArray()
    .map((row) => [...row, (row[0] + row[1] + row[2]) / 3]);
  const means = rows.map(la.mean);
  return matrix(n, 8, (i, j) => rows[i][j] - means[i]);
}

describe("rounding is no source", () => {
  const exact = referenced(3000);
  const roundedTo = (decimals, x = exact) => mapEntries(x, (v) => Number(v.toFixed(decimals)));

  test.each([
    ["1 decimal", roundedTo(1)],
    ["2 decimals", roundedTo(2)],
    ["4 decimals", roundedTo(4)],
    ["2 decimals, as floats", asFloats(roundedTo(2))],
    ["4 decimals, as floats", asFloats(roundedTo(4))],
    ["4 significant digits", mapEntries(exact, (value) => Number(value.toPrecision(4)))],
    ["tenths of a microvolt, in volts", mapEntries(roundedTo(1), (value) => value * 1e-6)],
    ["whole microvolts", mapEntries(exact, (value) => Math.round(30 * value))],
    ["2 decimals, in few rows", roundedTo(2, referenced(60))],
  ])("in 8 channels of rank 6, rounded to %s", (_, x) => {
    expect(outcomes(x)).toEqual(MODELS.map(() => [6, true]));
    expect(PCA.fit(x).nComponents).toBe(6);
    expectError(() => ICA.fit(x, { nComponents: 7 }), "rank", /rank 6/);
  });

  test("in rows that are read in batches", () => {
    expect(PCA.fit(roundedTo(2, referenced(150_000))).nComponents).toBe(6);
  });

  test("among the lags and products of SFA", () => {
    expect(SFA.fit(roundedTo(2), { lags: 1, ...quiet }).nComponents).toBe(12);
    expect(SFA.fit(roundedTo(2), { degree: 2, ...quiet }).nComponents).toBe(27);
  });

  test("in a rounded mean of answers, which factor analysis names", () => {
    const answers = mapEntries(planted({ n: 500, d: 7, k: 1, noise: 1 }).x, Math.round).toArray();
    const rows = answers.map((row) => [...row, Number(la.mean(row.slice(0, 3)).toFixed(1))]);
    expectError(() => FactorAnalysis.fit(rows), "rank", /columns 0, 1, 2 and 7/);
  });
});

describe("real signal near the last digit is kept", () => {
  const random = generator(1);
  const coin = (chance) => Number(random.uniform() < chance);
  const mixed = (mixing, draw) =>
    la.times(table(4000, mixing[0].length, draw), la.transpose(mixing));
  const chain = table(4, 4, (i, j) => Number(j <= i));

  test.each([
    [
      "answers on a scale",
      table(4000, 1, random.normal).map(
        ([trait]) =>
          table(1, 6, () =>
            Math.max(1, Math.min(5, Math.round(3 + trait + 0.1 * random.normal()))),
          )[0],
      ),
    ],
    ["0/1 sources", mixed(chain, () => coin(0.05))],
    [
      "0/1 sources with gains in tenths",
      mixed(
        [
          [1, 0.9],
          [0.9, 0.8],
        ],
        () => coin(0.2),
      ),
    ],
    [
      "counts that differ by rare events",
      mixed(chain, (_, c) => (c ? coin(0.2) : poisson(90)(random))),
    ],
    [
      "16-bit sound with one faint source",
      mixed(chain, (_, c) => (c < 3 ? 3000 : 1.5) * random.laplace()).map((row) =>
        row.map(Math.round),
      ),
    ],
    [
      "a source of one step in 2 decimals",
      mixed(chain, (_, c) => (c < 3 ? 1 : 0.01) * random.laplace()).map((row) =>
        row.map((value) => Number(value.toFixed(2))),
      ),
    ],
  ])("in %s", (_, rows) => {
    expect(outcomes(rows)).toEqual(MODELS.map(() => [rows[0].length, false]));
  });
});
