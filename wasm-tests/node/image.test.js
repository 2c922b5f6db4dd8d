import { ICA, PCA, SparseCoding } from "linear-factors";
import * as library from "linear-factors/image";
import { describe, expect, test } from "vitest";
import * as la from "../support/algebra.js";
import { expectError, expectRejection, MODES, quiet } from "../support/calls.js";
import { readPng, samplePath } from "../../support/files.js";
import {
  atomShape,
  crop,
  erased,
  psnr,
  randomMask,
  scratchMask,
  withNoise,
} from "../../support/images.js";

const { approximate, atomMosaic, denoise, extractPatches, inpaint, learnAtoms } = library;
const camera = readPng(samplePath("camera.png"));
const chelsea = readPng(samplePath("chelsea.png"));
const grey = crop(camera, 180, 90, 128, 120);
const colour = crop(chelsea, 130, 70, 100, 90);
const atoms = learnAtoms(camera, { nComponents: 96, count: 10_000 });

const drawn = (width, height, channels, value, Storage = Float32Array) => ({
  data: Storage.from({ length: width * height * channels }, (_, i) =>
    value(Math.floor(i / channels) % width, Math.floor(i / channels / width), i % channels),
  ),
  width,
  height,
  channels,
});
const channelOf = ({ data, channels }, c) => Array.from(data).filter((_, i) => i % channels === c);

describe("extractPatches", () => {
  const image = drawn(4, 3, 3, (x, y, c) => 100 * c + 10 * y + x);

  test("gives patches in reading order, with colours interleaved", () => {
    const patches = extractPatches(image, { patchSize: 2 });
    expect([patches.rows, patches.cols]).toEqual([6, 12]);
    expect([...patches.row(4)]).toEqual(
      [11, 12, 21, 22].flatMap((value) => [value, value + 100, value + 200]),
    );
    expect(extractPatches(image, { patchSize: 2, stride: 2, color: false }).toArray()).toEqual([
      [100, 101, 110, 111],
      [102, 103, 112, 113],
    ]);
  });

  test("draws, centres and normalizes on request", () => {
    const patches = extractPatches(grey, {
      count: 50,
      removeMean: true,
      normalize: true,
    }).toArray();
    la.expectClose(
      patches.map((patch) => [la.sum(patch), Math.hypot(...patch)]),
      patches.map(() => [0, 1]),
      1e-5,
    );
  });
});

describe("learnAtoms", () => {
  test("finds localized, oriented atoms in photographs, and not in white noise", () => {
    const options = { patchSize: 12, nComponents: 144, color: false, count: 20_000 };
    const natural = atomShape(learnAtoms([camera, chelsea], options));
    const noise = atomShape(
      learnAtoms(
        withNoise(
          drawn(400, 400, 1, () => 128),
          40,
        ),
        options,
      ),
    );
    expect(natural.orientation).toBeGreaterThan(0.5);
    expect(noise.orientation).toBeLessThan(0.25);
    expect(natural.extent).toBeLessThan(0.7);
    expect(noise.extent).toBeGreaterThan(0.9);
  });

  test("follows the image's colour, and gives the same atoms in the worker", async () => {
    const options = { patchSize: 4, count: 2000 };
    expect(learnAtoms(colour, options).loadings).toMatchObject({ rows: 48, cols: 192 });
    expect(await library.learnAtomsAsync(grey, options)).toEqual(learnAtoms(grey, options));
  });
});

test("atomMosaic draws each atom about mid-grey, for any model of patches", () => {
  const mosaic = atomMosaic({
    loadings: [
      [2, 0],
      [-2, 0],
      [0, 0],
      [1, 5],
    ],
  });
  expect([mosaic.width, mosaic.height, new Set(channelOf(mosaic, 3))]).toEqual([
    7,
    4,
    new Set([255]),
  ]);
  expect(channelOf(mosaic, 1).slice(7, 21)).toEqual([
    0, 255, 0, 0, 128, 128, 0, 0, 128, 191, 0, 128, 255, 0,
  ]);
  const patches = extractPatches(colour, { patchSize: 3 });
  for (const Model of [PCA, ICA])
    expect(atomMosaic(Model.fit(patches, { nComponents: 4, ...quiet })).width).toBe(9);
  expectError(() => atomMosaic({ loadings: [[1], [2]] }), "shape", /2 entries/);
});

describe("approximate", () => {
  test.each([grey, colour])("gains with more atoms, and reports the true PSNR", (image) => {
    const results = [1, 4, 16].map((maxNonzeros) => approximate(image, atoms, { maxNonzeros }));
    la.expectRising(
      results.map((result) => result.psnr),
      -2,
    );
    for (const result of results) la.expectClose(result.psnr, psnr(result.image, image), 1e-4);
    expect(results[1].meanNonzeros).toBeCloseTo(4 * image.channels, 1);
  });

  test("is each patch's mean plus its decoded code, across the seams of a tall image", () => {
    const tall = drawn(8, 2200, 1, (x, y) => camera.data[(y % 512) * 512 + 250 + x]);
    const patches = extractPatches(tall, { stride: 8, removeMean: true });
    const errors = la
      .plus(atoms.inverseTransform(atoms.transform(patches, { lambda: 20 })), patches, -1)
      .flat();
    la.expectClose(
      approximate(tall, atoms, { lambda: 20 }).image.data.map((value, i) => value - tall.data[i]),
      errors,
      0.01,
    );
  });
});

describe("denoise", () => {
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
      la.expectClose(inShadows(image), inShadows(clean), 4);
    },
  );

  test.each([8, 9])("works on an image %i pixels wide under heavy noise", (width) => {
    const clean = drawn(width, 30, 1, () => 100);
    expect(psnr(denoise(withNoise(clean, 50), { sigma: 50 }).image, clean)).toBeGreaterThan(24);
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

  test("puts no colour fringe on a grey edge", () => {
    const { image } = denoise(
      withNoise(
        drawn(64, 64, 3, (x, y) => (x + y / 3 < 40 ? 60 : 200)),
        25,
      ),
    );
    const [red, blue] = [0, 2].map((c) => channelOf(image, c));
    la.expectClose(red, blue, 8);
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
    expect(await library.denoiseAsync(noisy)).toEqual(result);
  });
});

describe("inpaint", () => {
  const cutOut = (alpha) =>
    drawn(40, 30, 4, (x, y, c) => (c === 3 ? alpha(x) : x < 20 ? 0 : 200), Uint8ClampedArray);
  const holeAtEdge = drawn(
    40,
    30,
    1,
    (x, y) => x >= 20 && x < 26 && y > 10 && y < 18,
    Uint8Array,
  ).data;

  test("takes no colour from transparent pixels, and leaves them as they are", () => {
    const image = cutOut((x) => (x < 20 ? 0 : 255));
    expect(inpaint(image, holeAtEdge).image.data).toEqual(image.data);
  });

  test("ignores an alpha that is zero everywhere", () => {
    const [unset, opaque] = [0, 255].map(
      (alpha) =>
        inpaint(
          cutOut(() => alpha),
          holeAtEdge,
        ).image,
    );
    expect(channelOf(unset, 0)).toEqual(channelOf(opaque, 0));
  });

  test.each([
    ["scratches in grey", grey, scratchMask(grey), 32],
    ["half the pixels in grey", grey, randomMask(grey, 0.5), 30],
    ["half the pixels in colour", colour, randomMask(colour, 0.5), 34],
  ])("restores %s, and leaves known pixels as they were", (_, clean, mask, least) => {
    const { image } = inpaint(erased(clean, mask), mask);
    expect(psnr(image, clean)).toBeGreaterThan(least);
    expect(erased(image, mask).data).toEqual(erased(clean, mask).data);
  });

  test("ignores what the missing pixels hold, and fills a hole much larger than a patch", () => {
    const clean = drawn(90, 90, 1, (x, y) => 50.123456789 + x + y / 2, Float64Array);
    const mask = drawn(90, 90, 1, (x, y) => Math.hypot(x - 45, y - 45) < 25, Uint8Array).data;
    const { image } = inpaint(erased(clean, mask, NaN), mask, { quality: "fast" });
    expect(inpaint(erased(clean, mask, 0), mask, { quality: "fast" }).image).toEqual(image);
    la.expectClose(image.data, clean.data, 5);
    expect(image.data[0]).toBe(50.123456789);
  });

  test("refuses a mask of the wrong size, or with nothing known", () => {
    expectError(() => inpaint(grey, new Uint8Array(5)), "shape", /5 entries.*15360 pixels/);
    expectError(() => inpaint(grey, randomMask(grey, 1)), "shape", /every pixel/);
  });
});

describe.each(MODES)("$mode, every image function", ({ call }) => {
  const CALLS = [
    ["approximate", () => [atoms]],
    ["denoise", () => [{ quality: "fast" }]],
    ["inpaint", (image) => [randomMask(image, 0.2), { quality: "fast" }]],
  ];

  test.each(CALLS)(
    "%s keeps a flat image flat, with its alpha and its form",
    async (name, more) => {
      for (const Storage of [Uint8ClampedArray, Uint8Array, Float32Array, Uint16Array, Array]) {
        const flat = drawn(17, 9, 4, (x, y, c) => (c === 3 ? 9 * x : 70 + 50 * c), Storage);
        const { image } = await call(library, name, flat, ...more(flat));
        expect(image.data.constructor).toBe(Storage);
        la.expectClose(image.data, flat.data, 1e-3);
        expect(channelOf(image, 3)).toEqual(channelOf(flat, 3));
      }
    },
  );

  test.each([...CALLS, ["learnAtoms", () => []], ["extractPatches", () => []]])(
    "%s names what is wrong with an image",
    async (name, more) => {
      const refuses = (image, code, message) =>
        expectRejection(call(library, name, image, ...more(grey)), code, message);
      const tiny = drawn(7, 30, 1, () => 1);
      await expectRejection(
        call(library, name, tiny, ...more(tiny)),
        "shape",
        /7 × 30 pixels, smaller than a patch of 8 × 8/,
      );
      await refuses({ ...grey, width: 100 }, "shape", /15360 values/);
      await refuses(
        { ...grey, data: grey.data.map((value, i) => (i < 256 ? value : Infinity)) },
        "non-finite",
        /row 2, column \d is/,
      );
      await refuses({ ...grey, width: 1e5, height: 1e5 }, "too-large", /67 megapixels/);
    },
  );
});
