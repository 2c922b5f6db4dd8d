// Any shape, scale, rank and pattern of gaps gives a result that meets the model's defining
// equations, or one of our errors.
import fc from "fast-check";
import * as library from "linear-factors";
import { LiveSeparator, separate } from "linear-factors/audio";
import { approximate, denoise, inpaint, learnAtoms } from "linear-factors/image";
import { expect, test } from "vitest";
import * as la from "../support/algebra.js";
import { quiet } from "../support/calls.js";
import { randomMask } from "../../support/images.js";
import { generator, matrix, table } from "../../support/random.js";
import { lassoViolation } from "../../support/sparse.js";

const { FactorAnalysis, ICA, LinearFactorsError, loadModel, PCA, PPCA, SFA, SparseCoding } =
  library;
const RUNS = Number(process.env.PROPERTY_RUNS ?? 150);

const tables = fc
  .record({
    rows: fc.oneof(fc.integer({ min: 0, max: 12 }), fc.integer({ min: 13, max: 90 })),
    cols: fc.integer({ min: 1, max: 9 }),
    rank: fc.integer({ min: 0, max: 14 }),
    exponent: fc.constantFrom(0, 0, 0, 12, -12, 30, -30, 200, -200),
    unevenness: fc.constantFrom(0, 0, 3),
    offset: fc.constantFrom(0, 0, 100),
    gaps: fc.constantFrom(0, 0, 0, 0.1, 0.6),
    whole: fc.boolean(),
    single: fc.boolean(),
    seed: fc.nat(),
  })
  .map((spec) => ({ ...spec, make: () => makeTable(spec) }));

function makeTable({ rows, cols, rank, exponent, unevenness, offset, gaps, whole, single, seed }) {
  const { normal, laplace, uniform } = generator(seed);
  const [sources, mixing] = [table(rows, rank, laplace), table(cols, rank, normal)];
  const scales = mixing.map(() => 10 ** (exponent + unevenness * (2 * uniform() - 1)));
  const entry = (i, j) => {
    const value = la.dot(sources[i], mixing[j]) + offset;
    return uniform() < gaps ? NaN : scales[j] * (whole ? Math.round(value) : value);
  };
  return matrix(rows, cols, entry, single ? Float32Array : Float64Array);
}

/** Runs `check` on cases that succeed, and makes sure that a fair share do. */
function holds(cases, attempt, check, numRuns = RUNS) {
  let successes = 0;
  const property = fc.property(...cases, (...args) => {
    let result;
    try {
      result = attempt(...args);
    } catch (error) {
      if (error instanceof LinearFactorsError) return;
      throw error;
    }
    successes++;
    check(result, ...args);
  });
  fc.assert(property, { seed: 2027, numRuns });
  expect(successes).toBeGreaterThan(numRuns / 10);
}

function fits(Model, options, check) {
  const counts = {
    nComponents: fc.option(fc.integer({ min: 1, max: 5 }), { nil: undefined, freq: 2 }),
  };
  const attempt = ({ make }, chosen) => {
    const x = make();
    const model = Model.fit(x, { ...chosen, ...quiet });
    return { x, model, scores: model.transform(x), score: model.score?.(x) };
  };
  holds([tables, fc.record({ ...counts, ...options })], attempt, (result, spec, chosen) => {
    const { model, scores } = result;
    la.expectFinite([model.loadings, model.mean, model.report.trace, scores.values ?? scores]);
    expect(loadModel(JSON.stringify(model))).toEqual(model);
    check({ ...result, ...chosen, tolerance: spec.single ? 0.05 : 2e-3 });
  });
}

test("PCA has orthonormal loadings, along which the scores have the stated variance", () => {
  fits(
    PCA,
    { whiten: fc.boolean(), scale: fc.boolean() },
    ({ model, scores, whiten, tolerance }) => {
      la.expectClose(
        la.times(la.transpose(model.loadings), model.loadings),
        la.identity(model.nComponents),
        1e-8,
      );
      const variances = la.covarianceOf(scores, 1).map((row, j) => row[j]);
      model.explainedVariance.forEach((variance, j) => {
        if (variance > 0) la.expectRelative(variances[j], whiten ? 1 : variance, tolerance);
      });
    },
  );
});

const gaussianHolds = ({ x, model, score, method }) => {
  la.expectFinite([score, model.impute(x), model.covariance(), model.outliers(x).pValue]);
  expect(
    Math.min(...[model.noiseVariance].flatMap((noise) => (noise.length ? [...noise] : noise))),
  ).toBeGreaterThan(0);
  const { trace } = model.report;
  if (trace.length < 2 || method === "minres") return;
  la.expectRising(trace);
  if (!model.report.warnings.some(({ code }) => code === "rank-deficient"))
    la.expectClose(trace.at(-1), score, 1e-3);
};

test("PPCA is a proper Gaussian whose likelihood EM never lowers", () => {
  fits(PPCA, { method: fc.constantFrom("auto", "em"), scale: fc.boolean() }, gaussianHolds);
});

test("factor analysis is a proper Gaussian whose likelihood never falls", () => {
  const rotation = fc.constantFrom("none", "varimax", "quartimax", "promax", "oblimin", "geomin");
  fits(FactorAnalysis, { method: fc.constantFrom("ml", "em", "minres"), rotation }, gaussianHolds);
});

test("ICA gives sources of unit variance, and its unmixing undoes its loadings", () => {
  const options = {
    algorithm: fc.constantFrom("auto", "fastica", "picard", "infomax"),
    maxIterations: fc.constant(200),
  };
  fits(ICA, options, ({ model, scores, tolerance }) => {
    const identity = la.identity(model.nComponents);
    la.expectClose(la.times(model.unmixing, model.loadings), identity, 1e-5);
    la.expectClose(
      la.covarianceOf(scores).map((row, j) => row[j]),
      identity.map(() => 1),
      tolerance,
    );
  });
});

test("SFA gives white features, slowest first", () => {
  fits(
    SFA,
    { degree: fc.constantFrom(1, 2), lags: fc.constantFrom(0, 0, 1) },
    ({ model, scores, tolerance }) => {
      la.expectClose(la.covarianceOf(scores), la.identity(model.nComponents), tolerance);
      la.expectRising([0, ...model.slowness]);
    },
  );
});

test("sparse coding gives unit atoms and optimal codes", () => {
  const options = {
    method: fc.constantFrom("online", "batch"),
    nonnegative: fc.boolean(),
    center: fc.boolean(),
    maxIterations: fc.constant(30),
  };
  fits(SparseCoding, options, ({ x, model, tolerance }) => {
    for (const atom of la.transpose(model.loadings)) la.expectClose(Math.hypot(...atom), 1, 1e-12);
    expect(lassoViolation(model, x)).toBeLessThanOrEqual(tolerance * model.lambda);
  });
});

test("the image functions give finite pixels for any small image", () => {
  const side = fc.integer({ min: 6, max: 24 });
  const images = fc.tuple(
    side,
    side,
    fc.integer({ min: 1, max: 4 }),
    fc.constantFrom(0, 1e-20, 1, 255, 1e5),
    fc.nat(),
  );
  const attempt = ([width, height, channels, range, seed], share) => {
    const { uniform } = generator(seed);
    const image = {
      data: Float32Array.from({ length: width * height * channels }, () => range * uniform() ** 4),
      width,
      height,
      channels,
    };
    const atoms = learnAtoms(image, { patchSize: 3, count: 200, color: seed % 2 === 0, ...quiet });
    const fast = { quality: "fast" };
    return [
      denoise(image, fast),
      inpaint(image, randomMask(image, share), fast),
      approximate(image, atoms, { stride: 2 }),
    ];
  };
  holds(
    [images, fc.constantFrom(0, 0.3, 0.97)],
    attempt,
    (results) => la.expectFinite(results.map(({ image }) => image.data)),
    RUNS / 10,
  );
});

test("separate gives finite sources that add up to the first channel, for any sound", () => {
  const sounds = [
    (t, c) => Math.sin(t / 7 + c),
    (t, c) => Number(t % 900 === c),
    (t, c) => 5 + Math.sign(Math.sin(t / (9 + c))),
    (t, c, random) => random.normal(),
    (t, c, random) => (t < 40 ? random.laplace() : 0),
  ];
  const cases = [
    fc.constantFrom(...sounds),
    fc.integer({ min: 2, max: 4 }),
    fc.integer({ min: 2000, max: 6000 }),
    fc.constantFrom("auto", "room", "instantaneous"),
  ];
  const attempt = (sound, count, length, mixing) => {
    const random = generator(length);
    const channels = table(count, length, (c, t) => sound(t, c, random)).map((channel) =>
      Float32Array.from(channel),
    );
    const live = new LiveSeparator({ channels: count, sampleRate: 8000, mixing, ...quiet });
    const streamed = live.process(channels);
    live.close();
    return { channels, streamed, ...separate(channels, { sampleRate: 8000, mixing, ...quiet }) };
  };
  holds(
    cases,
    attempt,
    ({ channels, sources, streamed }) => {
      la.expectFinite(streamed);
      la.expectClose(
        channels[0].map((_, t) => la.sum(sources.map((source) => source[t]))),
        channels[0],
        0.02,
      );
    },
    RUNS / 3,
  );
});
