// Image files for the image page's tests. An image is RGB unless it has four `channels`.
import { readFileSync } from "node:fs";
import { PNG } from "pngjs";
import sharp from "sharp";
import { samplePath } from "../../../support/files.js";
import { crop } from "../../../support/images.js";

/** `pixel(x, y)` gives the values of one pixel. */
export function makeImage(width, height, pixel, Storage = Uint8ClampedArray) {
  const channels = pixel(0, 0).length;
  const data = new Storage(channels * width * height);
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

/** The image as libvips writes it. `prepare` sets the format, the tags and the like. */
export async function writtenFile(name, { data, width, height, channels }, prepare) {
  const buffer = await prepare(sharp(data, { raw: { width, height, channels } })).toBuffer();
  return { name, mimeType: "application/octet-stream", buffer };
}

/** A file's own values and tags, upright, as libvips reads them. */
export async function readFile(bytes) {
  const { space, depth, icc, orientation } = await sharp(bytes).metadata();
  const { data, info } = await sharp(bytes, { ignoreIcc: true, autoOrient: true })
    .pipelineColourspace(space)
    .toColourspace(space)
    .raw({ depth })
    .toUint8Array();
  const values = depth === "ushort" ? new Uint16Array(data.slice().buffer) : data;
  const { width, height, channels } = info;
  return { data: values, width, height, channels, icc, orientation };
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
