import { inspect } from "linear-factors";
import { approximate, denoise, inpaint, learnAtoms } from "linear-factors/image";
import sharp from "sharp";
import { expect, test } from "vitest";
import * as la from "../support/algebra.js";
import { cameraCrops, dataPath, readPng } from "../../support/files.js";
import { erased, psnr, randomMask, withNoise } from "../../support/images.js";

const read = (name, options) => readPng(dataPath("images", `${name}.png`), options);

test.each([
  ["barbara512", 30.72],
  ["house256", 32.86],
])("denoising %s at σ = 25 comes within 0.1 dB of BM3D's published PSNR", (name, published) => {
  const clean = read(name);
  expect(psnr(denoise(withNoise(clean, 25)).image, clean)).toBeGreaterThan(published - 0.1);
});

test.each(["astronaut", "barbara512", "camera", "chelsea", "coffee", "grass", "house256"])(
  "the noise in %s is estimated, clipped or not",
  (name) => {
    const clean = read(name, { grey: true });
    for (const [sigma, Storage] of [
      [15, Float32Array],
      [20, Uint8ClampedArray],
      [50, Float32Array],
      [50, Uint8ClampedArray],
    ]) {
      la.expectRelative(
        denoise(withNoise(clean, sigma, { Storage }), { quality: "fast" }).sigma,
        sigma,
        sigma < 20 ? 0.15 : 0.1,
      );
    }
  },
);

test.each([
  ["fast", 37],
  ["best", 38],
])('real camera noise: "%s" reaches %i dB', (quality, least) => {
  const psnrs = cameraCrops().map(({ noisy, clean }) =>
    psnr(denoise(noisy, { quality }).image, clean),
  );
  expect(psnrs).toHaveLength(15);
  expect(la.mean(psnrs)).toBeGreaterThanOrEqual(least);
});

test("a whole JPEG, as the camera wrote it, gains 2 dB", async () => {
  const [noisy, clean] = await Promise.all(
    ["real", "mean"].map(async (name) => {
      const { data, info } = await sharp(dataPath("camera", `desk_${name}.jpg`))
        .raw()
        .toBuffer({ resolveWithObject: true });
      return { data, width: info.width, height: info.height };
    }),
  );
  expect(psnr(denoise(noisy, { quality: "fast" }).image, clean)).toBeGreaterThan(
    psnr(noisy, clean) + 2,
  );
});

test.each(["astronaut", "barbara512", "camera", "chelsea", "coffee", "grass", "house256"])(
  "%s, which is clean, comes back at 40 dB",
  (name) => {
    const clean = read(name);
    expect(psnr(denoise(clean).image, clean)).toBeGreaterThan(40);
  },
);

test("Barbara with half her pixels missing is inpainted to 37.2 dB", () => {
  const clean = read("barbara512");
  const mask = randomMask(clean, 0.5);
  expect(psnr(inpaint(erased(clean, mask), mask).image, clean)).toBeGreaterThanOrEqual(37.2);
});

test("a 24-megapixel photograph is worked on in bounded memory", () => {
  const tile = read("astronaut");
  const [width, height] = [6000, 4000];
  const data = new Uint8ClampedArray(width * height * 4).fill(255);
  for (let i = 0; i < width * height; i++) {
    const from = 3 * ((Math.floor(i / width) % 512) * 512 + ((i % width) % 512));
    for (let c = 0; c < 3; c++) data[4 * i + c] = tile.data[from + c];
  }
  const image = { data, width, height };
  const mask = new Uint8Array(width * height).fill(1, 2000 * width + 100, 2000 * width + 5000);
  expect(
    psnr(inpaint(erased({ ...image, channels: 4 }, mask), mask, { quality: "fast" }).image, image),
  ).toBeGreaterThan(60);
  expect(
    approximate(image, learnAtoms(tile, { color: false }), { maxNonzeros: 4 }).psnr,
  ).toBeGreaterThan(28);
  // Each band of tiles takes the same memory, so the first two show the peak.
  const stop = new Error("far enough");
  const onProgress = ({ fraction }) => {
    if (fraction > 0.16) throw stop;
  };
  expect(() => denoise(image, { sigma: 10, quality: "fast", onProgress })).toThrow(stop);
  // The caller holds the input and the result beside this.
  expect(inspect().heapBytes + 2 * data.length).toBeLessThan(1e9);
});
