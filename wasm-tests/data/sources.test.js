import { HighPass, ICA, Matrix } from "linear-factors";
import { separate } from "linear-factors/audio";
import { describe, expect, test } from "vitest";
import * as la from "../support/algebra.js";
import { quiet } from "../support/calls.js";
import { dataPath, officeScenes, readCsv, readVoices, realVoices } from "../../support/files.js";
import { liveGain } from "../../support/live.js";
import { asFloats, generator, table } from "../../support/random.js";
import { livingRoom, takingTurns, withNoise } from "../../support/rooms.js";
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

describe("in a simulated living room", () => {
  const length = 13 * 16_000;
  const voices = realVoices(length);
  const sceneOf = (sources) => withNoise(livingRoom(sources, [-15, 55]), 30, 2);

  test("music that shares few frequencies with a voice is not taken for its echo", () => {
    const [music] = readVoices([dataPath("speech", "music_vibe_ace.wav")], length);
    const { channels, truths } = sceneOf([voices[3], music]);
    const { sources } = separate(channels, { sampleRate: 16_000, ...quiet });
    expect(meanGain(sources, truths, channels[0])).toBeGreaterThan(6);
  });

  test("a newcomer who begins softly is noticed live", () => {
    const speaks = (k, second) => Math.floor(second / 6) === k;
    expect(liveGain(sceneOf(takingTurns([voices[1], voices[2]], 12, speaks)))).toBeGreaterThan(3);
  });
});
