// Two voices, each of which reaches its far microphone weaker and later.
import { ICA, type Matrix } from "linear-factors";
import { mean } from "../../kit/numbers.ts";
import { leadOfFirstVoice, recording } from "../parts/room.ts";
import { EXPECT_WARNINGS } from "../parts/simulate.ts";

export const FAR_WEIGHT = 0.6;

/** `arrivals[j][i]` is voice j at microphone i. The delay is in samples. */
export function arrivalsOf([first, second]: Float32Array[], delay: number): Float32Array[][] {
  const far = (voice: Float32Array) =>
    voice.map((_, t) => (t < delay ? 0 : FAR_WEIGHT * voice[t - delay]));
  return [
    [first, far(first)],
    [far(second), second],
  ];
}

export interface Unmixed {
  x: Matrix;
  model: ICA;
  /** How far the louder voice stands above the other, in decibels, before ICA and after. */
  before: number;
  after: number;
}

export async function unmixAtOnce(
  arrivals: Float32Array[][],
  signal?: AbortSignal,
): Promise<Unmixed> {
  const x = recording(arrivals);
  const model = await ICA.fitAsync(x, { signal, ...EXPECT_WARNINGS });
  const lead = leadOfFirstVoice(arrivals);
  const separation = (...rows: ArrayLike<number>[]) => mean(rows.map((row) => Math.abs(lead(row))));
  return { x, model, before: separation([1, 0], [0, 1]), after: separation(...model.unmixing) };
}
