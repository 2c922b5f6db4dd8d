// Any shape, scale, rank and pattern of gaps gives a result that meets the model's defining
// equations, unless a stated rule says that it is refused.
import fc from "fast-check";
import * as library from "linear-factors";
import { LiveSeparator, separate } from "linear-factors/audio";
import { approximate, denoise, inpaint, learnAtoms } from "linear-factors/image";
import { expect, test } from "vitest";
import * as la from "../support/algebra.js";
import { errorOf, quiet } from "../support/calls.js";
import { randomMask } from "../../support/images.js";
import { generator, matrix, table } from "../../support/random.js";
import { lassoViolation } from "../../support/sparse.js";

const { FactorAnalysis, ICA, loadModel, PCA, PPCA, SFA, SparseCoding } = library;
const RUNS = Number(process.env.LINEAR_FACTORS_CASES ?? 100);

/** Each is given to one table in sixteen, and the rest are sound. */
const FLAWS = ["few rows", "constant", "redundant", "out of range", "gaps", "empty column"];

const tables = fc
  .record({
    flaw: fc.nat(15).map((i) => FLAWS[i]),
    rows: fc.integer({ min: 60, max: 200 }),
    cols: fc.oneof(
      { arbitrary: fc.integer({ min: 4, max: 9 }), weight: 7 },
      fc.constantFrom(1, 2, 3),
    ),
    exponent: fc.constantFrom(0, 0, 0, 12, -12, 30, -30),
    unevenness: fc.constantFrom(0, 0, 3),
    offset: fc.constantFrom(0, 0, 100),
    whole: fc.boolean(),
    single: fc.boolean(),
    seed: fc.nat(),
  })
  .map((spec) => ({ ...spec, make: () => makeTable(spec) }));

/** The table, with the facts from which a refusal follows. */
function makeTable({ flaw, cols, unevenness, offset, seed, ...spec }) {
  const { below, normal, laplace, uniform } = generator(seed);
  const rows = flaw === "few rows" ? below(cols + 1) : spec.rows;
  const whole = spec.whole && flaw !== "few rows";
  const single = spec.single && flaw !== "out of range";
  const exponent = flaw === "out of range" ? (seed % 2 ? 200 : -200) : spec.exponent;
  const free = flaw === "constant" ? 0 : flaw === "redundant" ? Math.ceil(cols / 2) : cols;

  const shared = table(2, free, normal);
  const values = table(rows, 2, laplace).map(([a, b]) => {
    const own = shared[0].map((weight, j) => weight * a + shared[1][j] * b + laplace());
    const row = whole ? own.map((value) => Math.round(5 * value)) : own;
    return Array.from({ length: cols }, (_, j) => row[j] ?? (free && row[0] + row[j - free]));
  });
  const scales = table(1, cols, () => 10 ** (exponent + unevenness * (2 * uniform() - 1)))[0];
  const isGap = (i, j) =>
    flaw === "gaps" ? i + j === 0 || uniform() < 0.2 : flaw === "empty column" && j === 0;
  const entry = (i, j) => (isGap(i, j) ? NaN : scales[j] * (values[i][j] + offset));
  const x = matrix(rows, cols, entry, single ? Float32Array : Float64Array);
  return { x, rows, cols, flaw, single, rank: Math.min(free, rows - 1) };
}

/**
 * `refusals` lists [whether it applies, code, message]. A case to which one applies must be refused
 * for such a reason. Any other must succeed and pass `check`, and most cases are of that kind.
 */
function holds(cases, { refusals = () => [], attempt, check }, numRuns = RUNS) {
  let successes = 0;
  const property = fc.property(...cases, (...args) => {
    const reasons = refusals(...args).filter(([applies]) => applies);
    if (reasons.length === 0) {
      successes++;
      return check(attempt(...args), ...args);
    }
    const expected = reasons.map(([, code, message]) =>
      expect.objectContaining({ code, message: expect.stringMatching(message) }),
    );
    expect(errorOf(() => attempt(...args))).toBeOneOf(expected);
  });
  fc.assert(property, { seed: 2027, numRuns, unbiased: true });
  expect(successes).toBeGreaterThan(numRuns / 2);
}

function fits(Model, options, refusals, check) {
  const nComponents = fc.constantFrom(undefined, undefined, undefined, 1, 1, 2, 2, 3, 5);
  const takesGaps = [PPCA, FactorAnalysis, SparseCoding].includes(Model);
  holds([tables, fc.record({ nComponents, ...options })], {
    refusals({ make }, chosen) {
      const facts = make();
      const { rows, flaw } = facts;
      return [
        [rows < 2, "shape", /needs at least \d+ rows/],
        [flaw === "constant" && Model !== SparseCoding, "rank", /constant/],
        [flaw === "out of range", "non-finite", /too (large|small)/],
        [flaw === "gaps" && !takesGaps, "non-finite", /is missing/],
        [flaw === "empty column", "non-finite", /column 0 is missing/],
        ...refusals({ ...facts, ...chosen, k: chosen.nComponents ?? 1 }),
      ];
    },
    attempt({ make }, chosen) {
      const facts = make();
      const model = Model.fit(facts.x, { ...chosen, ...quiet });
      return { ...facts, model, scores: model.transform(facts.x), score: model.score?.(facts.x) };
    },
    check(result, spec, chosen) {
      const { model, scores, single } = result;
      la.expectFinite([model.loadings, model.mean, model.report.trace, scores.values ?? scores]);
      expect(loadModel(JSON.stringify(model))).toEqual(model);
      if (chosen.nComponents) expect(model.nComponents).toBe(chosen.nComponents);
      check({ ...result, ...chosen, tolerance: single ? 2e-3 : 1e-6 });
    },
  });
}

const pastRank = (applies) => [applies, "rank", /nComponents is \d, but the data has rank/];
const wide = ({ rows, cols }) => [rows < cols, "shape", /more rows \(samples\) than columns/];

test("PCA has orthonormal loadings, along which the scores have the stated variance", () => {
  fits(
    PCA,
    { whiten: fc.boolean(), scale: fc.boolean() },
    ({ k, rank, rows, cols, whiten }) => [pastRank(k > (whiten ? rank : Math.min(rows, cols)))],
    ({ model, scores, whiten, tolerance, rank, nComponents = rank }) => {
      expect(model.nComponents).toBe(nComponents);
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
  const options = { method: fc.constantFrom("auto", "em"), scale: fc.boolean() };
  const refusals = ({ k, rows, cols }) => [
    [cols < 2, "shape", /at least 2 columns/],
    [k >= cols, "rank", /one dimension must be left/],
    [k >= rows, "shape", /with this nComponents needs at least/],
  ];
  fits(PPCA, options, refusals, gaussianHolds);
});

test("factor analysis is a proper Gaussian whose likelihood never falls", () => {
  const rotation = fc.constantFrom("none", "varimax", "quartimax", "promax", "oblimin", "geomin");
  const options = { method: fc.constantFrom("ml", "em", "minres"), rotation };
  const refusals = ({ k, rows, cols, rank, method }) => [
    [cols < 3, "shape", /at least 3 columns/],
    [k >= cols || (cols - k) ** 2 < cols + k, "option", /identify at most/],
    [rows < k + 2 || (method === "minres" && rows <= cols), "shape", /needs at least \d+ rows/],
    [rows > cols && rank < cols, "rank", /follow exactly from one another/],
  ];
  fits(FactorAnalysis, options, refusals, gaussianHolds);
});

test("ICA gives sources of unit variance, and its unmixing undoes its loadings", () => {
  const options = {
    algorithm: fc.constantFrom("auto", "fastica", "picard", "infomax"),
    maxIterations: fc.constant(200),
  };
  const refusals = (facts) => [wide(facts), pastRank(facts.k > facts.rank)];
  fits(ICA, options, refusals, ({ model, scores, tolerance, rank, nComponents = rank }) => {
    expect(model.nComponents).toBe(nComponents);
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
  const refusals = ({ k, rows, cols, rank, degree, lags }) => {
    const expanded = (count) => (degree === 1 ? count : (count * (count + 3)) / 2);
    return [
      wide({ rows, cols }),
      [rows - lags < Math.max(2, expanded(cols * (lags + 1))), "shape", /usable rows as features/],
      pastRank(k > Math.min(expanded(rank * (lags + 1)), rows - lags - 1)),
    ];
  };
  fits(
    SFA,
    { degree: fc.constantFrom(1, 1, 2), lags: fc.constantFrom(0, 0, 1) },
    refusals,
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
  fits(
    SparseCoding,
    options,
    () => [],
    ({ x, model, tolerance }) => {
      for (const atom of la.transpose(model.loadings))
        la.expectClose(Math.hypot(...atom), 1, 1e-12);
      expect(lassoViolation(model, x)).toBeLessThanOrEqual(tolerance * model.lambda);
    },
  );
});

test("the image functions give finite pixels for any small image", () => {
  const side = fc.integer({ min: 8, max: 24 });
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
  const check = (results) => la.expectFinite(results.map(({ image }) => image.data));
  holds([images, fc.constantFrom(0, 0.3, 0.9)], { attempt, check }, Math.ceil(RUNS / 10));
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
  // Any number of sines of one frequency are mixtures of two.
  const refusals = (sound, count) => [
    [sound === sounds[0] && count > 2, "rank", /only 2 different/],
  ];
  const check = ({ channels, sources, streamed }) => {
    la.expectFinite(streamed);
    la.expectClose(
      channels[0].map((_, t) => la.sum(sources.map((source) => source[t]))),
      channels[0],
      0.02,
    );
  };
  holds(cases, { refusals, attempt, check }, Math.ceil(RUNS / 3));
});
