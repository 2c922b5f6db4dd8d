import { inspect } from "linear-factors";
import { removeEcho, removeEchoAsync } from "linear-factors/audio";
import { expect, test } from "vitest";
import { expectError, expectRejection, quiet, warningCodes } from "../support/calls.js";
import { echoGain, echoScene, sparseResponse } from "../../support/echo.js";
import { readVoices, samplePath } from "../../support/files.js";
import { babble, siSdr } from "../../support/signals.js";

const sampleRate = 16_000;
const [talker, played, stranger] = readVoices(
  ["english", "italian", "russian"].map((name) => samplePath(`${name}.wav`)),
  8 * sampleRate,
);
const responsesAt = (rate) => [1, 2].map((seed) => sparseResponse(rate, seed));
const sceneWith = (options) => echoScene(talker, played, responsesAt(sampleRate), options);
const remove = (scene, options) =>
  removeEcho(scene.recording, scene.played, { sampleRate, ...options });
const plain = sceneWith({ delay: 700 });
const energy = (samples) => samples.reduce((sum, sample) => sum + sample * sample, 0);

test.each([
  ["no delay", {}, 32],
  ["the longest delay, and a fast clock", { delay: 8000, drift: 100 }, 32],
  ["a slow clock", { delay: 333, drift: -250 }, 30],
  ["a clipping loudspeaker", { delay: 1200, clipping: 3 }, 30],
  ["a step in volume", { delay: 1200, volume: (share) => (share < 0.5 ? 1 : 0.5) }, 26],
  ["a fade", { delay: 1200, volume: (share) => 1 - 0.7 * share }, 30],
  ["a loudspeaker far below the talker", { delay: 1200, level: -15 }, 15],
])("the echo goes under constant double talk, with %s", (_, options, least) => {
  const scene = sceneWith(options);
  const { sound, delay, drift, report } = remove(scene);
  expect(echoGain(scene, sound)).toBeGreaterThan(least);
  expect(Math.abs(delay - (options.delay ?? 0))).toBeLessThanOrEqual(2);
  expect(Math.abs(drift - (options.drift ?? 0))).toBeLessThan(3);
  expect(report.warnings).toEqual([]);
});

test.each([160, -8])("a leap of %i samples in the delay is followed", (leap) => {
  const { recording, truth } = plain;
  const echoAt = (i) => recording[i] - truth[i] || 0;
  const leapt = truth.map((sample, i) => sample + echoAt(i < 75_000 ? i : i - leap));
  const scene = { recording: leapt, played, truth };
  const { sound, delay } = remove(scene);
  expect(echoGain(scene, sound)).toBeGreaterThan(22);
  expect(Math.abs(delay - 700)).toBeLessThanOrEqual(2);
});

test.each([
  ["begins with half a second of zeros", (i) => i < 8000],
  ["was muted for two seconds", (i) => i > 50_000 && i < 82_000],
  ["lost 3 ms of every 400", (i) => i % 6400 < 48],
  ["lost 100 ms of every 600", (i) => i % 9600 > 8000],
])("a recording that %s stays silent there, and is clean elsewhere", (_, isLost) => {
  const cut = (samples) => samples.map((sample, i) => (isLost(i) ? 0 : sample));
  const scene = { recording: cut(plain.recording), played, truth: cut(plain.truth) };
  const { sound } = remove(scene);
  expect(sound.every((sample, i) => sample === 0 || !isLost(i))).toBe(true);
  expect(echoGain(scene, sound)).toBeGreaterThan(30);
});

test("the figures are those of the result, and the worker gives the same bits", async () => {
  const result = remove(plain);
  const decibels = (from, to) =>
    10 * Math.log10(energy(plain.recording.slice(from, to)) / energy(result.sound.slice(from, to)));
  const quarters = Array.from({ length: 32 }, (_, i) => decibels(4000 * i, 4000 * (i + 1)));
  expect(result.reduction).toBeCloseTo(decibels(), 3);
  expect(result.peakReduction).toBeCloseTo(Math.max(...quarters), 3);
  expect(await removeEchoAsync(plain.recording, played, { sampleRate })).toEqual(result);
});

test("scales, an offset and a played sound that ends early do not matter", () => {
  const short = played.map((sample, i) => (i < 5 * sampleRate ? sample : 0));
  const scene = echoScene(talker, short, responsesAt(sampleRate), { delay: 900 });
  const { sound } = remove({
    recording: scene.recording.map((sample) => 3000 * (sample + 0.5)),
    played: Array.from(short.subarray(0, 5 * sampleRate), (sample) => 1e-6 * sample),
  });
  const restored = sound.map((sample) => sample / 3000 - 0.5);
  expect(echoGain(scene, restored)).toBeGreaterThan(28);
});

test("a steady tone is heard too, though it has no one delay", () => {
  const tone = played.map((_, i) => Math.sin(i / 3));
  const scene = echoScene(talker, tone, responsesAt(sampleRate));
  expect(echoGain(scene, remove(scene).sound)).toBeGreaterThan(10);
});

test("it works at 44.1 kHz", () => {
  const [near, far] = [1, 2].map((seed) => babble(5 * 44_100, 44_100, seed));
  const scene = echoScene(near, far, responsesAt(44_100), { delay: 9000 });
  const { sound, delay } = remove(scene, { sampleRate: 44_100 });
  expect(echoGain(scene, sound)).toBeGreaterThan(25);
  expect(Math.abs(delay - 9000)).toBeLessThanOrEqual(4);
});

test.each([
  ["another voice", talker, stranger],
  ["one second of another voice", talker.subarray(0, sampleRate), stranger],
  ["silence", talker, new Float32Array(100)],
  ["a sound that the microphone was muted for", new Float32Array(sampleRate), played],
])("a recording that does not hold %s comes back whole, with a warning", (_, recording, played) => {
  const result = remove({ recording, played }, quiet);
  expect(warningCodes(result)).toEqual(["no-echo"]);
  expect(result).toMatchObject({ delay: 0, reduction: 0 });
  expect(result.sound.every((sample, i) => sample === recording[i])).toBe(true);
});

test("a long recording is clean across its joins, in the memory of a short one", () => {
  const rate = 4000;
  // Smoothed, since no fraction of a sample's delay is defined at half the rate.
  const smooth = (sample, i, all) => (all[i - 1] ?? 0) + 2 * sample + (all[i + 1] ?? 0);
  const [near, far] = [1, 2].map((seed) => babble(72 * rate, rate, seed).map(smooth));
  const scene = echoScene(near, far, responsesAt(rate), { delay: 1900, drift: 100 });
  const first = (samples) => samples.subarray(0, 24 * rate);
  remove({ recording: first(scene.recording), played: far }, { sampleRate: rate });
  const { heapBytes } = inspect();
  const fractions = [];
  const onProgress = ({ fraction }) => fractions.push(fraction);
  const { sound } = remove(scene, { sampleRate: rate, onProgress });
  expect(inspect().heapBytes).toBe(heapBytes);
  expect(fractions).toEqual([1 / 3, 2 / 3, 1]);
  for (const join of [24, 48])
    expect(siSdr(sound, scene.truth, (join - 1) * rate, (join + 1) * rate)).toBeGreaterThan(22);
});

test("misuse is refused by name", async () => {
  const { recording } = plain;
  expectError(() => removeEcho(recording, played), "option", /sampleRate is undefined/);
  expectError(() => remove({ recording, played: [played] }), "shape", /played is an array of 1/);
  expectError(() => remove({ recording: [0, 1], played }), "shape", /at least 8000/);
  expectError(
    () => remove({ recording, played: played.with(9, NaN) }),
    "non-finite",
    /9 of played/,
  );
  await expectRejection(
    removeEchoAsync(recording.with(5, Infinity), played, { sampleRate }),
    "non-finite",
    /Sample 5 of recording/,
  );
});
