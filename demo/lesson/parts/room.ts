import { dot, type Numbers } from "../../kit/numbers.ts";

/** Sound in a room without echoes. */

export const SAMPLE_RATE = 16_000;
const SPEED_OF_SOUND = 343;

/** A voice as it arrives from `metres` away: fainter, and perhaps later. */
export function arriving(voice: Float32Array, metres: number, isDelayed: boolean): Float32Array {
  const delay = isDelayed ? Math.round((SAMPLE_RATE * metres) / SPEED_OF_SOUND) : 0;
  const heard = new Float32Array(voice.length);
  for (let t = delay; t < heard.length; t++) heard[t] = voice[t - delay] / metres;
  return heard;
}

export function together(first: Float32Array, second: Float32Array): Float32Array {
  const total = first.slice();
  for (let t = 0; t < total.length; t++) total[t] += second[t];
  return total;
}

/**
 * By how many decibels the first voice stands above the second, in any weighted sum of the two
 * microphones. `arrivals[j][i]` is voice j at microphone i.
 */
export function leadOfFirstVoice(arrivals: Float32Array[][]): (weights: Numbers) => number {
  const [first, second] = arrivals.map(([left, right]) => {
    const products = [dot(left, left), 2 * dot(left, right), dot(right, right)];
    return (a: number, b: number) => Math.max(dot(products, [a * a, a * b, b * b]), 1e-12);
  });
  return (weights) =>
    10 * Math.log10(first(weights[0], weights[1]) / second(weights[0], weights[1]));
}
