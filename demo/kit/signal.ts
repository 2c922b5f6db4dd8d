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

/** The signal less its mean, at a given root-mean-square level. */
export function atLevel(signal: Float32Array, level: number): Float32Array {
  const offset = mean(signal);
  const centred = signal.map((value) => value - offset);
  return weightedSum([centred], [level * Math.sqrt(signal.length / dot(centred, centred))]);
}
