import { ICA, PCA } from "linear-factors";
import * as library from "linear-factors/image";
import { describe, expect, test } from "vitest";
import * as la from "../support/algebra.js";
import { expectError, expectRejection, MODES, quiet } from "../support/calls.js";
import { readPng, samplePath } from "../../support/files.js";
import {
  atomShape,
  channelOf,
  crop,
  drawn,
  psnr,
  randomMask,
  withNoise,
} from "../../support/images.js";

const { approximate, atomMosaic, extractPatches, learnAtoms } = library;
const camera = readPng(samplePath("camera.png"));
const chelsea = readPng(samplePath("chelsea.png"));
const grey = crop(camera, 180, 90, 128, 120);
const colour = crop(chelsea, 130, 70, 100, 90);
const atoms = learnAtoms(camera, { nComponents: 96, count: 10_000 });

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

  test.each([1, 65_535])("gives the same PSNR where white is %i", (white) => {
    const options = { maxNonzeros: 4 };
    const at = (scale) => ({
      ...grey,
      data: Float32Array.from(grey.data, (value) => value * scale),
    });
    la.expectClose(
      approximate(at(white / 255), atoms, options).psnr,
      approximate(at(1), atoms, options).psnr,
      0.01,
    );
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

describe.each(MODES)("$mode, every image function", ({ call }) => {
  const CALLS = [
    ["approximate", () => [atoms]],
    ["denoise", () => [{ quality: "fast" }]],
    ["inpaint", (image) => [randomMask(image, 0.2), { quality: "fast" }]],
  ];

  test.each(CALLS)(
    "%s keeps a flat image flat, with its alpha and its form",
    async (name, more) => {
      for (const Storage of [
        Uint8ClampedArray,
        Uint8Array,
        Float32Array,
        Uint16Array,
        Int16Array,
        Array,
      ]) {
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
