// Image files for the image page's tests, and measures on their pixels.
import { readFileSync } from "node:fs";
import { PNG } from "pngjs";
import { Random } from "../../../demo/kit/random.ts";
import { samplePath } from "./site.js";

/** `pixel(x, y)` gives red, green, blue and, if it likes, alpha. */
export function makeImage(width, height, pixel) {
  const data = new Uint8ClampedArray(4 * width * height).fill(255);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) data.set(pixel(x, y), 4 * (y * width + x));
  }
  return { data, width, height };
}

export function pixelAt({ data, width }, x, y) {
  const start = 4 * (y * width + x);
  return [...data.subarray(start, start + 4)];
}

export const readPng = (bytes) => PNG.sync.read(bytes);

export function sampleCrop(name, left, top, width, height) {
  const sample = readPng(readFileSync(samplePath(name)));
  return makeImage(width, height, (x, y) => pixelAt(sample, left + x, top + y));
}

export function withNoise(image, sigma) {
  const random = new Random(7);
  return makeImage(image.width, image.height, (x, y) =>
    pixelAt(image, x, y).map((value, channel) => value + (channel < 3) * sigma * random.normal()),
  );
}

export function pngFile(name, { data, width, height }) {
  const buffer = PNG.sync.write({ data: Buffer.from(data), width, height }, { filterType: 0 });
  return { name, mimeType: "image/png", buffer };
}

/** The image in a format that the browser writes, such as "image/webp". */
export async function encodedFile(page, name, mimeType, image) {
  const bytes = await page.evaluate(
    async ({ data, width, height, type }) => {
      const canvas = new OffscreenCanvas(width, height);
      const pixels = new ImageData(Uint8ClampedArray.from(data), width);
      canvas.getContext("2d").putImageData(pixels, 0, 0);
      const blob = await canvas.convertToBlob({ type, quality: 0.95 });
      return [...new Uint8Array(await blob.arrayBuffer())];
    },
    { ...image, data: [...image.data], type: mimeType },
  );
  return { name, mimeType, buffer: Buffer.from(bytes) };
}

/** Adds the EXIF orientation of a phone held upright: show the pixels a quarter turn clockwise. */
export function heldUpright(jpeg) {
  const segment = [
    "ffe1 0022 457869660000", // APP1, its length, "Exif"
    "4d4d 002a 00000008", // big-endian TIFF, with its directory at byte 8
    "0001 0112 0003 00000001 00060000 00000000", // one entry: orientation, one short, 6
  ];
  const exif = Buffer.from(segment.join("").replaceAll(" ", ""), "hex");
  const parts = [jpeg.buffer.subarray(0, 2), exif, jpeg.buffer.subarray(2)];
  return { ...jpeg, buffer: Buffer.concat(parts) };
}

export function psnr(truth, image) {
  if (truth.width !== image.width || truth.height !== image.height) return NaN;
  let squaredError = 0;
  for (let i = 0; i < truth.data.length; i++) {
    if (i % 4 < 3) squaredError += (truth.data[i] - image.data[i]) ** 2;
  }
  return 10 * Math.log10((255 ** 2 * 3 * truth.width * truth.height) / squaredError);
}

/** The [x, y] of each pixel in which two images differ. */
export function differences(a, b) {
  const places = [];
  for (let y = 0; y < a.height; y++) {
    for (let x = 0; x < a.width; x++) {
      if (String(pixelAt(a, x, y)) !== String(pixelAt(b, x, y))) places.push([x, y]);
    }
  }
  return places;
}
