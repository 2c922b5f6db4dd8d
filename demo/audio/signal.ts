import { peak } from "../kit/sound.ts";

/** −54 dB of full scale: a muted microphone stays below it, and a whisper does not. */
const SILENCE = 0.002;

export function isSilent(...channels: Float32Array[]): boolean {
  return peak(...channels) < SILENCE;
}

export function dot(a: Float32Array, b: Float32Array): number {
  let sum = 0;
  for (let t = 0; t < a.length; t++) sum += a[t] * b[t];
  return sum;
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
  const mean = signal.reduce((sum, value) => sum + value, 0) / signal.length;
  const centred = signal.map((value) => value - mean);
  return weightedSum([centred], [level * Math.sqrt(signal.length / dot(centred, centred))]);
}
