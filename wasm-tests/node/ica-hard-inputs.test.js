import { amariDistance, ICA, Matrix } from "linear-factors";
import { describe, expect, test } from "vitest";
import * as la from "../support/algebra.js";
import { quiet, warningCodes } from "../support/calls.js";
import { gaussian, LAWS, mixture, onOff } from "../support/laws.js";
import { asFloats, generator, mapEntries, matrix, planted } from "../../support/random.js";

const MIXING = [
  [1, 0.5],
  [0.3, 1],
];
const errorOf = (model, { mixing }) => amariDistance(model.unmixing, mixing);
const likenessTo = (model, x, source) => Math.max(...model.correlate(x, source).map(Math.abs));
const withCell = (x, row, col, cell) =>
  mapEntries(x, (value, i, j) => (i === row && j === col ? cell : value));

describe("sources that log cosh cannot see", () => {
  test.each([0.2, 0.25])("are separated when on for %d of the time", (duty) => {
    for (let seed = 0; seed < 5; seed++) {
      const pair = mixture([onOff(duty), onOff(duty)], 20_000, generator(seed), MIXING);
      const model = ICA.fit(pair.x, { seed });
      expect(errorOf(model, pair)).toBeLessThan(0.01);
      expect(Math.min(...model.negentropy)).toBeGreaterThan(0.5);
    }
  });

  test.each(Object.keys(LAWS))("include no pair of the law: %s", (name) => {
    const pair = mixture([LAWS[name], LAWS[name]], 10_000, generator(1), MIXING);
    expect(errorOf(ICA.fit(pair.x), pair)).toBeLessThan(0.05);
  });

  test("are separated by the dozen, and keep the order of a warm start", () => {
    const many = mixture(Array(12).fill(LAWS.Rayleigh), 8000, generator(1));
    expect(errorOf(ICA.fit(many.x), many)).toBeLessThan(0.02);
    const few = mixture(Array(3).fill(onOff(0.22)), 5000, generator(2));
    la.expectClose(ICA.fit(few.x, { initialLoadings: few.mixing }).loadings, few.mixing, 0.06);
  });
});

describe("noise", () => {
  test.each([
    [2000, 48],
    [10_000, 64],
    [200, 40],
  ])("of %i × %i is called Gaussian within 100 iterations", (n, d) => {
    const model = ICA.fit(asFloats(matrix(n, d, generator(1).normal)), quiet);
    expect(warningCodes(model)).toEqual(["gaussian-sources"]);
    expect(model.report.iterations).toBeLessThan(100);
  });

  test("is not turned once 10 sources among 128 channels are found", () => {
    const shape = { n: 8000, d: 128, k: 10, Storage: Float32Array };
    const { x, sources } = planted({ ...shape, noise: 1, source: "laplace" });
    const model = ICA.fit(x, quiet);
    expect(model.report.converged).toBe(true);
    expect(model.report.iterations).toBeLessThan(100);
    expect(model.report.warnings[0].message).toMatch(/^118 of the 128 /);
    for (const source of la.transpose(sources))
      expect(likenessTo(model, x, source)).toBeGreaterThan(0.95);
  });

  test("is not what many weak sources are given up as", () => {
    const weak = mixture(Array(48).fill(LAWS["two equal peaks, touching"]), 4000, generator(1));
    expect(errorOf(ICA.fit(asFloats(weak.x), quiet), weak)).toBeLessThan(0.1);
  });
});

describe("a glitch", () => {
  const pair = mixture([LAWS.Laplace, LAWS.Laplace], 10_000, generator(1), MIXING);

  test.each([300, -1e9])("of %d is left out, and named", async (size) => {
    const spoilt = withCell(pair.x, 777, 0, size);
    const model = ICA.fit(spoilt, quiet);
    la.expectClose(model.loadings, ICA.fit(pair.x).loadings, 2e-3);
    expect(model.report.warnings).toEqual([
      { code: "glitches", message: expect.stringContaining("row 777") },
    ]);
    expect(await ICA.fitAsync(spoilt, quiet)).toEqual(model);
    const floats = ICA.fit(asFloats(spoilt), { nComponents: 2, algorithm: "infomax", ...quiet });
    expect(errorOf(floats, pair)).toBeLessThan(0.02);
  });

  // Each is 0.2% of the rows, on a Gaussian background: without its spikes it is no source.
  const spikes = (period) => {
    let t = 0;
    return ({ normal }) => normal() + (++t % period === 0 ? 80 : 0);
  };

  test("is not a source's spikes, with or without a glitch beside them", () => {
    const spiky = mixture([spikes(499), spikes(613), LAWS.Laplace], 10_000, generator(2));
    expect(errorOf(ICA.fit(spiky.x), spiky)).toBeLessThan(0.02);
    const model = ICA.fit(withCell(spiky.x, 5, 1, 3000), quiet);
    expect(errorOf(model, spiky)).toBeLessThan(0.02);
    expect(model.report.warnings[0].message).toMatch(/1 row .* row 5\./);
  });

  test.each([0, 0.1])("is not one blink in a long recording, with sensor noise of %d", (noise) => {
    const random = generator(3);
    const blink = Array.from({ length: 20_000 }, (_, t) => Math.exp(-(((t - 900) / 12) ** 2)));
    const gains = [3, 40, -25, 10, 5];
    const { x } = mixture([LAWS.Laplace, LAWS.uniform], blink.length, random, [
      ...MIXING,
      [1, -1],
      [0.2, 0.7],
      [2, 1],
    ]);
    const eeg = mapEntries(
      x,
      (value, t, j) => value + gains[j] * blink[t] + noise * random.normal(),
    );
    const model = ICA.fit(eeg, { nComponents: 3, ...quiet });
    expect(likenessTo(model, eeg, blink)).toBeGreaterThan(0.975);
    expect(warningCodes(model)).not.toContain("glitches");
  });

  test("that is all there is in the data is still fitted", () => {
    const rows = Matrix.fromColumns([Array.from({ length: 500 }, (_, t) => Number(t === 9))]);
    expect(ICA.fit(rows).kurtosis[0]).toBeGreaterThan(400);
  });
});

describe("the report", () => {
  const { x } = mixture([LAWS.Laplace, LAWS.uniform, gaussian], 3000, generator(1));

  test.each([
    { algorithm: "auto" },
    { algorithm: "fastica" },
    { algorithm: "picard" },
    { algorithm: "infomax" },
    { deflation: true },
  ])("says that %o stalls at the optimum when the tolerance is beyond rounding", (options) => {
    for (const data of [x, asFloats(x)]) {
      const { report } = ICA.fit(data, { ...options, tolerance: 1e-300 });
      expect(report).toMatchObject({ reason: "stalled", converged: true });
      expect(ICA.fit(data, { ...options, tolerance: 1e-4 }).report.reason).toBe("tolerance");
    }
  });

  test("gives a fraction that does not run ahead of a long fit", () => {
    const noise = matrix(1500, 16, generator(1).normal);
    const fractions = [];
    const onProgress = ({ fraction }) => fractions.push(fraction);
    ICA.fit(noise, { algorithm: "picard", onProgress, ...quiet });
    expect(fractions.length).toBeGreaterThan(60);
    expect(Math.max(...fractions.map((f, i) => f - i / fractions.length))).toBeLessThan(0.35);
    expect(fractions.at(-1)).toBeGreaterThan(0.8);
  });
});
