import { decode } from "fast-png";
import { seeded } from "./random.js";
import { readBytes } from "./read.js";

const png = decode(await readBytes(new URL("../../demo/samples/camera.png", import.meta.url)));
const [width, height, left, top] = [192, 192, 160, 60];
const pixel = (_, i) => png.data[(top + Math.floor(i / width)) * png.width + left + (i % width)];

/** The man at his camera: grey values from 0 to 255. */
export const photograph = {
  data: Float32Array.from({ length: width * height }, pixel),
  width,
  height,
};

const { normal } = seeded(1);

/** The same, with simulated white noise of standard deviation 20. */
export const noisyPhotograph = {
  ...photograph,
  data: photograph.data.map((value) => value + 20 * normal()),
};

/** How far an image is from the clean photograph: the root of the mean square, in grey levels. */
export function errorOf({ data }) {
  const sum = photograph.data.reduce((total, value, i) => total + (value - data[i]) ** 2, 0);
  return Math.sqrt(sum / data.length);
}
