// A recording as the caller has it, and as C++ reads it.
import { isObject, isSingle, isVector, toNumber } from "../data/arrays.js";
import { shapeError } from "../data/table.js";
import { describe, LinearFactorsError } from "../errors.js";
import * as rules from "../options/rules.js";
import { SAMPLE_RATE } from "./settings.js";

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

const MOST_CHANNELS = 32;
const MOST_SAMPLES = 2 ** 30;
const LEAST_SECONDS = 0.25;

/** @internal A flat array of numbers is one channel. */
export function signalsOf(channels: Channels): ArrayLike<number>[] {
  if (isObject(channels) && typeof channels.getChannelData === "function") {
    const buffer = channels as AudioBufferLike;
    return Array.from({ length: buffer.numberOfChannels }, (_, c) => buffer.getChannelData(c));
  }
  if (isVector(channels) && typeof channels[0] === "number") return [channels as ArrayLike<number>];
  if (Array.isArray(channels) && Array.from(channels).every(isVector)) return channels;
  throw shapeError(
    `Expected an array of Float32Array or an AudioBuffer, and got ${describe(channels)}.`,
  );
}

/** @internal The rate that was given, or else the buffer's own. */
export function sampleRateOf(channels: Channels, given: number | undefined): number {
  const own = (channels as AudioBufferLike).sampleRate;
  const sampleRate = given ?? own;
  rules.requireValue(sampleRate, SAMPLE_RATE, "sampleRate");
  if (own === undefined || own === sampleRate) return sampleRate;
  throw new LinearFactorsError(
    "option",
    `sampleRate is ${sampleRate}, but the buffer's is ${own}.`,
  );
}

/** @internal Checks the signals' lengths. Those that are floats already are not copied. */
export function asFloats(signals: ArrayLike<number>[], sampleRate: number): Float32Array[] {
  const length = signals[0]?.length ?? 0;
  if (signals.length > MOST_CHANNELS || signals.length * length > MOST_SAMPLES) {
    throw new LinearFactorsError(
      "too-large",
      `${signals.length} channels of ${length} samples are past the limit of ${MOST_CHANNELS} ` +
        "channels and a billion samples in all. Cut the recording, or use LiveSeparator.",
    );
  }
  const odd = signals.findIndex((signal) => signal.length !== length);
  if (odd >= 0)
    throw shapeError(
      `Channel ${odd} has ${signals[odd].length} samples, but channel 0 has ${length}.`,
    );
  const least = Math.ceil(LEAST_SECONDS * sampleRate);
  if (length < least) {
    throw shapeError(
      `The channels have ${length} samples, and need at least ${least} (${LEAST_SECONDS} s).`,
    );
  }
  return signals.map((signal) => {
    if (isSingle(signal)) return signal;
    const floats = new Float32Array(length);
    for (let i = 0; i < length; i++) floats[i] = toNumber(signal[i]) ?? NaN;
    return floats;
  });
}
