import { inpaint } from "linear-factors/image";
import { expect, test } from "vitest";
import { readPng, samplePath } from "../../support/files.js";
import {
  channelOf,
  crop,
  drawn,
  erased,
  psnr,
  randomMask,
  rescaled,
  scratchMask,
} from "../../support/images.js";
import * as la from "../support/algebra.js";
import { expectError } from "../support/calls.js";

const camera = readPng(samplePath("camera.png"));
const chelsea = readPng(samplePath("chelsea.png"));
const grey = crop(camera, 180, 90, 128, 120);
const colour = crop(chelsea, 130, 70, 100, 90);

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

test.each([
  [1 / 255, Float32Array],
  [257, Uint16Array],
])("pixels times %d give the same result", (factor, Storage) => {
  const mask = randomMask(grey, 0.5);
  const [plain, scaled] = [rescaled(grey, 1), rescaled(grey, factor, Storage)].map(
    (image) => inpaint(image, mask, { quality: "fast" }).image,
  );
  expect(psnr(rescaled(scaled, 1 / factor), plain)).toBeGreaterThan(50);
});

test("closes a transparent hole on request, with the colour around it", () => {
  const isHole = (x, y) => Math.hypot(x - 20, y - 15) < 6;
  const image = drawn(
    40,
    30,
    4,
    (x, y, c) => (isHole(x, y) ? 0 : [200, 100, 50, 255][c]),
    Uint8Array,
  );
  const mask = drawn(40, 30, 1, isHole, Uint8Array).data;
  expect(channelOf(inpaint(image, mask).image, 3)).toEqual(channelOf(image, 3));
  expect(inpaint(image, mask, { alpha: true }).image).toEqual(
    drawn(40, 30, 4, (x, y, c) => [200, 100, 50, 255][c], Uint8Array),
  );
});

test("fills a hole that is longer than a tile from its rim, with no step", () => {
  const clean = drawn(900, 60, 1, (x) => 20 + x / 4);
  const mask = drawn(900, 60, 1, (x, y) => x > 50 && x < 850 && y > 5 && y < 55, Uint8Array).data;
  la.expectClose(inpaint(erased(clean, mask), mask, { quality: "fast" }).image.data, clean.data, 3);
});

test("works only where the holes are", () => {
  const stepsOn = (side) => {
    const image = drawn(
      side,
      side,
      1,
      (x, y) => camera.data[512 * (y % 512) + (x % 512)],
      Uint8Array,
    );
    const mask = new Uint8Array(side * side).fill(1, 50 * side + 20, 50 * side + 80);
    let steps = 0;
    inpaint(image, mask, { onProgress: () => steps++ });
    return steps;
  };
  expect(stepsOn(1000)).toBe(stepsOn(100));
});
