// A camera in miniature. Its noise is coloured, grows with brightness, and is coarse in the hues.
import sharp from "sharp";
import { generator } from "./random.js";

/** Daylight's gains for red, green and blue. */
const WHITE_BALANCE = [2, 1, 1.6];
/** The colour matrix is grey + SATURATION · (colour − grey), where grey is the channels' mean. */
const SATURATION = 1.5;
/** The deviations at `noise: 1`, as shares of the sensor's range. Shot noise is that at its top. */
const [SHOT_NOISE, READ_NOISE] = [0.02, 0.002];

const toLinear = (v) => (v <= 0.04045 ? v / 12.92 : ((v + 0.055) / 1.055) ** 2.4);
const toGamma = (v) => (v <= 0.0031308 ? 12.92 * v : 1.055 * v ** (1 / 2.4) - 0.055);

/** The channel that an RGGB Bayer mosaic records at a pixel. */
const filterAt = (x, y) => (x % 2) + (y % 2);

function saturate(colour, factor) {
  const grey = (colour[0] + colour[1] + colour[2]) / 3;
  return colour.map((value) => grey + factor * (value - grey));
}

/** One linear value for each pixel. It undoes the colour matrix and the white balance. */
function expose({ data, width, height, channels = data.length / (width * height) }) {
  return Float32Array.from({ length: width * height }, (_, i) => {
    const colour = [0, 1, 2].map((c) =>
      toLinear(data[i * channels + (channels < 3 ? 0 : c)] / 255),
    );
    const filter = filterAt(i % width, Math.floor(i / width));
    return saturate(colour, 1 / SATURATION)[filter] / WHITE_BALANCE[filter];
  });
}

/** Bilinear demosaicing, white balance, the colour matrix, and gamma. */
function develop(raw, width, height) {
  const data = new Uint8ClampedArray(3 * raw.length);
  for (let i = 0; i < raw.length; i++) {
    const [x, y] = [i % width, Math.floor(i / width)];
    const [sums, counts] = [new Float64Array(3), new Uint8Array(3)];
    for (let v = Math.max(0, y - 1); v < Math.min(height, y + 2); v++) {
      for (let u = Math.max(0, x - 1); u < Math.min(width, x + 2); u++) {
        sums[filterAt(u, v)] += raw[v * width + u];
        counts[filterAt(u, v)]++;
      }
    }
    const colour = WHITE_BALANCE.map(
      (gain, c) => gain * (c === filterAt(x, y) ? raw[i] : sums[c] / counts[c]),
    );
    saturate(colour, SATURATION).forEach((value, c) => (data[3 * i + c] = 255 * toGamma(value)));
  }
  return { data, width, height, channels: 3 };
}

/**
 * Photographs an sRGB image of 0 to 255. Both results are RGB bytes, and `clean` has no noise and
 * no JPEG. With `quality`, from 1 to 100, `noisy` is read back from `jpeg`, a 4:2:0 file.
 */
export async function throughCamera(image, { noise = 1, quality, seed = 1 } = {}) {
  const { width, height } = image;
  const { normal } = generator(seed);
  const light = expose(image);
  const deviation = (value) => noise * Math.sqrt(SHOT_NOISE ** 2 * value + READ_NOISE ** 2);
  const raw = light.map((value) => value + deviation(Math.max(0, value)) * normal());
  const [clean, noisy] = [develop(light, width, height), develop(raw, width, height)];
  if (quality === undefined) return { noisy, clean };
  const jpeg = await sharp(noisy.data, { raw: { width, height, channels: 3 } })
    .jpeg({ quality, chromaSubsampling: "4:2:0" })
    .toBuffer();
  noisy.data.set(await sharp(jpeg).raw().toBuffer());
  return { noisy, clean, jpeg };
}
