import * as library from "linear-factors";
import { describe, expect, test } from "vitest";
import * as la from "../support/algebra.js";
import { expectError, quiet } from "../support/calls.js";
import {
  averaged,
  MONTAGES,
  plus,
  remounted,
  rms,
  simulatedBrain,
  sourceFor,
  unnamed,
} from "../../support/eeg.js";
import { asFloats, generator, matrix, planted } from "../../support/random.js";

const { cleanEeg, filterSignals, findArtifacts, ICA, Matrix, removeArtifacts } = library;
const sampleRate = 200;
const KINDS = ["blink", "eye-movement", "heart", "line", "muscle"];
const brain = simulatedBrain({ sampleRate });
const source = (kind, seed, data = brain) => sourceFor(kind, data, sampleRate, seed);
const sources = Object.fromEntries(KINDS.map((kind, i) => [kind, source(kind, i + 1)]));
const dirty = plus(brain, ...Object.values(sources));
const blinking = plus(brain, sources.blink);

const clean = (data, options) => cleanEeg(data, { sampleRate, ...quiet, ...options });
const kindsOf = (artifacts) => artifacts.map(({ kind }) => kind).sort();
const channel = (data, name) => data.column(brain.featureNames.indexOf(name));
const minus = (a, b) => a.map((value, t) => value - b[t]);
const expectSameBits = (a, b) =>
  expect(Buffer.compare(Buffer.from(a.data.buffer), Buffer.from(b.data.buffer))).toBe(0);
const changed = (data, change) =>
  Matrix.from(
    matrix(data.rows, data.cols, (t, j) => change(data.get(t, j), t, j)),
    data,
  );

/** The share of a planted source that is still in a channel. */
function shareLeft(cleaned, truth, { course, weights }, name) {
  const centre = la.mean(course);
  const centred = course.map((value) => value - centre);
  const error = minus(channel(cleaned, name), channel(truth, name));
  return (
    la.dot(error, centred) / la.dot(centred, centred) / weights[brain.featureNames.indexOf(name)]
  );
}

describe("findArtifacts", () => {
  const emotiv = simulatedBrain({ names: MONTAGES.emotiv, sampleRate, seed: 2 });
  const recordings = {
    "10-20": dirty,
    bipolar: remounted(dirty, MONTAGES.bipolar),
    Emotiv: plus(emotiv, ...KINDS.map((kind, i) => source(kind, i + 1, emotiv))),
  };

  describe.each(Object.entries(recordings))("on %s channels", (_, named) => {
    test.each([
      ["with", named],
      ["without", unnamed(named)],
    ])("marks each planted source %s names", (_, data) => {
      const filtered = filterSignals(data, { sampleRate, highPass: 1 });
      const model = ICA.fit(asFloats(filtered), quiet);
      const found = findArtifacts(model, data, { sampleRate });
      expect(kindsOf(found)).toEqual(KINDS);
      expect(kindsOf(findArtifacts(model, filtered, { sampleRate }))).toEqual(KINDS);
      for (const { component, kind, score } of found) {
        const likeness = model.correlate(filtered, sources[kind].course).map(Math.abs);
        expect(likeness.indexOf(Math.max(...likeness)), kind).toBe(component);
        expect(score > 0.5 && score <= 1).toBe(true);
      }
      const frequencyOf = (kind) => found.find((it) => it.kind === kind).frequency;
      la.expectRelative([frequencyOf("line"), frequencyOf("heart")], [50, 1 / 0.85], 0.05);
    });
  });

  test.each([3, 4, 5])(
    "marks nothing in a brain with a large evoked response (seed %i)",
    (seed) => {
      const own = simulatedBrain({ sampleRate, seed, seconds: 12 * seed - 20 });
      const evoked = source("evoked", seed, own);
      const data = plus(own, evoked, evoked);
      expect([...clean(data).artifacts, ...clean(unnamed(data)).artifacts]).toEqual([]);
    },
  );

  test.each(["normal", "laplace", "flat"])("marks nothing in white %s sources", (law) => {
    expect(clean(planted({ n: 6000, d: 6, k: 6, source: law }).x).artifacts).toEqual([]);
  });

  test("takes no bumps at the back of the head for blinks, however large", () => {
    const { weights } = source("evoked");
    expect(clean(plus(brain, { course: sources.blink.course, weights })).artifacts).toEqual([]);
  });
});

describe("cleanEeg", () => {
  const [evoked, slow] = [source("evoked", 7), source("slow")];
  const truth = plus(brain, evoked, slow);
  const recording = plus(truth, ...Object.values(sources));
  const result = clean(recording);

  test("takes out the eyes, the heart and the hum, and muscle only if asked", () => {
    expect(kindsOf(result.removed)).toEqual(KINDS.slice(0, 4));
    const left = (kind, name, data = result.data) =>
      Math.abs(shareLeft(data, truth, sources[kind], name));
    expect(left("blink", "Fp1")).toBeLessThan(0.1);
    expect(left("eye-movement", "F7")).toBeLessThan(0.25);
    expect(left("heart", "T7")).toBeLessThan(0.2);
    expect(left("line", "Cz")).toBeLessThan(0.05);
    expect(left("muscle", "T8")).toBeGreaterThan(0.9);
    const { data } = clean(recording, { kinds: ["muscle"] });
    expect(left("muscle", "T8", data)).toBeLessThan(0.2);
    expect(left("blink", "Fp1", data)).toBeGreaterThan(0.99);
  });

  test("keeps an evoked response's size and latency, and slow potentials", () => {
    const response = averaged(
      minus(channel(result.data, "Pz"), channel(plus(brain, slow), "Pz")),
      evoked.onsets,
      60,
    );
    const peak = Math.max(...response);
    la.expectRelative(peak, 15 * Math.max(...evoked.weights), 0.1);
    la.expectClose(response.indexOf(peak), 60, 2);
    la.expectClose(shareLeft(result.data, truth, slow, "Pz"), 0, 0.05);
  });

  test("spreads no electrode's drift or offset to the others", () => {
    const drift = (value, t, j) => value + 4000 * j + (j === 0 ? t / 2 : 0);
    const { data } = clean(changed(blinking, drift));
    const error = minus(channel(data, "Fp2"), channel(changed(brain, drift), "Fp2"));
    expect(
      Math.max(rms(error), rms(error.subarray(0, 200)), rms(error.subarray(-200))),
    ).toBeLessThan(15);
  });

  test("is removeArtifacts with its own marks, here and in the worker", async () => {
    const { data, ...rest } = result;
    const { model, removed, artifacts } = rest;
    const options = { sampleRate };
    expectSameBits(await library.removeArtifactsAsync(model, recording, removed, options), data);
    expect(await library.findArtifactsAsync(model, recording, options)).toEqual(artifacts);
    const { data: inWorker, ...restInWorker } = await library.cleanEegAsync(recording, options);
    expectSameBits(inWorker, data);
    expect(restInWorker).toEqual(rest);
    expect([data.featureNames, model.report.warnings]).toEqual([brain.featureNames, []]);
  });

  test("marks the same kinds after a fit with another high-pass", () => {
    expect(kindsOf(clean(dirty, { highPass: 3 }).artifacts)).toEqual(KINDS);
  });

  test("does the same in volts and in floats", () => {
    const volts = clean(Matrix.from(asFloats(changed(blinking, (value) => value * 1e-6)), brain));
    expect(volts.data.data).toBeInstanceOf(Float32Array);
    expect(
      rms(
        minus(
          volts.data.data.map((value) => value * 1e6),
          clean(blinking).data.data,
        ),
      ),
    ).toBeLessThan(0.3);
  });

  test("returns a clean recording as it was", () => {
    const { data, removed, badStretches } = clean(brain);
    expectSameBits(data, brain);
    expect([removed, badStretches]).toEqual([[], []]);
  });

  test("names a flat channel, a wild one and wild stretches, and cleans the rest", () => {
    const { normal } = generator(1);
    const spoilt = changed(blinking, (value, t, j) => {
      if (j === 8) return 12;
      if (j === 13) return 400 * normal();
      if (t >= 8000 && t < 8600) return 0;
      return t >= 2000 && t < 2400 ? value + 600 * normal() : value;
    });
    const { data, model, removed, ...named } = clean(spoilt);
    expect(named).toMatchObject({
      flatChannels: [8],
      wildChannels: [13],
      badStretches: [
        { first: 2000, count: 400 },
        { first: 8000, count: 600 },
      ],
    });
    expect(model.report.warnings.map(({ message }) => message).join()).toMatch(
      /"C3".*"P3".*10 to 12 s, 40 to 43 s/,
    );
    expect([data.column(8), data.column(13)]).toEqual([spoilt.column(8), spoilt.column(13)]);
    expect(kindsOf(removed)).toEqual(["blink"]);
    expect(rms(minus(data.column(0), brain.column(0)).subarray(3000, 7000))).toBeLessThan(12);
  });

  test("takes channels with the wrong gain for wild, and a forehead with huge blinks for sound", () => {
    const amplified = clean(
      changed(blinking, (value, t, j) => value * ({ 9: 10, 17: 50, 18: 50 }[j] ?? 1)),
    );
    expect([amplified.wildChannels, kindsOf(amplified.removed)]).toEqual([[9, 17, 18], ["blink"]]);
    const huge = clean(plus(brain, ...[1, 2, 1, 2, 1, 2].map((seed) => source("blink", seed))));
    expect([huge.wildChannels, kindsOf(huge.removed)]).toEqual([[], ["blink"]]);
  });

  test("finds the blinks on a headset whose hum takes most of its components", () => {
    const names = ["Fp1", "Fp2", "T7", "T8"];
    const hum = (value, t, j) =>
      value +
      300 * Math.sin(0.6 * Math.PI * t + j * j) +
      40 * Math.sin(t / 900 + j) * Math.sin(0.6 * Math.PI * t);
    const { data, removed } = clean(changed(remounted(blinking, names), hum));
    expect(new Set(kindsOf(removed))).toEqual(new Set(["blink", "line"]));
    const error = minus(data.column(0), brain.column(0));
    expect(rms(error.subarray(200, -200))).toBeLessThan(rms(sources.blink.course) / 2);
  });

  test("lets nothing cross a pause", () => {
    const jump = (value, t, j) => value + (t < 5100 ? 0 : 3000 * (j % 3));
    const { data, badStretches } = clean(changed(blinking, jump), {
      sequenceLengths: [5100, 6900],
    });
    const steady = clean(blinking, { sequenceLengths: [5100, 6900] }).data;
    expect(badStretches).toEqual([]);
    expect(rms(minus(data.data, changed(steady, jump).data))).toBeLessThan(0.3);
  });

  test("removes a component whole where no kind is given", () => {
    const { model } = result;
    const gap = minus(
      removeArtifacts(model, recording, [{ component: 6 }], { sampleRate }).column(3),
      model.remove(recording, [6]).column(3),
    );
    la.expectClose(
      gap,
      gap.map(() => gap[0]),
      1e-4,
    );
  });

  test("names what is wrong", () => {
    const { model } = result;
    expectError(() => cleanEeg(brain), "option", /sampleRate is undefined/);
    expectError(() => clean(brain, { kinds: ["blinks"] }), "option", /"blinks".*"blink"/);
    expectError(() => clean(brain.toArray().slice(0, 400)), "shape", /At least 5 s.*there are 2 s/);
    expectError(() => clean([]), "shape", /At least 5 s/);
    expectError(() => clean([brain.column(0), brain.column(1)]), "shape", /fromColumns/);
    expectError(() => clean(remounted(brain, ["Cz"])), "rank", /At least 2 channels/);
    expectError(() => clean(changed(brain, () => 1)), "shape", /neither flat nor wild/);
    expectError(() => findArtifacts(brain, model, { sampleRate }), "option", /must be an ICA/);
    const remove = (artifacts) => () => removeArtifacts(model, brain, artifacts, { sampleRate });
    expectError(remove([0]), "option", /array of \{ component, kind \}/);
    expectError(remove([{ component: 19 }]), "option", /from 0 to 18/);
    expectError(remove([{ component: 0, kind: "line" }]), "option", /frequency is undefined/);
  });
});
