// What the lesson's text says of its figures.
import { readFileSync } from "node:fs";
import { init, Matrix } from "linear-factors";
import { beforeAll, describe, expect, test } from "vitest";
import wavefile from "wavefile";
import { atLevel } from "../../../demo/kit/signal.ts";
import { bend } from "../../../demo/lesson/experiments/bending.ts";
import { compareByFrequency } from "../../../demo/lesson/experiments/by-frequency.ts";
import { train } from "../../../demo/lesson/experiments/collapse.ts";
import { arrivalsOf, unmixAtOnce } from "../../../demo/lesson/experiments/delays.ts";
import { mapDigits } from "../../../demo/lesson/experiments/digit-map.ts";
import { survey } from "../../../demo/lesson/experiments/five-points.ts";
import { decompose } from "../../../demo/lesson/experiments/parts.ts";
import { contest, MODELS } from "../../../demo/lesson/experiments/side-by-side.ts";
import { legibility, unpack } from "../../../demo/lesson/experiments/superposition.ts";
import { correlation, variance } from "../../../demo/lesson/parts/numbers.ts";
import { samplePath } from "../../../support/files.js";

beforeAll(() => init());

const voices = ["english.wav", "italian.wav"].map((name) => {
  const samples = new wavefile.WaveFile(readFileSync(samplePath(name))).getSamples();
  return atLevel(Float32Array.from(samples), 0.05);
});
const [, ...lines] = readFileSync(samplePath("digits.csv"), "utf8").trim().split("\n");
const digits = Matrix.from(lines.map((line) => line.split(",").slice(0, -1).map(Number)));

test("boxes weaken a correlation of 0.7, and the polychoric estimate gives it back", () => {
  for (const [points, wording, pearson] of [
    [5, "balanced", 0.66],
    [2, "balanced", 0.49],
    [5, "opposed", 0.48],
  ]) {
    const result = survey(0.7, points, wording);
    expect(correlation(...result.opinions)).toBeCloseTo(0.7, 10);
    expect(result.pearson).toBeCloseTo(pearson, 2);
    expect(Math.abs(result.polychoric - 0.7)).toBeLessThan(0.02);
  }
  expect(survey(0.7, 5, "alike").pearson).toBeGreaterThan(0.6);
  expect(survey(0.9, 2, "opposed").polychoric).toBeLessThan(0.8);
});

test("one sample's delay takes ICA from over 40 dB to about 10", async () => {
  expect((await unmixAtOnce(arrivalsOf(voices, 0))).after).toBeGreaterThan(40);
  expect(Math.abs((await unmixAtOnce(arrivalsOf(voices, 1))).after - 10)).toBeLessThan(1);
});

test("unmixing by frequency beats plain ICA in every band", async () => {
  const { overall, bands } = await compareByFrequency(voices);
  expect(overall.ica - overall.microphone).toBeLessThan(3);
  for (const { ica, frequency } of [overall, ...bands]) expect(frequency - ica).toBeGreaterThan(10);
});

test("NMF's parts are smaller than PCA's, and shrink as there are more, at a larger error", async () => {
  const [few, many] = [await decompose(digits, 4), await decompose(digits, 16)];
  for (const { pca, nmf } of [few, many]) expect(nmf.error).toBeGreaterThan(pca.error);
  expect(many.nmf.extent).toBeLessThan(many.pca.extent / 3);
  expect(many.nmf.extent).toBeLessThan(few.nmf.extent / 2);
});

test.each([4, 5, 6, 7])(
  "a sparse autoencoder tells %i concepts apart only while they take turns",
  async (count) => {
    const rare = await unpack(count, 0.04);
    expect(legibility(rare.neurons)).toBeLessThan(0.7);
    expect(legibility(rare.units)).toBeGreaterThan(0.85);
    expect(legibility((await unpack(count, 0.4)).units)).toBeLessThan(0.8);
  },
);

test.each(["arc", "islands"])(
  "on the %s, the bound climbs past PPCA's as the noise falls",
  (shape) => {
    const { points, ppca, networks } = bend(shape);
    expect(networks.at(-1).score(points)).toBeGreaterThan(ppca.score(points) + 1);
    expect(networks.at(-1).noiseVariance).toBeLessThan(ppca.noiseVariance / 10);
  },
);

test("a curved sheet lies closer to the digits than a flat one", async () => {
  const [curved, flat] = [await mapDigits(digits, "vae"), await mapDigits(digits, "ppca")];
  expect(curved.error).toBeLessThan(0.85 * flat.error);
});

test("a code collapses to a point with no rule, and to a line with one, at ever lower loss", () => {
  const [none, one, both] = ["none", "variance", "both"].map((rules) => {
    const { codes, loss } = train(rules).at(-1);
    const outputs = [0, 1].map((j) => codes().map((code) => code[j]));
    return { loss, variances: outputs.map(variance), link: Math.abs(correlation(...outputs)) };
  });
  expect(Math.max(...none.variances)).toBeLessThan(0.001);
  expect(Math.min(...one.variances, ...both.variances)).toBeGreaterThan(0.85);
  expect(one.link).toBeGreaterThan(0.99);
  expect(both.link).toBeLessThan(0.05);
  expect(none.loss).toBeLessThan(one.loss);
  expect(one.loss).toBeLessThan(both.loss);
});

describe.each([1, 2])("six models side by side, with seed %i", (seed) => {
  async function scores(kind) {
    const { found } = await contest(kind, seed);
    const [pca, ppca, factors, ica, sfa, sparse] = found;
    expect(found).toHaveLength(Object.keys(MODELS).length);
    return { pca, ppca, factors, ica, sfa, sparse };
  }

  test("on spiky sources, the Gaussian models find only the plane, and SFA not even that", async () => {
    const { pca, ppca, factors, ica, sfa, sparse } = await scores("spiky");
    for (const { axes, plane } of [pca, ppca, factors]) {
      expect(plane).toBeGreaterThan(0.95);
      expect(Math.abs(axes - 0.65)).toBeLessThan(0.065);
    }
    expect(Math.min(ica.axes, sparse.axes)).toBeGreaterThan(0.95);
    expect(sfa.plane).toBeLessThan(0.5);
  });

  test("on uniform sources, sparse coding has the worst axes in the right plane", async () => {
    const { ica, sparse } = await scores("flat");
    expect(ica.axes).toBeGreaterThan(0.95);
    expect(sparse.axes / sparse.plane).toBeCloseTo(0.5, 1);
  });

  test("SFA wins on slow sources, and only two models discount the bad sensors", async () => {
    expect((await scores("slow")).sfa.axes).toBeGreaterThan(0.95);
    const { pca, ppca, factors, ica, sparse } = await scores("noisy");
    expect(Math.max(pca.plane, ppca.plane, sparse.plane)).toBeLessThan(0.3);
    expect(Math.min(factors.plane, ica.plane)).toBeGreaterThan(0.95);
  });
});
