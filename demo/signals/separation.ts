import { HighPass, ICA, init, Matrix, PCA, SFA } from "linear-factors";
import { inSlices } from "../kit/slices.ts";
import type { Job } from "../kit/status.ts";
import type { Channel } from "./recording.ts";

const MOST_CHANNELS = 256;
const VALUES_PER_BLOCK = 2 ** 19;

export interface Settings {
  method: "ICA" | "PCA" | "SFA";
  sampleRate?: number;
  /** Of the high-pass, in hertz. Left out, nothing is filtered. */
  cutoff?: number;
  /** Of ICA. Left out, as many as the channels allow. */
  nComponents?: number;
}

export interface Separation {
  channels: Channel[];
  settings: Settings;
  model: ICA | PCA | SFA;
  /** Samples × channels, after the high-pass. */
  data: Matrix;
  /** Of each channel of `data`. */
  variances: Float64Array;
  /** Samples × components. */
  sources: Matrix;
  sourceVariances: Float64Array;
}

/** For the calls that have no async twin: runs one block of rows at a time, and lets the page breathe. */
async function inBlocks(
  input: Matrix,
  cols: number,
  convert: (block: Matrix) => Matrix,
  signal?: AbortSignal,
): Promise<Matrix> {
  const data = new Float64Array(input.rows * cols);
  await inSlices(input.rows, Math.ceil(VALUES_PER_BLOCK / cols), (first, end) => {
    signal?.throwIfAborted();
    const block = input.data.slice(first * input.cols, end * input.cols);
    const converted = convert(new Matrix({ data: block, rows: end - first, cols: input.cols }));
    data.set(converted.data, first * cols);
  });
  return new Matrix({ data, rows: input.rows, cols });
}

export function columnVariances({ data, rows, cols }: Matrix): Float64Array {
  // Sums of differences from the first row, so that a large offset costs no digits.
  const [sums, squares] = [new Float64Array(cols), new Float64Array(cols)];
  for (let start = 0; start < data.length; start += cols) {
    for (let j = 0; j < cols; j++) {
      const value = data[start + j] - data[j];
      sums[j] += value;
      squares[j] += value * value;
    }
  }
  return squares.map((square, j) => Math.max(0, square / rows - (sums[j] / rows) ** 2));
}

function reverseRows({ data, rows, cols }: Matrix): void {
  for (let top = 0, bottom = (rows - 1) * cols; top < bottom; top += cols, bottom -= cols) {
    for (let j = 0; j < cols; j++) {
      const value = data[top + j];
      data[top + j] = data[bottom + j];
      data[bottom + j] = value;
    }
  }
}

/** Forwards and then backwards, so that the delays cancel and no peak moves in time. */
async function filter(raw: Matrix, { sampleRate, cutoff }: Settings, job: Job): Promise<Matrix> {
  if (!sampleRate || !cutoff) return raw;
  await init();
  let filtered = raw;
  for (let pass = 0; pass < 2; pass++) {
    const highPass = new HighPass({ channels: raw.cols, sampleRate, cutoff });
    filtered = await inBlocks(filtered, raw.cols, (block) => highPass.process(block), job.signal);
    reverseRows(filtered);
  }
  return new Matrix({ ...filtered, featureNames: raw.featureNames });
}

function fit(data: Matrix, channels: Channel[], settings: Settings, job: Job) {
  if (settings.method === "ICA")
    return ICA.fitAsync(data, { nComponents: settings.nComponents, ...job });
  if (settings.method === "SFA") return SFA.fitAsync(data, job);
  const scale = channels.some(({ unit }) => unit !== channels[0].unit);
  return PCA.fitAsync(data, { scale, ...job });
}

export async function separate(
  channels: Channel[],
  settings: Settings,
  job: Job,
): Promise<Separation> {
  if (channels.length < 2 || channels.length > MOST_CHANNELS) {
    throw new Error(`Tick from 2 to ${MOST_CHANNELS} channels, not ${channels.length}.`);
  }
  const raw = Matrix.fromColumns(
    channels.map(({ values }) => values),
    { featureNames: channels.map(({ name }) => name) },
  );
  if (raw.rows <= raw.cols) {
    throw new Error(
      `There are ${raw.cols} channels but only ${raw.rows} samples. Each channel must be a column, and each sample a row.`,
    );
  }
  const data = await filter(raw, settings, job);
  const model = await fit(data, channels, settings, job);
  const variances = columnVariances(data);
  const sources = await model.transformAsync(data, { signal: job.signal });
  return {
    channels,
    settings,
    model,
    data,
    variances,
    sources,
    sourceVariances: columnVariances(sources),
  };
}

/** The data less the components at `indices`. */
export async function remove(
  { model, data, sources }: Separation,
  indices: number[],
): Promise<Matrix> {
  if (indices.length === 0) return data;
  if (model instanceof ICA) return model.removeAsync(data, indices);
  // PCA and SFA keep every component, so the others add up to exactly what is left.
  return inBlocks(sources, data.cols, (block) => {
    for (let start = 0; start < block.data.length; start += block.cols) {
      for (const k of indices) block.data[start + k] = 0;
    }
    return model.inverseTransform(block);
  });
}

/** How far each channel moves, in its own units, when component `k` moves by a standard deviation. */
export function weightsOf({ model, sourceVariances }: Separation, k: number): number[] {
  const spread = Math.sqrt(sourceVariances[k]);
  const scale = (j: number) => (model instanceof PCA ? model.scale[j] : 1);
  return Array.from(model.loadings.column(k), (weight, j) => weight * scale(j) * spread);
}
