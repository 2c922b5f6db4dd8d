import { run, runAsync, type Job } from "../engine/job.js";
import { CALL_RULES, type CallOptions } from "../options/common.js";
import * as rules from "../options/rules.js";
import { asFloats, sampleRateOf, signalsOf, type Channels } from "./channels.js";
import { SAMPLE_RATE } from "./settings.js";

/** Options of {@link checkSound}. */
export interface CheckOptions extends CallOptions {
  /** In hertz. It may be left out for an `AudioBuffer`. */
  sampleRate?: number | undefined;
}

/** The result of {@link checkSound}. */
export interface SoundCheck {
  /** It is silent, or only steady noise at least 40 dB below full scale. */
  readonly faint: boolean;
  /** It has one channel, or the same sound in all, whatever their gains and their own noise. */
  readonly mono: boolean;
}

const RULES: rules.Rules<CheckOptions> = { sampleRate: SAMPLE_RATE, ...CALL_RULES };

function checkJob(channels: Channels, options?: CheckOptions): Job<SoundCheck> {
  const checked = rules.checkOptions(options, RULES, "checkSound");
  const signals = signalsOf(channels);
  const sampleRate = sampleRateOf(channels, checked.sampleRate);
  return {
    operation: "checkSound",
    threadsFromMegabytes: Infinity,
    options: checked,
    inputs: { channels: asFloats(signals, sampleRate), sampleRate },
  };
}

/** Judges sound of one channel or more as `separate` does, without separating it. */
export function checkSound(channels: Channels, options?: CheckOptions): SoundCheck {
  return run(checkJob(channels, options));
}

/** {@link checkSound} in a worker. */
export function checkSoundAsync(channels: Channels, options?: CheckOptions): Promise<SoundCheck> {
  return runAsync(() => checkJob(channels, options));
}
