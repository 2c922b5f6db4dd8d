import { Matrix } from "linear-factors/pca";
import { direction, pointsOf } from "../../kit/geometry.ts";
import type { Numbers } from "../../kit/numbers.ts";
import type { Point } from "../../kit/pen.ts";
import { Random } from "../../kit/random.ts";
import { list, standardized } from "./numbers.ts";

/** Priors with mean 0 and variance 1. */
const PRIORS = {
  gaussian: (random: Random) => random.normal(),
  laplace: (random: Random) => random.laplace(),
  bursts: (random: Random) => random.normal() * random.laplace(),
  uniform: (random: Random) => random.uniform(-Math.sqrt(3), Math.sqrt(3)),
};

export type Prior = keyof typeof PRIORS;

/** The options of a menu of priors, in the order given. */
export function priorNames<Chosen extends Prior>(...priors: Chosen[]): Record<Chosen, string> {
  const names = {
    gaussian: "Gaussian",
    laplace: "Laplace (spiky)",
    bursts: "Bursts, like speech",
    uniform: "Uniform (flat)",
  };
  return Object.fromEntries(priors.map((key) => [key, names[key]])) as Record<Chosen, string>;
}

/** `k` independent sources of `n` values, each with a mean of exactly 0 and a variance of 1. */
export function drawSources(prior: Prior, k: number, n: number, seed = 1): number[][] {
  const random = new Random(seed);
  return list(k, () => standardized(list(n, () => PRIORS[prior](random))));
}

/** Rows of x = W h + noise. `loadings` is d × k; `noise` is each feature's standard deviation. */
export function mix(loadings: Numbers[], sources: Numbers[], noise: number[] = []): Matrix {
  const random = new Random(99);
  const features = loadings.map((weights, i) =>
    Float64Array.from(sources[0], (_, t) => {
      let value = noise[i] ? noise[i] * random.normal() : 0;
      for (let j = 0; j < sources.length; j++) value += weights[j] * sources[j][t];
      return value;
    }),
  );
  return Matrix.fromColumns(features);
}

/** The 2 × k matrix that has these columns. */
export function withColumns(...columns: Point[]): number[][] {
  return [columns.map(([x]) => x), columns.map(([, y]) => y)];
}

/** A centred Gaussian cloud whose long axis lies at about `angle`. */
export function cloud(n: number, angle: number, long: number, short: number, seed = 1): Point[] {
  const loadings = withColumns(direction(angle, long), direction(angle + 90, short));
  return pointsOf(mix(loadings, drawSources("gaussian", 2, n, seed)));
}

/** A sine wave of variance 1 that goes round `cycles` times in `n` steps. */
export function wave(n: number, cycles: number, phase = 0): number[] {
  return list(n, (t) => Math.SQRT2 * Math.sin((2 * Math.PI * cycles * t) / n + phase));
}

/** For the fits that a figure stops early, or gives hopeless data, on purpose. */
export const EXPECT_WARNINGS = { onWarning: (): void => undefined };
