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

/** Linear red, green and blue. */
const lightOf = ({ data, width, height, channels = data.length / (width * height) }) =>
  Float32Array.from({ length: 3 * width * height }, (_, i) =>
    toLinear(data[Math.floor(i / 3) * channels + (channels < 3 ? 0 : i % 3)] / 255),
  );

/** What the sensor records at each pixel. It undoes the colour matrix and the white balance. */
const expose = (light, width) =>
  Float32Array.from({ length: light.length / 3 }, (_, i) => {
    const filter = filterAt(i % width, Math.floor(i / width));
    return (
      saturate(light.subarray(3 * i, 3 * i + 3), 1 / SATURATION)[filter] / WHITE_BALANCE[filter]
    );
  });

/** Bilinear demosaicing, white balance and the colour matrix. They are linear, so noise goes alone. */
function develop(raw, width, height) {
  const data = new Float32Array(3 * raw.length);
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
    data.set(saturate(colour, SATURATION), 3 * i);
  }
  return data;
}

/**
 * Photographs an sRGB image of 0 to 255. Both results are RGB bytes, and `clean` has no noise and
 * no JPEG. With `quality`, from 1 to 100, `noisy` is read back from `jpeg`, a 4:2:0 file.
 */
export async function throughCamera(image, { noise = 1, quality, seed = 1 } = {}) {
  const { width, height } = image;
  const { normal } = generator(seed);
  const light = lightOf(image);
  const deviation = (value) => noise * Math.sqrt(SHOT_NOISE ** 2 * value + READ_NOISE ** 2);
  const errors = develop(
    expose(light, width).map((value) => deviation(value) * normal()),
    width,
    height,
  );
  const [clean, noisy] = [0, 1].map((share) => ({
    data: Uint8ClampedArray.from(light, (value, i) => 255 * toGamma(value + share * errors[i])),
    width,
    height,
    channels: 3,
  }));
  if (quality === undefined) return { noisy, clean };
  const jpeg = await sharp(noisy.data, { raw: { width, height, channels: 3 } })
    .jpeg({ quality, chromaSubsampling: "4:2:0" })
    .toBuffer();
  noisy.data.set(await sharp(jpeg).raw().toBuffer());
  return { noisy, clean, jpeg };
}
