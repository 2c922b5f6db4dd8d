import { Matrix } from "linear-factors/pca";
import { dot, type Numbers } from "../../kit/numbers.ts";
import { weightedSum } from "../../kit/signal.ts";

// Sound in a room without echoes.

export const SAMPLE_RATE = 16_000;
export const SPEED_OF_SOUND = 343;

/**
 * Every `stride`th sample of a voice as it arrives from `metres` away: fainter, and perhaps later.
 */
export function arriving(
  voice: Float32Array,
  metres: number,
  isDelayed: boolean,
  stride: number,
): Float32Array {
  const delay = isDelayed ? Math.round((SAMPLE_RATE * metres) / SPEED_OF_SOUND) : 0;
  const heard = new Float32Array(Math.floor(voice.length / stride));
  for (let t = Math.ceil(delay / stride); t < heard.length; t++) {
    heard[t] = voice[t * stride - delay] / metres;
  }
  return heard;
}

/** A column for each microphone. `arrivals[j][i]` is voice j at microphone i. */
export function recording([first, second]: Float32Array[][]): Matrix {
  return Matrix.fromColumns(first.map((voice, i) => weightedSum([voice, second[i]], [1, 1])));
}

/**
 * By how many decibels the first voice stands above the second, in any weighted sum of the two
 * microphones.
 */
export function leadOfFirstVoice(arrivals: Float32Array[][]): (weights: Numbers) => number {
  const [first, second] = arrivals.map(([left, right]) => {
    const [ll, lr, rr] = [dot(left, left), dot(left, right), dot(right, right)];
    return (a: number, b: number) => Math.max(a * a * ll + 2 * a * b * lr + b * b * rr, 1e-12);
  });
  return (weights) =>
    10 * Math.log10(first(weights[0], weights[1]) / second(weights[0], weights[1]));
}
