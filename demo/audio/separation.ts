import { decibels } from "../kit/format.ts";
import { dot, mean } from "../kit/numbers.ts";

const LIMIT = 1e10; // ±100 dB

/**
 * The scale-invariant signal-to-distortion ratio in dB: ρ² / (1 − ρ²), with ρ the cosine between
 * the two signals. A reference that is shorter counts as ending in silence.
 */
export function siSdr(estimate: Float32Array, reference: Float32Array): number {
  const shared =
    dot(reference, estimate) ** 2 / (dot(estimate, estimate) * dot(reference, reference)) || 0;
  return 10 * Math.log10(Math.max(shared, 1 / LIMIT) / Math.max(1 - shared, 1 / LIMIT));
}

function permutations(items: number[]): number[][] {
  if (items.length <= 1) return [items];
  return items.flatMap((first) =>
    permutations(items.filter((item) => item !== first)).map((rest) => [first, ...rest]),
  );
}

export interface Match {
  /** For each reference, the index of its estimate. */
  order: number[];
  /** For each reference, the SI-SDR of that estimate. */
  decibels: number[];
}

/** Pairs estimates with references, which blind separation cannot do, for the best mean SI-SDR. */
export function match(estimates: Float32Array[], references: Float32Array[]): Match {
  const scores = references.map((reference) =>
    estimates.map((estimate) => siSdr(estimate, reference)),
  );
  return permutations([...estimates.keys()])
    .map((order) => ({ order, decibels: order.map((estimate, i) => scores[i][estimate]) }))
    .reduce((best, next) => (mean(next.decibels) > mean(best.decibels) ? next : best));
}

/** The mean of some levels, as text. */
export function formatDecibels(...levels: number[]): string {
  return decibels(mean(levels));
}
