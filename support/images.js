// Damaging images, and measuring images and atoms.
import { generator } from "./random.js";

export function psnr(a, b) {
  let error = 0;
  for (let i = 0; i < a.data.length; i++) error += (a.data[i] - b.data[i]) ** 2;
  return 10 * Math.log10((255 ** 2 * a.data.length) / error);
}

export function withNoise(image, sigma, { seed = 1, Storage = Float32Array } = {}) {
  const { normal } = generator(seed);
  return { ...image, data: Storage.from(image.data, (value) => value + sigma * normal()) };
}

export function crop(image, left, top, width, height) {
  const { channels } = image;
  const data = new image.data.constructor(width * height * channels);
  for (let y = 0; y < height; y++) {
    const from = ((top + y) * image.width + left) * channels;
    data.set(image.data.subarray(from, from + width * channels), y * width * channels);
  }
  return { data, width, height, channels };
}

/** Images of one size, laid out in rows of `across`. */
export function tiled(images, across) {
  const { width, height, channels } = images[0];
  const row = width * channels;
  const data = new images[0].data.constructor(images.length * height * row);
  images.forEach((image, i) => {
    for (let y = 0; y < height; y++) {
      const at = ((Math.floor(i / across) * height + y) * across + (i % across)) * row;
      data.set(image.data.subarray(y * row, (y + 1) * row), at);
    }
  });
  return { data, width: across * width, height: (images.length / across) * height, channels };
}

/** An image whose values are value(x, y, channel). */
export const drawn = (width, height, channels, value, Storage = Float32Array) => ({
  data: Storage.from({ length: width * height * channels }, (_, i) =>
    value(Math.floor(i / channels) % width, Math.floor(i / channels / width), i % channels),
  ),
  width,
  height,
  channels,
});

export const channelOf = ({ data, channels }, c) =>
  Array.from(data).filter((_, i) => i % channels === c);

export function randomMask({ width, height }, share, seed = 2) {
  const { uniform } = generator(seed);
  return Uint8Array.from({ length: width * height }, () => uniform() < share);
}

/** Diagonal lines, three pixels wide. */
export const scratchMask = ({ width, height }) =>
  Uint8Array.from({ length: width * height }, (_, i) => {
    const [x, y] = [i % width, Math.floor(i / width)];
    return (x + Math.floor(y / 2)) % 41 < 3 || (y + 1000 - Math.floor(x / 3)) % 53 < 3;
  });

export const erased = (image, mask, value = 255) => ({
  ...image,
  data: image.data.map((entry, i) => (mask[Math.floor(i / image.channels)] ? value : entry)),
});

/**
 * Medians over a model's grey atoms. `orientation` is the coherence of the gradients, from 0 to 1.
 * `extent` is the area of the ellipse that holds the energy, where an even spread gives 1.
 */
export function atomShape({ loadings }) {
  const side = Math.sqrt(loadings.rows);
  const shapes = Array.from({ length: loadings.cols }, (_, j) => {
    const atom = loadings.column(j);
    let [xx, yy, xy] = [0, 0, 0];
    for (let y = 0; y + 1 < side; y++) {
      for (let x = 0; x + 1 < side; x++) {
        const at = y * side + x;
        const [rising, falling] = [atom[at + side + 1] - atom[at], atom[at + side] - atom[at + 1]];
        [xx, yy, xy] = [xx + rising ** 2, yy + falling ** 2, xy + rising * falling];
      }
    }
    const moment = (f) =>
      atom.reduce((sum, value, at) => sum + value ** 2 * f(at % side, Math.floor(at / side)), 0);
    const [cx, cy] = [moment((x) => x), moment((x, y) => y)];
    const [vx, vy] = [moment((x) => (x - cx) ** 2), moment((x, y) => (y - cy) ** 2)];
    const area = Math.sqrt(vx * vy - moment((x, y) => (x - cx) * (y - cy)) ** 2);
    return {
      orientation: Math.hypot(xx - yy, 2 * xy) / (xx + yy),
      extent: area / ((side ** 2 - 1) / 12),
    };
  });
  const median = (key) =>
    shapes.map((shape) => shape[key]).sort((a, b) => a - b)[shapes.length >> 1];
  return { orientation: median("orientation"), extent: median("extent") };
}

export const rescaled = (image, factor, Storage = Float64Array) => ({
  ...image,
  data: Storage.from(image.data, (value) => value * factor),
});
