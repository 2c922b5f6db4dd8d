// Summaries for readouts and pictures. The models themselves come from the package.
import { fixed } from "../../kit/format.ts";
import { dot, mean, type Numbers } from "../../kit/numbers.ts";

export type Range = readonly [min: number, max: number];

export function list<Item>(length: number, make: (index: number) => Item): Item[] {
  return Array.from({ length }, (_, index) => make(index));
}

/** `count` evenly spaced values, both ends included. */
export function spaced(from: number, to: number, count: number): number[] {
  return list(count, (i) => from + ((to - from) * i) / (count - 1));
}

export function squaredDistance(first: Numbers, second: Numbers): number {
  let total = 0;
  for (let i = 0; i < first.length; i++) total += (first[i] - second[i]) ** 2;
  return total;
}

export function covariance(first: Numbers, second: Numbers): number {
  return dot(first, second) / first.length - mean(first) * mean(second);
}

export function variance(values: Numbers): number {
  return covariance(values, values);
}

export function correlation(first: Numbers, second: Numbers): number {
  return covariance(first, second) / Math.sqrt(variance(first) * variance(second));
}

/** With mean 0 and variance 1. */
export function standardized(values: Numbers): number[] {
  const [centre, spread] = [mean(values), Math.sqrt(variance(values))];
  return Array.from(values, (value) => (value - centre) / spread);
}

/** Standardized, and with the sign that agrees with `reference`: a factor's own is arbitrary. */
export function alignedWith(reference: Numbers, values: Numbers): number[] {
  const sign = covariance(reference, values) < 0 ? -1 : 1;
  return standardized(values).map((value) => sign * value);
}

export function meanSquaredStep(values: Numbers): number {
  return mean(list(values.length - 1, (t) => (values[t + 1] - values[t]) ** 2));
}

export function gaussianDensity(value: number, centre = 0, spreadSquared = 1): number {
  const exponent = (value - centre) ** 2 / (2 * spreadSquared);
  return Math.exp(-exponent) / Math.sqrt(2 * Math.PI * spreadSquared);
}

/** Gaussian at every moment, and keeping `memory` of its last value. */
export function drifting(innovations: number[], memory: number): number[] {
  let value = 0;
  return standardized(innovations.map((push) => (value = memory * value + push)));
}

/** For a readout whose number may be yet to come. */
export function measured(value: number | undefined, decimals = 2): string {
  return value === undefined ? "…" : fixed(value, decimals);
}
