// Image files for the image page's tests. An image is RGB unless it has four `channels`.
import { readFileSync } from "node:fs";
import { PNG } from "pngjs";
import { samplePath } from "../../../support/files.js";
import { crop } from "../../../support/images.js";

/** `pixel(x, y)` gives red, green, blue and, if it likes, alpha. */
export function makeImage(width, height, pixel) {
  const channels = pixel(0, 0).length;
  const data = new Uint8ClampedArray(channels * width * height);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) data.set(pixel(x, y), channels * (y * width + x));
  }
  return { data, width, height, channels };
}

export function pixelAt({ data, width, channels }, x, y) {
  const start = channels * (y * width + x);
  return [...data.subarray(start, start + channels)];
}

/** Splits RGBA pixels into an RGB image and its `alpha`. */
export function fromRgba({ data, width, height }) {
  const [colours, alpha] = [false, true].map((isAlpha) =>
    Uint8ClampedArray.from(data.filter((_, i) => (i % 4 === 3) === isAlpha)),
  );
  return { data: colours, width, height, channels: 3, alpha };
}

export const decodePng = (bytes) => fromRgba(PNG.sync.read(bytes));

export const sampleCrop = (name, ...area) =>
  crop(decodePng(readFileSync(samplePath(name))), ...area);

export function pngFile(name, { data, width, height, channels }) {
  const inputHasAlpha = channels === 4;
  const options = { filterType: 0, inputHasAlpha, inputColorType: inputHasAlpha ? 6 : 2 };
  const buffer = PNG.sync.write({ data: Buffer.from(data), width, height }, options);
  return { name, mimeType: "image/png", buffer };
}

/** The image in a format that the browser writes, such as "image/webp". */
export async function encodedFile(page, name, mimeType, image) {
  const bytes = await page.evaluate(
    async ({ png, type }) => {
      const bitmap = await createImageBitmap(new Blob([Uint8Array.from(png)]));
      const canvas = new OffscreenCanvas(bitmap.width, bitmap.height);
      canvas.getContext("2d").drawImage(bitmap, 0, 0);
      const blob = await canvas.convertToBlob({ type, quality: 0.95 });
      return [...new Uint8Array(await blob.arrayBuffer())];
    },
    { png: [...pngFile(name, image).buffer], type: mimeType },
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
