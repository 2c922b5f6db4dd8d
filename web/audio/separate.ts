import { isObject, isVector } from "../data/arrays.js";
import { shapeError, Table } from "../data/table.js";
import { run, runAsync, type Job } from "../engine/job.js";
import { describe, LinearFactorsError } from "../errors.js";
import { FIT_RULES, type FitOptions, type Report } from "../options/common.js";
import * as rules from "../options/rules.js";
import { requireTwoChannels, SAMPLE_RATE, type Mixing, type MixingOptions } from "./settings.js";

/** The part of an `AudioBuffer` that is read. */
export interface AudioBufferLike {
  /** The number of channels. */
  readonly numberOfChannels: number;
  /** In hertz. */
  readonly sampleRate: number;
  /** One channel's samples. */
  getChannelData(channel: number): Float32Array;
}

/** One array for each microphone, all of one length, or an `AudioBuffer`. */
export type Channels = readonly ArrayLike<number>[] | AudioBufferLike;

/** Options of {@link separate}. */
export interface SeparateOptions extends FitOptions<undefined>, MixingOptions {
  /** In hertz. It may be left out for an `AudioBuffer`. */
  sampleRate?: number | undefined;
}

/** The result of {@link separate}. */
export interface Separation {
  /** Loudest first, each as the first microphone heard it, aligned with the input and of its length. */
  readonly sources: Float32Array<ArrayBuffer>[];
  /** The kind of mixing that was undone. */
  readonly mixing: Mixing;
  /** How the solver ended. */
  readonly report: Report;
}

const RULES: rules.Rules<SeparateOptions> = {
  sampleRate: SAMPLE_RATE,
  mixing: rules.name,
  ...FIT_RULES,
};
const MOST_CHANNELS = 32;
const MOST_SAMPLES = 2 ** 27;
const LEAST_SECONDS = 0.25;

function signalsOf(channels: Channels): ArrayLike<number>[] {
  if (isObject(channels) && typeof channels.getChannelData === "function") {
    const buffer = channels as AudioBufferLike;
    return Array.from({ length: buffer.numberOfChannels }, (_, c) => buffer.getChannelData(c));
  }
  if (isVector(channels) && typeof channels[0] === "number") requireTwoChannels(1);
  if (Array.isArray(channels) && Array.from(channels).every(isVector)) return channels;
  throw shapeError(
    `Expected an array of Float32Array or an AudioBuffer, and got ${describe(channels)}.`,
  );
}

function separateJob(
  channels: Channels,
  options?: SeparateOptions,
): Job<Separation, Separation, undefined> {
  const checked = rules.checkOptions(options, RULES, "separate");
  const signals = signalsOf(channels);
  const ownRate = (channels as AudioBufferLike).sampleRate;
  const sampleRate = checked.sampleRate ?? ownRate;
  rules.requireValue(sampleRate, SAMPLE_RATE, "sampleRate");
  if (ownRate !== undefined && ownRate !== sampleRate) {
    throw new LinearFactorsError(
      "option",
      `sampleRate is ${sampleRate}, but the buffer's is ${ownRate}.`,
    );
  }
  requireTwoChannels(signals.length);
  const { length } = signals[0];
  if (signals.length > MOST_CHANNELS || signals.length * length > MOST_SAMPLES) {
    throw new LinearFactorsError(
      "too-large",
      `${signals.length} channels of ${length} samples are past the limit of ${MOST_CHANNELS} ` +
        "channels and 134 million samples in all. Cut the recording, or use LiveSeparator.",
    );
  }
  const odd = signals.findIndex((signal) => signal.length !== length);
  if (odd >= 0)
    throw shapeError(
      `Channel ${odd} has ${signals[odd].length} samples, but channel 0 has ${length}.`,
    );
  if (length < LEAST_SECONDS * sampleRate) {
    throw shapeError(
      `The channels have ${length} samples, and separation needs at least ${Math.ceil(LEAST_SECONDS * sampleRate)} (${LEAST_SECONDS} s).`,
    );
  }
  return {
    operation: "separate",
    threadsFromMegabytes: 1,
    data: Table.of(signals),
    options: checked,
    inputs: { sampleRate },
  };
}

/** Separates a recording blindly into as many sources as it has channels: up to 4 in a room. */
export function separate(channels: Channels, options?: SeparateOptions): Separation {
  return run(separateJob(channels, options));
}

/** {@link separate} in a worker. */
export function separateAsync(channels: Channels, options?: SeparateOptions): Promise<Separation> {
  return runAsync(() => separateJob(channels, options));
}
