import {
  bartlettSphericity,
  FactorAnalysis,
  kmo,
  Moments,
  parallelAnalysis,
  parallelAnalysisAsync,
  rotate,
  rotateAsync,
} from "linear-factors";
import { describe, expect, test } from "vitest";
import * as la from "../support/algebra.js";
import { expectError, fixture, quiet, warningCodes, wine } from "../support/calls.js";
import { generator, mapEntries, matrix, planted, table, withGaps } from "../../support/random.js";

const r = fixture("peers/r");
const x = wine();
const fit = (options) => FactorAnalysis.fit(x, { nComponents: 3, ...options });
const ROTATIONS = Object.keys(r.rotations);

function expectRotation(loadings, factorCorrelation, peer) {
  const { aligned, turn } = la.alignedTo(loadings, peer.loadings);
  la.expectClose(aligned, peer.loadings, 1e-3);
  la.expectClose(
    la.times(turn, factorCorrelation, la.transpose(turn)),
    peer.factorCorrelation,
    1e-3,
  );
}

describe("factor analysis against its peers", () => {
  test.each(["ml", "em"])("by %s has factanal's uniquenesses and statistic", (method) => {
    const model = fit({ method });
    la.expectClose(model.uniquenesses, r.factanal.uniquenesses, 1e-3);
    la.expectClose(model.fitIndices.chiSquare, r.factanal.chiSquare, 1e-3);
    la.expectRising(model.report.trace);
    la.expectClose(model.report.trace.at(-1), model.score(x), 1e-9);
  });

  test("has scikit-learn's likelihood", () => {
    const spreads = la.covarianceOf(x).map((row, j) => Math.sqrt(row[j]));
    const standardized = mapEntries(x, (value, i, j) => value / spreads[j]);
    const model = FactorAnalysis.fit(standardized, { nComponents: 2 });
    const peer = fixture("peers/python").factorAnalysis;
    la.expectClose(model.score(standardized), peer.score, 1e-8);
    la.expectClose(model.noiseVariance, peer.noiseVariance, 1e-4);
  });

  test.each(["regression", "bartlett"])("has factanal's %s scores", (method) => {
    const model = fit({ rotation: "none" });
    const { turn } = la.alignedTo(model.standardizedLoadings, r.factanal.loadings);
    const scores = la.times(
      model.transform(x.toArray().slice(0, 3), { method }),
      la.transpose(turn),
    );
    // R standardizes with divisor n − 1.
    la.expectClose(
      scores.flat().map((score) => score * Math.sqrt(177 / 178)),
      r.factanal[method],
      1e-3,
    );
  });

  test.each(ROTATIONS)("rotates by %s as R does", (rotation) => {
    const model = fit({ rotation });
    expectRotation(model.standardizedLoadings, model.factorCorrelation, r.rotations[rotation]);
    const rotated = rotate(r.factanal.loadings, { rotation });
    expectRotation(rotated.loadings, rotated.factorCorrelation, r.rotations[rotation]);
    la.expectClose(la.times(r.factanal.loadings, rotated.matrix), rotated.loadings, 1e-12);
  });

  test("normalizes on request", async () => {
    const rotated = await rotateAsync(r.factanal.loadings, {
      rotation: "oblimin",
      normalize: true,
    });
    expectRotation(rotated.loadings, rotated.factorCorrelation, r.normalizedOblimin);
  });

  test.each(["ml", "minres"])("by %s has psych's uniquenesses and indices", (method) => {
    const { uniquenesses, fitIndices } = fit({ method });
    const { uniquenesses: theirs, ...indices } = r.psych[method];
    // psych's is over the 78 pairs. lavaan's counts the 13 zeros on the diagonal too.
    indices.srmr *= Math.sqrt(78 / 91);
    la.expectClose(uniquenesses, theirs, 1e-3);
    for (const [name, value] of Object.entries(indices)) {
      const tolerance = ["chiSquare", "bic"].includes(name) ? 0.05 : 1e-3;
      expect.soft(() => la.expectClose(fitIndices[name], value, tolerance), name).not.toThrow();
    }
    la.expectRelative(fitIndices.pValue, indices.pValue, 0.02);
  });

  test("has psych's KMO and Bartlett's test", () => {
    la.expectClose(Object.values(kmo(x)), Object.values(r.kmo), 1e-10);
    const { chiSquare, dof, pValue } = bartlettSphericity(new Moments().add(x));
    la.expectClose([chiSquare, dof, pValue], [r.sphericity.chiSquare, r.sphericity.dof, 0], 1e-8);
  });
});

describe("a rotation", () => {
  test.each(ROTATIONS)("by %s keeps the likelihood and the communalities", (rotation) => {
    const [model, plain] = [rotation, "none"].map((choice) => fit({ rotation: choice }));
    la.expectClose(model.score(x), plain.score(x), 1e-10);
    la.expectClose(model.communalities, plain.communalities, 1e-10);
    la.expectClose(
      model.structure,
      la.times(model.standardizedLoadings, model.factorCorrelation),
      1e-12,
    );
    la.expectClose(la.sum(model.explainedVarianceRatio), la.mean(model.communalities), 1e-12);
    const isOrthogonal = ["varimax", "quartimax"].includes(rotation);
    expect(model.factorCorrelation.get(0, 1) === 0).toBe(isOrthogonal);
  });

  test.each(["geomin", "oblimin"])(
    "by %s ends the same from any start, despite cross-loadings",
    (rotation) => {
      const { uniform } = generator(8);
      const loadings = table(14, 4, (i, j) =>
        j === i % 4 || uniform() < 0.4 ? 0.3 + 0.4 * uniform() : 0,
      );
      const turn = rotate(table(9, 4, generator(2).normal)).matrix;
      la.expectClose(
        rotate(la.times(loadings, turn), { rotation, seed: 5 }).loadings,
        rotate(loadings, { rotation }).loadings,
        1e-4,
      );
    },
  );
});

describe("factor analysis", () => {
  const ofCorrelations = (a, b, c, options) =>
    FactorAnalysis.fit(
      Moments.fromCovariance(
        {
          data: [1, a, b, a, 1, c, b, c, 1],
          rows: 3,
          cols: 3,
          featureNames: ["first", "second", "third"],
        },
        { nSamples: 200 },
      ),
      { nComponents: 1, ...options },
    );

  test.each(["ml", "em", "minres"])(
    "by %s bounds a Heywood case and names the variable",
    (method) => {
      const { report, uniquenesses } = ofCorrelations(0.8, 0.8, 0.5, { method, ...quiet });
      expect(report.warnings).toEqual([
        { code: "heywood", message: expect.stringContaining('column "first"') },
      ]);
      expect(Math.min(...uniquenesses)).toBeGreaterThan(0.003);
    },
  );

  test.each(["ml", "em", "minres"])(
    "by %s fits three variables exactly, with no index of misfit",
    (method) => {
      const { uniquenesses, fitIndices } = ofCorrelations(0.6, 0.5, 0.4, { method });
      la.expectClose(uniquenesses, [0.25, 0.52, 2 / 3], 1e-3);
      expect(Object.keys(fitIndices).sort()).toEqual(["bic", "chiSquare", "dof", "srmr"]);
    },
  );

  test("refuses correlations given as rows, and a factor correlation that is none", () => {
    expectError(() => FactorAnalysis.fit(la.covarianceOf(x)), "shape", /Moments\.fromCovariance/);
    const parameters = { loadings: [[1], [1]], noiseVariance: [1, 1], factorCorrelation: [[4]] };
    expectError(() => FactorAnalysis.fromParameters(parameters), "option", /ones on its diagonal/);
  });

  test("names the most factors that can be identified", () => {
    const five = planted({ n: 100, d: 5, k: 2 }).x;
    expectError(() => FactorAnalysis.fit(five, { nComponents: 3 }), "option", /at most 2 factors/);
  });

  test("finds the planted number of factors, with gaps too", async () => {
    const { x: rows } = planted({ n: 600, d: 14, k: 3, noise: 0.8 });
    expect(FactorAnalysis.fit(rows).nComponents).toBe(3);
    expect(parallelAnalysis(withGaps(rows, 0.1)).nComponents).toBe(3);
    expect(await parallelAnalysisAsync(rows)).toEqual(parallelAnalysis(rows));
    la.expectClose(kmo(withGaps(rows, 0.1)).overall, kmo(rows).overall, 0.02);
  });

  test("with gaps, has statistics that still follow their chi-square laws", () => {
    const draws = Array.from({ length: 12 }, (_, seed) => {
      const gappy = (rows) => withGaps(rows, 0.3, seed);
      const model = FactorAnalysis.fit(gappy(planted({ n: 500, d: 10, k: 2, noise: 1, seed }).x), {
        nComponents: 2,
        ...quiet,
      });
      const sphericity = bartlettSphericity(gappy(matrix(500, 10, generator(seed + 50).normal)));
      return [model.fitIndices, sphericity].map(({ chiSquare, dof }) => chiSquare / dof);
    });
    la.expectClose(la.transpose(draws).map(la.mean), [1, 1], 0.2);
  });

  test("fits one factor to noise, with a warning", () => {
    const model = FactorAnalysis.fit(matrix(400, 8, generator(6).normal), quiet);
    expect(model.nComponents).toBe(1);
    expect(warningCodes(model)).toContain("no-factors");
  });
});
