// The tensors of ONNX Runtime, ndarray, TensorFlow.js and their like, known by their form.
import { describe, LinearFactorsError } from "../errors.js";
import { isCount, isDataVector, typedArrayName, type VectorLike } from "./arrays.js";
import { strided, type Layout } from "./layouts.js";

/** Rows × columns. With one dimension it is one row, and dimensions past two must have size 1. */
export type TensorLike =
  | {
      /** Row-major, as in ONNX Runtime. */
      readonly data: unknown;
      /** The size of each dimension. */
      readonly dims: readonly number[];
    }
  | {
      /** An array or a typed array, as in ndarray. */
      readonly data: unknown;
      /** The size of each dimension. */
      readonly shape: readonly number[];
      /** The step in `data` along each dimension. Default: row-major. */
      readonly stride?: readonly number[] | undefined;
      /** Where in `data` the first entry is. Default: 0. */
      readonly offset?: number | undefined;
    }
  | {
      /** The values, row-major, as in TensorFlow.js. */
      dataSync(): unknown;
      /** The size of each dimension. */
      readonly shape: readonly number[];
    };

type Tensor = Record<string, unknown>;

const refusal = (message: string, cause?: unknown): LinearFactorsError =>
  new LinearFactorsError("shape", message, cause ? { cause } : undefined);

/** @internal */
export function isTensor(like: Tensor): boolean {
  return ("data" in like || "dataSync" in like) && Array.isArray(like.dims ?? like.shape);
}

/** IEEE 754's binary16. */
function fromHalf(bits: number): number {
  const [exponent, fraction] = [(bits >> 10) & 31, bits & 1023];
  const sign = bits >> 15 ? -1 : 1;
  if (exponent === 31) return fraction ? NaN : sign * Infinity;
  return sign * (exponent ? (1024 + fraction) * 2 ** (exponent - 25) : fraction * 2 ** -24);
}

function valuesOf(tensor: Tensor): VectorLike {
  let data: unknown;
  try {
    data = typeof tensor.dataSync === "function" ? tensor.dataSync() : tensor.data;
  } catch (cause) {
    throw refusal(`The tensor's values cannot be read. ${cause}`, cause);
  }
  if (!isDataVector(data)) throw refusal(`The tensor's data is ${describe(data)}, not an array.`);
  // ONNX Runtime keeps their bits where the engine has no Float16Array.
  const isHalves = tensor.type === "float16" && typedArrayName(data) === "Uint16Array";
  return isHalves ? Float64Array.from(data as Uint16Array, fromHalf) : data;
}

/** The two dimensions that are rows and columns. */
function axesOf(sizes: number[]): number[] {
  const axes = sizes.map((_, axis) => axis);
  for (let axis = sizes.length - 1; axis >= 0 && axes.length > 2; axis--) {
    if (sizes[axis] === 1) axes.splice(axis, 1);
  }
  if (sizes.every(isCount) && (axes.length === 1 || axes.length === 2)) return axes;
  throw refusal(`The tensor's shape is [${sizes}]. Reshape it to [rows, columns].`);
}

/** @internal */
export function tensorLayout(tensor: Tensor): Layout {
  const sizes = (tensor.dims ?? tensor.shape) as number[];
  const axes = axesOf(sizes);
  const inTwo = (values: number[], first: number): number[] =>
    [first, ...axes.map((axis) => values[axis])].slice(-2);
  const [rows, cols] = inTwo(sizes, 1);
  const data = valuesOf(tensor);

  // stdlib's arrays have `strides` too, but those of TensorFlow.js leave out the last.
  const steps = "dataSync" in tensor ? undefined : (tensor.stride ?? tensor.strides);
  const offset = (tensor.offset ?? 0) as number;
  const isColumnMajor = tensor.fortranOrder === true; // As .npy readers mark it.
  const [down, across] = steps
    ? inTwo(steps as number[], cols)
    : isColumnMajor
      ? [1, rows]
      : [cols, 1];

  const [height, width] = [(rows - 1) * down, (cols - 1) * across];
  const corners = rows * cols === 0 ? [] : [0, height, width, height + width];
  const isView = steps !== undefined || tensor.offset !== undefined;
  const fits = isView
    ? [down, across].every(Number.isInteger) &&
      corners.every((corner) => isCount(offset + corner) && offset + corner < data.length)
    : data.length === rows * cols;
  if (fits) return strided(data, [rows, cols], [down, across], offset);
  const view = isView ? ` with the stride [${down},${across}] and the offset ${offset}` : "";
  throw refusal(`The tensor has ${data.length} values, which do not fit [${sizes}]${view}.`);
}
