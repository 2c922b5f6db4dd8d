import { FactorAnalysis, kmo, Matrix, Moments, parallelAnalysis } from "linear-factors";
import { expect, test } from "vitest";
import * as la from "../support/algebra.js";
import { dataPath, readCsv } from "../../support/files.js";

const read = (name) => readCsv(dataPath("tables", `${name}.csv`));
const bfi = read("bfi");
const complete = Matrix.from(bfi.toArray().filter((row) => !row.some(Number.isNaN)));

test.each([
  ["Harman74", Moments.fromCovariance(read("harman74_cor"), { nSamples: 145 }), 4, 226.68, 186],
  ["ability", Moments.fromCovariance(read("ability_cov"), { nSamples: 112 }), 2, 6.107, 4],
  ["bfi's complete rows", complete, 5, 1490.59, 185],
])("%s has factanal's chi-square", (_, data, nComponents, chiSquare, dof) => {
  const { fitIndices } = FactorAnalysis.fit(data, { nComponents });
  la.expectClose([fitIndices.chiSquare, fitIndices.dof], [chiSquare, dof], 0.006);
});

test("bfi has psych's KMO and number of factors", () => {
  la.expectClose(kmo(complete).overall, 0.8486, 5e-5);
  expect(parallelAnalysis(complete).nComponents).toBe(6);
});

test("bfi fits with its missing cells left in, better than its complete rows' model does", () => {
  const [full, listwise] = [bfi, complete].map((data) =>
    FactorAnalysis.fit(data, { nComponents: 5, rotation: "oblimin" }),
  );
  expect(full.score(bfi)).toBeGreaterThan(listwise.score(bfi));
  la.expectClose(full.uniquenesses, listwise.uniquenesses, 0.03);
  // Each scale's five items, together, load most on a factor of their own.
  const factorOf = (scale) => {
    const items = full.standardizedLoadings.toArray().slice(5 * scale, 5 * scale + 5);
    const strengths = la.transpose(items).map((column) => la.dot(column, column));
    return strengths.indexOf(Math.max(...strengths));
  };
  expect([0, 1, 2, 3, 4].map(factorOf).sort()).toEqual([0, 1, 2, 3, 4]);
});
