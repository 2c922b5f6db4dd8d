import * as library from "linear-factors";
import { describe, expect, test } from "vitest";
import * as la from "../support/algebra.js";
import { expectError, fixture } from "../support/calls.js";
import { asFloats, generator, matrix } from "../../support/random.js";

const { electrodePositions, filterSignals, Matrix, powerSpectrum } = library;
const scipy = fixture("peers/signals");
const sampleRate = 100;
// Eleven columns: one strip of eight, and a ragged one.
const gains = Array.from({ length: 11 }, (_, j) => j - 4);
const scaled = (values) => Matrix.fromColumns(gains.map((gain) => values.map((v) => gain * v)));
const x = scaled(scipy.x);
const part = ({ data, cols }, first, end) =>
  new Matrix({ data: data.slice(first * cols, end * cols), rows: end - first, cols });

describe("filterSignals", () => {
  test.each([
    ["highPass", { highPass: 4 }],
    ["lowPass", { lowPass: 20 }],
    ["all", { highPass: 4, lowPass: 20, notch: 30 }],
  ])("is SciPy's sosfiltfilt: %s", (name, band) => {
    la.expectClose(filterSignals(x, { sampleRate, ...band }), scaled(scipy[name]), 1e-9);
  });

  test("has Butterworth's squared gain and no delay, over many blocks", () => {
    const hertz = [0.05, 0.1, 0.3, 5];
    const waves = matrix(40_000, 4, (t, j) => 1e4 + Math.sin((2 * Math.PI * hertz[j] * t) / 100));
    const warped = (f) => Math.tan((Math.PI * f) / 100);
    const expected = matrix(
      40_000,
      4,
      (t, j) => (waves.get(t, j) - 1e4) / (1 + (warped(0.1) / warped(hertz[j])) ** 8),
    );
    const filtered = filterSignals(waves, { sampleRate, highPass: 0.1 });
    la.expectClose(part(filtered, 8000, 32_000), part(expected, 8000, 32_000), 1e-7);
  });

  test("takes out a steady drift up to both ends", () => {
    const ramp = matrix(1000, 1, (t) => 5000 + 10 * t);
    la.expectClose(filterSignals(ramp, { sampleRate, highPass: 1 }), Array(1000).fill(0), 0.1);
  });

  test("filters each sequence as if it were alone", () => {
    const band = { sampleRate, highPass: 2, notch: [20, 40] };
    const alone = [part(x, 0, 90), part(x, 90, 92), part(x, 92, 150)].flatMap((rows) => [
      ...filterSignals(rows, band).data,
    ]);
    expect([...filterSignals(x, { ...band, sequenceLengths: [90, 2, 58] }).data]).toEqual(alone);
  });

  test("keeps names and floats, takes nested rows, and gives the same bits in the worker", async () => {
    const band = { sampleRate, lowPass: 20 };
    const named = Matrix.from(asFloats(x), { featureNames: gains.map(String) });
    const filtered = filterSignals(named, band);
    expect(filtered).toMatchObject({
      featureNames: named.featureNames,
      data: expect.any(Float32Array),
    });
    la.expectClose(filtered, filterSignals(x.toArray(), band), 1e-3);
    expect(await library.filterSignalsAsync(named, band)).toEqual(filtered);
    expect(filterSignals([], band).rows).toBe(0);
  });

  test("names what is wrong", () => {
    const refuses = (options, code, message, data = x) =>
      expectError(() => filterSignals(data, { sampleRate, ...options }), code, message);
    refuses({}, "option", /needs highPass, lowPass or notch/);
    refuses({ highPass: 1, sampleRate: undefined }, "option", /sampleRate is undefined/);
    refuses({ notch: [25, 50] }, "option", /notch is 50.*below 50/);
    refuses({ highPass: 30, lowPass: 10 }, "option", /lowPass is 10.*above highPass/);
    refuses({ highPass: 1, sequenceLengths: [100] }, "shape", /adds up to 100/);
    refuses({ highPass: 1 }, "shape", /fromColumns/, scipy.x);
    const gappy = matrix(30_000, 3, (t, j) => (t === 20_000 && j === 1 ? NaN : 0));
    refuses({ highPass: 1 }, "non-finite", /Row 20000, column 1 is missing/, gappy);
    refuses({ highPass: 1 }, "non-finite", /overflow/, [[1.7e308], [-1.7e308], [1.7e308]]);
  });
});

describe("powerSpectrum", () => {
  test("is SciPy's welch", async () => {
    const { frequencies, density } = await library.powerSpectrumAsync(x, {
      sampleRate,
      resolution: 4,
    });
    expect([frequencies.length, frequencies[16]]).toEqual([17, 50]);
    la.expectRelative(density.column(5), scipy.density, 1e-10);
    la.expectRelative(
      density.column(10),
      scipy.density.map((value) => 36 * value),
      1e-10,
    );
  });

  test("adds up to the variance, whatever the jump between sequences", () => {
    const { normal } = generator(1);
    const noise = matrix(20_000, 1, (t) => 3 * normal() + (t < 9000 ? 0 : 1e6));
    const { frequencies, density } = powerSpectrum(noise, {
      sampleRate,
      sequenceLengths: [9000, 11_000],
    });
    la.expectRelative(la.sum([...density.data]) * frequencies[1], 9, 0.03);
  });
});

describe("electrodePositions", () => {
  test("reads names as makers write them", () => {
    const plain = electrodePositions(["Fp1", "T7", "AF7", "Cz", "O2", "F3"]);
    const written = ["EEG FP1-REF", "T3", "RAW_AF7", "Cz..", "EEG.O2 (uV)", "F3-C3"];
    expect(electrodePositions(written)).toEqual(plain);
    la.expectClose(
      plain.slice(0, 2),
      [
        [-0.2472, 0.7608],
        [-0.8, 0],
      ],
      1e-3,
    );
  });

  test("places no numbered sensors", () => {
    const biosemi = ["A", "B", "C", "D"].flatMap((bank) =>
      Array.from({ length: 32 }, (_, i) => bank + (i + 1)),
    );
    for (const names of [["P1", "P2", "P3", "P4"], ["A1", "A2", "A3", "A4"], biosemi]) {
      expect(electrodePositions(names).filter(Boolean)).toEqual([]);
    }
  });
});
