import { amariDistance, HighPass, ICA, loadModel, Matrix } from "linear-factors";
import { describe, expect, test } from "vitest";
import * as la from "../support/algebra.js";
import { expectError, fixture, quiet, warningCodes } from "../support/calls.js";
import { asFloats, generator, planted, table } from "../../support/random.js";

const peers = fixture("peers/python");
const mixed = planted({
  n: 6000,
  d: 4,
  k: 4,
  noise: 0,
  source: (c) => (c % 2 ? "flat" : "laplace"),
});

const SOLVERS = [
  ...["logcosh", "exp", "kurtosis"].flatMap((contrast) => [
    { algorithm: "auto", contrast },
    { algorithm: "fastica", contrast },
    { algorithm: "fastica", contrast, deflation: true },
    { algorithm: "picard", contrast },
  ]),
  { algorithm: "infomax" },
];

describe("ICA", () => {
  test("sends h = (2, 1) to x = (3, 3) through the worked mixture, and back", () => {
    const model = ICA.fromParameters({
      loadings: [
        [1, 1],
        [0.5, 2],
      ],
    });
    la.expectClose([model.inverseTransform([2, 1]), model.transform([3, 3])], [3, 3, 2, 1], 1e-14);
    expectError(
      () =>
        ICA.fromParameters({
          loadings: [
            [1, 2],
            [2, 4],
          ],
        }),
      "rank",
      /dependent/,
    );
  });

  test.each(SOLVERS)("separates uniform and Laplace sources with %o", (options) => {
    for (const x of [mixed.x, asFloats(mixed.x)]) {
      const model = ICA.fit(x, options);
      expect(model.report.converged).toBe(true);
      expect(amariDistance(model.unmixing, mixed.loadings)).toBeLessThan(0.03);
      la.expectClose(
        la.covarianceOf(model.transform(x)).map((row, j) => row[j]),
        [1, 1, 1, 1],
        1e-4,
      );
    }
  });

  test.each(SOLVERS.filter(({ contrast, deflation }) => contrast && !deflation))(
    "reaches scikit-learn's optimum with %o",
    (options) => {
      const theirs = peers.ica.mixing[options.contrast];
      la.expectClose(
        la.alignedTo(ICA.fit(peers.ica.x, options).loadings, theirs).aligned,
        theirs,
        1e-4,
      );
    },
  );

  test("by Infomax solves the likelihood equations E[ψ(y) yᵀ] = I, up to each source's scale", () => {
    const { report } = ICA.fit(mixed.x, { algorithm: "infomax" });
    la.expectRising(report.trace.slice(-5), 1e-12);
    const model = ICA.fit(mixed.x, { algorithm: "infomax" });
    const sources = la.transpose(model.transform(mixed.x));
    sources.forEach((y, i) => {
      const score = (scale) =>
        y.map((value) => scale * value + Math.sign(model.kurtosis[i]) * Math.tanh(scale * value));
      let scale = 1;
      for (let step = 0; step < 60; step++)
        scale /= ((scale * la.dot(score(scale), y)) / y.length) ** 0.3;
      la.expectClose(
        sources.map((other) => (scale * la.dot(score(scale), other)) / y.length),
        la.identity(4)[i],
        1e-5,
      );
    });
  });

  test("takes a long recording through its subsample to the same optimum", () => {
    const { x, loadings } = planted({ n: 60_000, d: 3, k: 3, noise: 0, source: "laplace" });
    const [auto, plain] = [{}, { algorithm: "fastica", seed: 9 }].map((options) =>
      ICA.fit(x, options),
    );
    la.expectClose(auto.loadings, plain.loadings, 1e-5);
    expect(amariDistance(auto.unmixing, loadings)).toBeLessThan(0.01);
  });

  test("reports each source's kurtosis and negentropy", () => {
    const model = ICA.fit(mixed.x);
    const sources = la.transpose(model.transform(mixed.x));
    la.expectClose(
      model.kurtosis,
      sources.map((y) => la.mean(y.map((value) => value ** 4)) - 3),
      1e-9,
    );
    expect(Math.min(...model.negentropy)).toBeGreaterThan(0.03);
  });

  test.each([2, 4])("warns of %i Gaussian sources", (count) => {
    for (let seed = 0; seed < 5; seed++) {
      const { x } = planted({
        n: 3000,
        d: 4,
        k: 4,
        noise: 0,
        seed,
        source: (c) => (c < count ? "normal" : "laplace"),
      });
      expect(warningCodes(ICA.fit(x, quiet))).toContain("gaussian-sources");
    }
  });

  test("warns of smooth Gaussian sources, and not of slow waves", () => {
    const { normal } = generator(1);
    const state = [0, 0, 0];
    expect(
      warningCodes(
        ICA.fit(
          table(5000, 3, (t, j) => (state[j] = 0.99 * state[j] + normal())),
          quiet,
        ),
      ),
    ).toContain("gaussian-sources");
    const waves = table(
      2000,
      2,
      (t, j) => Math.sin(t / 125) + (j ? 2 : -1) * Math.asin(Math.sin(t / 41)),
    );
    expect(warningCodes(ICA.fit(waves))).toEqual([]);
  });

  test("separates one Gaussian source without a warning", () => {
    const { x, loadings } = planted({
      n: 5000,
      d: 3,
      k: 3,
      noise: 0,
      source: (c) => (c ? "laplace" : "normal"),
    });
    expect(amariDistance(ICA.fit(x).unmixing, loadings)).toBeLessThan(0.04);
  });

  test("says when it runs out of iterations", () => {
    const model = ICA.fit(mixed.x, { maxIterations: 1, ...quiet });
    expect(model.report).toMatchObject({
      converged: false,
      reason: "max-iterations",
      iterations: 1,
    });
    expect(warningCodes(model)).toContain("not-converged");
  });

  test.each(["auto", "fastica", "picard", "infomax"])(
    "by %s keeps the order and signs of a warm start",
    (algorithm) => {
      const turn = [
        [0, -1, 0, 0],
        [0, 0, 0, 1],
        [1, 0, 0, 0],
        [0, 0, -1, 0],
      ];
      const initialLoadings = la.times(ICA.fit(mixed.x).loadings, turn);
      const refit = ICA.fit(mixed.x.toArray().slice(1000), { algorithm, initialLoadings });
      la.expectClose(refit.loadings, initialLoadings, 0.12);
      expectError(() => ICA.fit(mixed.x, { initialLoadings: [[1]] }), "shape", /initialLoadings/);
    },
  );

  test("finds a source by correlation, and removes only that", async () => {
    const model = ICA.fit(mixed.x);
    const reference = mixed.sources.map((row) => row[2]);
    const correlations = model.correlate(mixed.x, reference);
    const sources = la.transpose(model.transform(mixed.x));
    la.expectClose(
      correlations,
      sources.map((y) => la.correlation(y, reference)),
      1e-10,
    );
    const index = correlations.findIndex((value) => Math.abs(value) > 0.99);
    const cleaned = await model.removeAsync(mixed.x, [index, index]);
    la.expectClose(
      la.transpose(model.transform(cleaned)),
      sources.with(
        index,
        sources[0].map(() => 0),
      ),
      1e-10,
    );
    expectError(() => model.remove(mixed.x, [4]), "option", /from 0 to 3/);
  });

  test("refuses channels given as rows, and options that do not go together", () => {
    expectError(() => ICA.fit(la.transpose(mixed.x)), "shape", /Matrix\.fromColumns/);
    expectError(
      () => ICA.fit(mixed.x, { algorithm: "picard", deflation: true }),
      "option",
      /deflation/,
    );
    expectError(
      () => ICA.fit(mixed.x, { algorithm: "jade" }),
      "option",
      /"fastica", "picard" or "infomax"/,
    );
  });
});

test("the Amari distance is 0 for a scaled permutation and 1 at worst", () => {
  expect(
    amariDistance(
      [
        [0, -3],
        [2, 0],
      ],
      la.identity(2),
    ),
  ).toBe(0);
  expect(
    amariDistance(
      [
        [1, 1],
        [1, -1],
      ],
      la.identity(2),
    ),
  ).toBe(1);
});

describe("explainedVarianceRatio", () => {
  const total = la.sum(la.covarianceOf(mixed.x).map((row, j) => row[j]));

  test.each([4, 2])(
    "is the share of the variance that goes with each of %i sources",
    (nComponents) => {
      const model = ICA.fit(mixed.x, { nComponents, ...quiet });
      const lost = Array.from({ length: nComponents }, (_, k) => {
        const left = la.covarianceOf(model.remove(mixed.x, [k]));
        return 1 - la.sum(left.map((row, j) => row[j])) / total;
      });
      la.expectClose(model.explainedVarianceRatio, lost, 1e-9);
    },
  );

  test("is restored to a square model that was saved without it", () => {
    const { explainedVarianceRatio, ...saved } = ICA.fit(mixed.x).toJSON();
    const restored = loadModel({ ...saved, version: 1 });
    la.expectClose(restored.explainedVarianceRatio, explainedVarianceRatio, 1e-9);
  });

  test("moves with its source in alignTo", () => {
    const model = ICA.fit(mixed.x);
    const aligned = model.alignTo(
      model.loadings.toArray().map((row) => row.toReversed().map((w) => -w)),
    );
    expect(aligned.explainedVarianceRatio).toEqual(model.explainedVarianceRatio.toReversed());
    la.expectClose(
      aligned.transform(mixed.x).column(0),
      model
        .transform(mixed.x)
        .column(3)
        .map((h) => -h),
      1e-12,
    );
  });
});

describe("HighPass", () => {
  const { x, filtered } = peers.highPass;
  const make = () => new HighPass({ channels: 2, sampleRate: 100, cutoff: 3 });
  const rows = Matrix.fromColumns([x, x.map(() => 1e6)]).toArray();

  test("is SciPy's fourth-order Butterworth, and takes out an offset from the first sample", () => {
    la.expectClose(la.transpose(make().process(rows)), [filtered, x.map(() => 0)], 1e-12);
  });

  test("gives the same bits block by block, also after a block that it refuses", () => {
    const filter = make();
    const first = filter.process(rows.slice(0, 7)).toArray();
    expectError(
      () =>
        filter.process([
          [1, 2],
          [NaN, 2],
        ]),
      "non-finite",
      /Row 1, column 0/,
    );
    const rest = [[], rows.slice(7)].flatMap((block) => filter.process(block).toArray());
    expect([...first, ...rest]).toEqual(make().process(rows).toArray());
    expectError(
      () => new HighPass({ channels: 1, sampleRate: 100, cutoff: 50 }),
      "option",
      /below 50/,
    );
  });
});
