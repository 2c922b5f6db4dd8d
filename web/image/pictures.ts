// Images on their way to C++ and back.
import { isCount, isObject, isVector, typedArrayName } from "../data/arrays.js";
import { shapeError } from "../data/table.js";
import { describe, LinearFactorsError, typeName } from "../errors.js";

/** An `ImageData`, or interleaved values on any scale, such as 0 to 255, 0 to 1 or 16 bits. */
export interface ImageLike {
  /** Row after row, with `channels` values for each pixel. */
  readonly data: ArrayLike<number>;
  /** In pixels. */
  readonly width: number;
  /** In pixels. */
  readonly height: number;
  /** 1 for grey, 2 for grey and alpha, 3 for RGB, 4 for RGBA. Default: what the length implies. */
  readonly channels?: number;
}

/** @internal */
export interface Picture extends Required<ImageLike> {
  bytesPerValue: number;
}

/** How C++ holds each kind of array. The others go as doubles. */
const BYTES_PER_VALUE: Record<string, number> = {
  Uint8Array: 1,
  Uint8ClampedArray: 1,
  Uint16Array: 2,
  Int8Array: 4,
  Int16Array: 4,
  Float16Array: 4,
  Float32Array: 4,
};

const MOST_PIXELS = 2 ** 26;
const MOST_BYTES = 2 ** 30;

function requireSize(width: number, height: number, bytesPerPixel: number): void {
  if (width * height <= MOST_PIXELS && width * height * bytesPerPixel <= MOST_BYTES) return;
  throw new LinearFactorsError(
    "too-large",
    `The image is ${width} × ${height} pixels, past the limit of 67 megapixels and 1 GiB. ` +
      "Work on parts of it.",
  );
}

/** @internal */
export function toPicture(image: unknown): Picture {
  if (
    !isObject(image) ||
    !isVector(image.data) ||
    !isCount(image.width) ||
    !isCount(image.height)
  ) {
    throw shapeError(
      `Expected an ImageData or { data, width, height, channels }, and got ${describe(image)}.`,
    );
  }
  const { data, width, height } = image;
  const storage = typedArrayName(data);
  const bytesPerValue = BYTES_PER_VALUE[storage ?? ""] ?? 8;
  const channels = image.channels ?? (data.length / (width * height) || 1);
  requireSize(width, height, Number(channels) * bytesPerValue);
  if (
    !isCount(channels) ||
    channels < 1 ||
    channels > 4 ||
    data.length !== width * height * channels
  ) {
    const expected = image.channels === undefined ? "1 to 4" : `${describe(channels)} (of 1 to 4)`;
    throw shapeError(
      `data has ${data.length} values, which is not ${width} × ${height} pixels of ${expected} channels.`,
    );
  }
  const odd = storage ? -1 : (data as unknown[]).findIndex((value) => typeof value !== "number");
  if (odd >= 0) {
    throw new LinearFactorsError(
      "non-finite",
      `data[${odd}] is ${describe(data[odd])}, not a number.`,
    );
  }
  return { data: data as ArrayLike<number>, width, height, channels, bytesPerValue };
}

/** @internal A function that gives a result the form that `image` has now. */
export function formOf<Image extends ImageLike>(image: Image): (result: Picture) => Image {
  const isImageData = typeName(image) === "ImageData";
  const { colorSpace, pixelFormat } = image as { colorSpace?: string; pixelFormat?: string };
  const hasChannels = image.channels !== undefined;
  const storage = typedArrayName(image.data);

  const convert = (values: Uint8Array | Float64Array): ArrayLike<number> => {
    if (storage === typedArrayName(values)) return values;
    if (!storage) return Array.from(values);
    if (storage === "Uint8ClampedArray") return new Uint8ClampedArray(values.buffer);
    const Storage = (globalThis as unknown as Record<string, Float64ArrayConstructor>)[storage];
    if (storage.startsWith("Float")) return new Storage(values);
    const count = 2 ** (8 * Storage.BYTES_PER_ELEMENT);
    const least = storage.startsWith("U") ? 0 : -count / 2;
    return new Storage(
      values.map((value) => Math.min(Math.max(Math.round(value), least), least + count - 1)),
    );
  };
  return ({ data: values, width, height, channels }) => {
    const data = convert(values as Uint8Array);
    const result = isImageData
      ? new ImageData(data as ImageDataArray, width, height, {
          colorSpace,
          pixelFormat,
        } as ImageDataSettings)
      : { data, width, height, ...(hasChannels && { channels }) };
    return result as unknown as Image;
  };
}
