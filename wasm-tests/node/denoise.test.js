import fc from "fast-check";
import { SparseCoding } from "linear-factors";
import { denoise, denoiseAsync } from "linear-factors/image";
import { describe, expect, test } from "vitest";
import { throughCamera } from "../../support/camera.js";
import { readPng, samplePath } from "../../support/files.js";
import { channelOf, crop, drawn, psnr, rescaled, withNoise } from "../../support/images.js";
import { generator } from "../../support/random.js";
import * as la from "../support/algebra.js";
import { expectError } from "../support/calls.js";

const camera = readPng(samplePath("camera.png"));
const chelsea = readPng(samplePath("chelsea.png"));
const grey = crop(camera, 180, 90, 128, 120);
const colour = crop(chelsea, 130, 70, 100, 90);
const grass = crop(readPng(samplePath("grass.png")), 0, 0, 200, 200);
const fast = { quality: "fast" };
const deviation = (a, b) => 255 / 10 ** (psnr(a, b) / 20);

describe("white noise", () => {
  test.each([
    ["grey", grey, 28.5],
    ["colour", colour, 30],
  ])("restores a %s photograph, with the dictionary that it learnt", (_, clean, least) => {
    const { image, sigma, model } = denoise(withNoise(clean, 25));
    expect(psnr(image, clean)).toBeGreaterThan(least);
    la.expectRelative(sigma, 25, 0.1);
    expect(model).toBeInstanceOf(SparseCoding);
  });

  test.each([15, 50])(
    "estimates σ = %i from clipped bytes, and undoes the clipping's bias",
    (truth) => {
      const clean = crop(camera, 60, 100, 200, 200);
      const { image, sigma } = denoise(withNoise(clean, truth, { Storage: Uint8ClampedArray }), {
        quality: "fast",
      });
      la.expectRelative(sigma, truth, 0.1);
      const inShadows = ({ data }) => la.mean(data.filter((_, i) => clean.data[i] < 25));
      const unclipped = denoise(withNoise(clean, truth), fast).image;
      la.expectClose(inShadows(image), inShadows(unclipped), 2.5);
    },
  );

  test.each([8, 9])("works on an image %i pixels wide under heavy noise", (width) => {
    const clean = drawn(width, 30, 1, () => 100);
    expect(psnr(denoise(withNoise(clean, 50), { sigma: 50 }).image, clean)).toBeGreaterThan(24);
  });

  test("does not take a small picture's texture for noise", () => {
    const clean = crop(chelsea, 200, 100, 48, 32);
    const noisy = withNoise(clean, 10);
    const { image, sigma } = denoise(noisy, fast);
    la.expectRelative(sigma, 10, 0.15);
    expect(psnr(image, clean)).toBeGreaterThan(psnr(noisy, clean) + 3);
  });

  test("is not misled by a flat border, or by a long thin strip", () => {
    const noisy = withNoise(grey, 20);
    noisy.data.fill(16, 0, 70 * grey.width);
    for (const image of [
      noisy,
      withNoise(
        drawn(7500, 8, 1, () => 100),
        20,
      ),
    ]) {
      la.expectRelative(denoise(image, { quality: "fast" }).sigma, 20, 0.1);
    }
  });

  test.each([1, 2, 3, 4])("puts no colour fringe on a grey edge, with seed %i", (seed) => {
    const pastEdge = (x, y) => x + y / 3 - 40;
    const edge = drawn(64, 64, 3, (x, y) => (pastEdge(x, y) < 0 ? 60 : 200));
    const { image } = denoise(withNoise(edge, 25, { seed }));
    const isNear = (_, i) => Math.abs(pastEdge(i % 64, Math.floor(i / 64))) < 8;
    const [red, blue] = [0, 2].map((c) => channelOf(image, c).filter(isNear));
    la.expectClose(red, blue, 7);
  });

  test("leaves no seam between tiles", () => {
    const clean = drawn(1400, 40, 1, (x) => 128 + 60 * Math.sin(x / 50));
    const flipped = ({ data, width, height }) =>
      drawn(height, width, 1, (x, y) => data[x * width + y]);
    const noisy = withNoise(clean, 20);
    const options = { sigma: 20, quality: "fast" };
    for (const { data } of [
      denoise(noisy, options).image,
      flipped(denoise(flipped(noisy), options).image),
    ]) {
      const error = (x, y) => data[y * 1400 + x] - clean.data[x];
      const jumps = Array.from({ length: 1399 }, (_, x) =>
        la.mean(Array.from({ length: 40 }, (_, y) => (error(x + 1, y) - error(x, y)) ** 2)),
      );
      // The sine repeats every 314 pixels, so the same slopes recur away from the seams.
      const worstAround = (x) => Math.max(...jumps.slice(x - 24, x + 24));
      for (const seam of [466, 933])
        expect(worstAround(seam)).toBeLessThan(1.5 * worstAround(seam - 314));
    }
  });

  test("reports progress to the end, and gives the same pixels in the worker", async () => {
    const noisy = withNoise(crop(grey, 0, 0, 40, 40), 20);
    const fractions = [];
    const result = denoise(noisy, { onProgress: ({ fraction }) => fractions.push(fraction) });
    expect(fractions.at(-1)).toBe(1);
    expect(await denoiseAsync(noisy)).toEqual(result);
  });
});

describe("a camera's noise", () => {
  test.each([
    [1, undefined, 4],
    [3, undefined, 7],
    [1, 95, 0.8],
    [3, 85, 3],
  ])("of size %i, at JPEG quality %s, falls by %d dB", async (noise, quality, gain) => {
    const { noisy, clean } = await throughCamera(chelsea, { noise, quality });
    const { image, sigma } = denoise(noisy, fast);
    expect(psnr(image, clean) - psnr(noisy, clean)).toBeGreaterThan(gain);
    la.expectRelative(sigma, deviation(noisy, clean), 0.3);
  });

  test("leaves a flat wall flat, in colour too", async () => {
    const wall = drawn(200, 200, 3, (x, y, c) => [150, 110, 80][c], Uint8Array);
    const { noisy, clean } = await throughCamera(wall, { noise: 3, quality: 90 });
    expect(deviation(denoise(noisy, fast).image, clean)).toBeLessThan(deviation(noisy, clean) / 5);
  });

  test("is followed from shadows to highlights", () => {
    const clean = drawn(256, 128, 1, (x) => 20 + 0.8 * x + 8 * Math.sin(x / 3));
    const { normal } = generator(1);
    const noisy = {
      ...clean,
      data: clean.data.map((value) => value + Math.sqrt(value) * normal()),
    };
    const { image, sigma } = denoise(noisy, fast);
    expect(psnr(image, clean)).toBeGreaterThan(
      psnr(denoise(noisy, { ...fast, sigma }).image, clean) + 0.5,
    );
  });
});

describe("a clean picture comes back nearly unchanged", () => {
  const { uniform } = generator(1);
  const strokes = Array.from({ length: 50 * 50 }, () => uniform() < 0.3);
  test.each([
    ["a photograph", crop(camera, 120, 60, 256, 256), 42],
    ["fur", crop(chelsea, 100, 20, 256, 256), 40],
    ["grass from edge to edge", grass, 42],
    [
      "green grass",
      drawn(200, 200, 3, (x, y, c) => [0.5, 0.9, 0.3][c] * grass.data[200 * y + x], Uint8Array),
      42,
    ],
    [
      "print",
      drawn(
        150,
        150,
        1,
        (x, y) => (strokes[50 * Math.floor(y / 3) + Math.floor(x / 3)] ? 0 : 255),
        Uint8Array,
      ),
      45,
    ],
    [
      "a weave",
      drawn(150, 150, 1, (x, y) => 128 + 50 * Math.sin(1.3 * x) * Math.sin(1.1 * y), Uint8Array),
      42,
    ],
  ])("%s", (_, clean, least) => {
    expect(psnr(denoise(clean, fast).image, clean)).toBeGreaterThan(least);
  });
});

describe("options and scales", async () => {
  const { noisy } = await throughCamera(colour, { noise: 2, quality: 95 });

  test("strength sets how much is taken out, and 0 takes nothing", () => {
    const changes = [0, 0.5, 1, 2].map((strength) =>
      deviation(denoise(noisy, { ...fast, strength }).image, noisy),
    );
    expect(changes[0]).toBe(0);
    la.expectRising(changes, -0.2);
  });

  test.each([
    [1 / 255, Float32Array],
    [16, Uint16Array],
    [257, Uint16Array],
    [1e6, Float64Array],
  ])("pixels times %d give the same result", (factor, Storage) => {
    const [plain, scaled] = [rescaled(noisy, 1), rescaled(noisy, factor, Storage)].map((image) =>
      denoise(image, fast),
    );
    expect(scaled.image.data).toBeInstanceOf(Storage);
    la.expectRelative(scaled.sigma, factor * plain.sigma, 1e-3);
    expect(psnr(rescaled(scaled.image, 1 / factor), plain.image)).toBeGreaterThan(55);
  });

  test("a region has the pixels of the whole, on either side of a seam and across it", () => {
    const wide = withNoise(
      drawn(1400, 24, 1, (x, y) => camera.data[512 * (y + 200) + (x % 512)]),
      15,
    );
    const whole = denoise(wide, fast).image;
    for (const [left, width] of [
      [0, 100],
      [440, 60],
      [478, 5],
      [1300, 100],
    ]) {
      const { image } = denoise(wide, { ...fast, region: { left, top: 3, width, height: 10 } });
      expect(image).toEqual(crop(whole, left, 3, width, 10));
    }
  });

  test("a region outside the image is refused", () => {
    const region = { left: 90, top: 0, width: 20, height: 5 };
    expectError(() => denoise(noisy, { region }), "option", /region\.width is 20/);
  });

  test("any small image, at any scale, comes out finite and no noisier", () => {
    const side = fc.integer({ min: 8, max: 45 });
    const cases = [
      side,
      side,
      fc.integer({ min: 1, max: 4 }),
      fc.integer({ min: -8, max: 8 }),
      fc.constantFrom("best", "fast"),
    ];
    const property = fc.property(...cases, (width, height, channels, power, quality) => {
      const clean = drawn(width, height, channels, (x, y, c) => 60 + x + y + 20 * c);
      const given = withNoise(clean, 10, { seed: width });
      const { image } = denoise(rescaled(given, 10 ** power), { quality });
      expect(psnr(rescaled(image, 10 ** -power), clean)).toBeGreaterThan(psnr(given, clean) - 0.01);
    });
    fc.assert(property, { seed: 1, numRuns: 40 });
  });
});
