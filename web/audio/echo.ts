import { isSingle, isVector } from "../data/arrays.js";
import { shapeError } from "../data/table.js";
import { run, runAsync, type Job } from "../engine/job.js";
import { describe, LinearFactorsError } from "../errors.js";
import { WARNING_RULES, type FitOptions, type Report } from "../options/common.js";
import * as rules from "../options/rules.js";
import { SAMPLE_RATE } from "./settings.js";

/** Options of {@link removeEcho}. */
export interface EchoOptions extends Omit<FitOptions<undefined>, "seed"> {
  /** Of both sounds, in hertz. */
  sampleRate: number;
}

/** The result of {@link removeEcho}. Where no echo was found, its four figures are 0. */
export interface EchoRemoval {
  /** The recording less the echo, aligned with it and of its length. */
  readonly sound: Float32Array<ArrayBuffer>;
  /** How many samples after it was played the sound was heard, at the start of the recording. */
  readonly delay: number;
  /** How much faster the microphone's clock ran than the loudspeaker's, in parts per million. */
  readonly drift: number;
  /** How much quieter `sound` is than the recording, in decibels. */
  readonly reduction: number;
  /** The most of that in any quarter of a second: in a pause of the talker, how far the echo fell. */
  readonly peakReduction: number;
  /** It warns with `"no-echo"` if the recording does not hold the played sound. */
  readonly report: Report;
}

const RULES: rules.Rules<EchoOptions> = {
  sampleRate: SAMPLE_RATE,
  ...WARNING_RULES,
  onProgress: rules.callback,
};
const MOST_SAMPLES = 2 ** 28;
const LEAST_SECONDS = 0.5;

function samplesOf(sound: ArrayLike<number>, name: string, least: number): Float32Array {
  if (!isVector(sound) || typeof (sound[0] ?? 0) !== "number")
    throw shapeError(`${name} is ${describe(sound)}, and must be one channel's Float32Array.`);
  if (sound.length < least)
    throw shapeError(`${name} has ${sound.length} samples, and needs at least ${least}.`);
  if (sound.length > MOST_SAMPLES) {
    throw new LinearFactorsError(
      "too-large",
      `${name} has ${sound.length} samples, past the limit of 268 million. Cut it into parts.`,
    );
  }
  return isSingle(sound) ? sound : Float32Array.from(sound, (sample) => sample ?? NaN);
}

function echoJob(
  recording: ArrayLike<number>,
  played: ArrayLike<number>,
  options: EchoOptions,
): Job<EchoRemoval, EchoRemoval, undefined> {
  const checked = rules.checkAllOptions(options, RULES, "removeEcho", ["sampleRate"]);
  return {
    operation: "removeEcho",
    threadsFromMegabytes: 2,
    options: checked,
    inputs: {
      recording: samplesOf(recording, "recording", Math.ceil(LEAST_SECONDS * checked.sampleRate)),
      played: samplesOf(played, "played", 1),
    },
  };
}

/**
 * One microphone's recording, less what it heard of a known sound from a loudspeaker. The two begin
 * together, give or take a delay of up to 500 ms, and may differ in length.
 */
export function removeEcho(
  recording: ArrayLike<number>,
  played: ArrayLike<number>,
  options: EchoOptions,
): EchoRemoval {
  return run(echoJob(recording, played, options));
}

/** {@link removeEcho} in a worker. */
export function removeEchoAsync(
  recording: ArrayLike<number>,
  played: ArrayLike<number>,
  options: EchoOptions,
): Promise<EchoRemoval> {
  return runAsync(() => echoJob(recording, played, options));
}
