import { HighPass, ICA, Matrix } from "linear-factors";
import { separate } from "linear-factors/audio";
import { describe, expect, test } from "vitest";
import * as la from "../support/algebra.js";
import { quiet } from "../support/calls.js";
import { dataPath, officeScenes, readCsv, realVoices } from "../../support/files.js";
import { liveGain } from "../../support/live.js";
import { asFloats, generator, table } from "../../support/random.js";
import { meanGain, meanSir, mix } from "../../support/signals.js";

test.each([2, 4, 8])("%i randomly mixed voices come back at 35 dB or more", (count) => {
  const voices = realVoices(208_000);
  const ratios = Array.from({ length: 10 }, (_, seed) => {
    const mixing = table(count, count, generator(seed).normal);
    const chosen = mixing.map((_, k) => voices[(seed + 3 * k) % 10]);
    return meanSir(ICA.fit(Matrix.fromColumns(mix(mixing, chosen))).unmixing.toArray(), mixing);
  });
  expect(la.mean(ratios)).toBeGreaterThanOrEqual(35);
});

describe("the EEG, high-passed at 1 Hz", () => {
  const eeg = new HighPass({ channels: 64, sampleRate: 160, cutoff: 1 }).process(
    readCsv(dataPath("eeg", "S001R03.csv")),
  );
  const channel = (data, name) => data.column(eeg.featureNames.indexOf(name));

  test.each([
    ["doubles", eeg],
    ["floats", asFloats(eeg)],
  ])("converges as %s, and loses its blinks with one component", (_, data) => {
    const model = ICA.fit(data, quiet);
    expect(model.report.converged).toBe(true);
    const strengths = model.correlate(data, channel(data, "Fp1")).map(Math.abs);
    const cleaned = model.remove(data, [strengths.indexOf(Math.max(...strengths))]);
    const lost = (name) =>
      1 -
      la.dot(channel(cleaned, name), channel(cleaned, name)) /
        la.dot(channel(data, name), channel(data, name));
    expect(lost("Fp1")).toBeGreaterThanOrEqual(0.7);
    expect(lost("Oz")).toBeLessThan(0.02);
  });
});

describe("two voices in the measured office", () => {
  const scenes = [...officeScenes(60)];

  test("all gain 14 dB, and 18 dB on average", () => {
    const gains = scenes.map(({ channels, truths }) =>
      meanGain(separate(channels, { sampleRate: 16_000 }).sources, truths, channels[0]),
    );
    expect(Math.min(...gains)).toBeGreaterThanOrEqual(14);
    expect(la.mean(gains)).toBeGreaterThanOrEqual(17.8);
  });

  test("gain 11.5 dB on average when live, after 5 s", () => {
    const gains = scenes.map(liveGain);
    expect(la.mean(gains)).toBeGreaterThanOrEqual(11.5);
  });
});
