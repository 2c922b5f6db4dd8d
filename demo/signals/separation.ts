// The page's calls to the library: split the ticked channels, and take components out of them.
import {
  type Artifact,
  cleanEegAsync,
  filterSignalsAsync,
  findArtifactsAsync,
  ICA,
  init,
  Matrix,
  PCA,
  type PowerSpectrum,
  powerSpectrumAsync,
  type Removal,
  removeArtifactsAsync,
  SFA,
} from "linear-factors";
import type { Job } from "../kit/status.ts";
import { type Channel, LEAST_EEG_RATE, voltsPer } from "./channels.ts";
import { lengthOf, type Recording } from "./recording.ts";

const MOST_CHANNELS = 256;

export interface Settings {
  method: "ICA" | "PCA" | "SFA";
  isEeg: boolean;
  sampleRate?: number;
  /** Of the high-pass on the copy that is fitted and drawn, in hertz. */
  cutoff?: number;
  /** Of ICA. Left out, as many as the channels allow. */
  nComponents?: number;
}

/** Signals as they are drawn. */
export interface View {
  /** Samples × signals. */
  data: Matrix;
  variances: Float64Array;
  spectrum: PowerSpectrum;
}

export interface Separation {
  recording: Recording;
  channels: Channel[];
  settings: Settings;
  /** What each channel was multiplied by, to bring voltages to one unit. */
  scales: number[];
  /** Samples × channels, unfiltered. */
  raw: Matrix;
  model: ICA | PCA | SFA;
  /** The same components as a plain mixture, whichever method found them. */
  mixture: ICA;
  artifacts: Artifact[];
  /** The channels after the high-pass. */
  before: View;
  sources: View;
}

type Sampled = Pick<Separation, "recording" | "settings">;

function samplingOf({ recording, settings }: Sampled, signal?: AbortSignal) {
  const starts = [0, ...recording.pauses];
  const sequenceLengths = starts.map((start, i) => (starts[i + 1] ?? lengthOf(recording)) - start);
  return { sampleRate: settings.sampleRate ?? 1, sequenceLengths, signal };
}

function columnVariances({ data, rows, cols }: Matrix): Float64Array {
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

export async function viewOf(data: Matrix, of: Sampled, signal?: AbortSignal): Promise<View> {
  const sampling = samplingOf(of, signal);
  const resolution = Math.min(0.5, sampling.sampleRate / 256);
  const spectrum = await powerSpectrumAsync(data, { ...sampling, resolution });
  return { data, variances: columnVariances(data), spectrum };
}

export async function highPassed(data: Matrix, of: Sampled, signal?: AbortSignal): Promise<Matrix> {
  const highPass = of.settings.cutoff;
  return highPass ? filterSignalsAsync(data, { ...samplingOf(of, signal), highPass }) : data;
}

async function fit(
  raw: Matrix,
  filtered: Matrix,
  of: Sampled & { hasOneUnit: boolean },
  job: Job,
): Promise<Pick<Separation, "model" | "artifacts">> {
  const { method, isEeg, cutoff: highPass, nComponents } = of.settings;
  const sampling = samplingOf(of, job.signal);
  const { sampleRate, sequenceLengths } = sampling;
  if (method === "PCA")
    return {
      model: await PCA.fitAsync(filtered, { scale: !of.hasOneUnit, ...job }),
      artifacts: [],
    };
  if (method === "SFA")
    return { model: await SFA.fitAsync(filtered, { sequenceLengths, ...job }), artifacts: [] };
  if (isEeg && highPass) {
    return cleanEegAsync(raw, { ...sampling, highPass, nComponents, kinds: [], ...job });
  }
  const model = await ICA.fitAsync(filtered, { nComponents, ...job });
  const found = sampleRate >= LEAST_EEG_RATE ? await findArtifactsAsync(model, raw, sampling) : [];
  return {
    model,
    artifacts: found.filter(({ kind }) => isEeg || kind === "heart" || kind === "line"),
  };
}

function mixtureOf(model: Separation["model"]): ICA {
  if (model instanceof ICA) return model;
  const scale = (j: number) => (model instanceof PCA ? model.scale[j] : 1);
  const loadings = model.loadings.toArray().map((row, j) => row.map((weight) => weight * scale(j)));
  return ICA.fromParameters({ loadings, mean: model.mean });
}

function check(channels: Channel[], { sampleRate = 1, cutoff = 0 }: Settings): void {
  if (channels.length < 2 || channels.length > MOST_CHANNELS) {
    throw new Error(`Tick from 2 to ${MOST_CHANNELS} channels, not ${channels.length}.`);
  }
  const { length } = channels[0].values;
  if (length <= channels.length) {
    throw new Error(
      `There are ${channels.length} channels but only ${length} samples. Each channel must be a column, and each sample a row.`,
    );
  }
  if (!(sampleRate > 0)) throw new Error("The sample rate must be above 0.");
  if (cutoff >= sampleRate / 2) {
    throw new Error(`The high-pass must be below ${sampleRate / 2} Hz, half the sample rate.`);
  }
}

export async function separate(
  recording: Recording,
  channels: Channel[],
  settings: Settings,
  job: Job,
): Promise<Separation> {
  check(channels, settings);
  const volts = channels.map(({ unit }) => voltsPer(unit) ?? NaN);
  const scales = volts.map((size) => size / volts[0] || 1);
  const raw = Matrix.fromColumns(
    channels.map(({ values }, j) =>
      scales[j] === 1 ? values : values.map((value) => value * scales[j]),
    ),
    { featureNames: channels.map(({ name }) => name) },
  );
  const hasOneUnit =
    volts.every(Boolean) || channels.every(({ unit }) => unit === channels[0].unit);
  const { signal } = job;
  const sampled = { recording, settings };
  const filtered = await highPassed(raw, sampled, signal);
  const { model, artifacts } = await fit(raw, filtered, { ...sampled, hasOneUnit }, job);
  await init();
  const mixture = mixtureOf(model);
  const before = await viewOf(filtered, sampled, signal);
  const sources = await viewOf(await mixture.transformAsync(filtered, { signal }), sampled, signal);
  return { ...sampled, channels, scales, raw, model, mixture, artifacts, before, sources };
}

/** The unfiltered channels, less those parts of their components. */
export function remove(
  separation: Separation,
  removals: Removal[],
  signal?: AbortSignal,
): Promise<Matrix> {
  const { mixture, raw } = separation;
  return removeArtifactsAsync(mixture, raw, removals, samplingOf(separation, signal));
}

/** How far each channel moves when component `k` moves by a standard deviation. */
export function weightsOf({ mixture, sources }: Separation, k: number): number[] {
  const spread = Math.sqrt(sources.variances[k]);
  return Array.from(mixture.loadings.column(k), (weight) => weight * spread);
}
