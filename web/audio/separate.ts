import { run, runAsync, type Job } from "../engine/job.js";
import { FIT_RULES, type FitOptions, type Report } from "../options/common.js";
import * as rules from "../options/rules.js";
import { asFloats, sampleRateOf, signalsOf, type Channels } from "./channels.js";
import { requireTwoChannels, SAMPLE_RATE, type Mixing, type MixingOptions } from "./settings.js";

/** Options of {@link separate}. It draws no random numbers, so `seed` changes nothing. */
export interface SeparateOptions extends FitOptions<undefined>, MixingOptions {
  /** In hertz. It may be left out for an `AudioBuffer`. */
  sampleRate?: number | undefined;
  /** How many sources to find. Spare channels improve them. Default: as many as channels. */
  nSources?: number | undefined;
}

/** The result of {@link separate}. */
export interface Separation {
  /** Loudest first, each as the first microphone heard it, aligned with the input and of its length. */
  readonly sources: Float32Array<ArrayBuffer>[];
  /** The kind of mixing that was undone. */
  readonly mixing: Mixing;
  /** Whether the sources came out as different sounds. If not, a warning says why. */
  readonly separated: boolean;
  /** How the solver ended. */
  readonly report: Report;
}

const RULES: rules.Rules<SeparateOptions> = {
  sampleRate: SAMPLE_RATE,
  mixing: rules.name,
  nSources: rules.count,
  ...FIT_RULES,
};

/** C++ writes the sources over the channels, so it must get a copy. A worker's job is one already. */
function separateJob(
  channels: Channels,
  options: SeparateOptions | undefined,
  copy: (channel: Float32Array) => Float32Array,
): Job<Separation, Separation, undefined> {
  const checked = rules.checkOptions(options, RULES, "separate");
  const signals = signalsOf(channels);
  requireTwoChannels(signals.length);
  const sampleRate = sampleRateOf(channels, checked.sampleRate);
  const { nSources = signals.length } = checked;
  rules.requireValue(nSources, rules.wholeNumber(1, signals.length), "nSources");
  return {
    operation: "separate",
    threadsFromMegabytes: 1,
    options: checked,
    inputs: { channels: asFloats(signals, sampleRate).map(copy), sampleRate },
  };
}

/** Separates a recording blindly, into as many sources as it has channels or fewer. */
export function separate(channels: Channels, options?: SeparateOptions): Separation {
  return run(separateJob(channels, options, (channel) => new Float32Array(channel)));
}

/** {@link separate} in a worker. */
export function separateAsync(channels: Channels, options?: SeparateOptions): Promise<Separation> {
  return runAsync(() => separateJob(channels, options, (channel) => channel));
}
