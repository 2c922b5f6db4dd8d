import { dot, mean, peak } from "./numbers.ts";

/** −54 dB of full scale: a muted microphone stays below it, and a whisper does not. */
const SILENCE = 0.002;

export function isSilent(...channels: Float32Array[]): boolean {
  return peak(...channels) < SILENCE;
}

/** Σⱼ weights[j] · signals[j], as long as the longest signal. */
export function weightedSum(signals: Float32Array[], weights: number[]): Float32Array {
  const sum = new Float32Array(Math.max(...signals.map((signal) => signal.length)));
  signals.forEach((signal, j) => {
    const weight = weights[j];
    for (let t = 0; t < signal.length; t++) sum[t] += weight * signal[t];
  });
  return sum;
}

/** The mean of some channels, or the first if they cancel, as those of opposite polarity do. */
export function toMono(channels: Float32Array[]): Float32Array {
  const mean = weightedSum(
    channels,
    channels.map(() => 1 / channels.length),
  );
  return peak(mean) < 0.1 * peak(channels[0]) ? channels[0] : mean;
}

/** The signal less its mean, at a given root-mean-square level. */
export function atLevel(signal: Float32Array, level: number): Float32Array {
  const offset = mean(signal);
  const centred = signal.map((value) => value - offset);
  return weightedSum([centred], [level * Math.sqrt(signal.length / dot(centred, centred))]);
}
