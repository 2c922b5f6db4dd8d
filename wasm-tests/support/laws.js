// Non-Gaussian laws for planted sources. Each draws one value from a seeded generator.
import { Matrix } from "linear-factors";
import * as la from "../../support/algebra.js";

const exponential = ({ uniform }) => -Math.log(uniform());
const sumOf = (count, law) => (random) => la.sum(Array.from({ length: count }, () => law(random)));
const student = (dof) => (random) =>
  random.normal() / Math.sqrt(sumOf(dof, ({ normal }) => normal() ** 2)(random) / dof);

/** Gaussian peaks, with one width for all or one for each. */
const peaks = (weights, places, widths) => (random) => {
  let [peak, rest] = [0, random.uniform() * la.sum(weights)];
  while ((rest -= weights[peak]) > 0) peak++;
  return places[peak] + (widths[peak] ?? widths) * random.normal();
};

export const onOff = (duty, noise = 0.05) => peaks([1 - duty, duty], [0, 1], noise);

export const poisson = (mean) => (random) => {
  let count = 0;
  for (let time = exponential(random); time < mean; time += exponential(random)) count++;
  return count;
};

/** Laws of the 18 kinds on which Bach and Jordan (2002) compared methods. */
export const BACH_JORDAN = {
  "Student, 3": student(3),
  Laplace: ({ laplace }) => laplace(),
  uniform: ({ flat }) => flat(),
  "Student, 5": student(5),
  exponential,
  "two Laplace peaks": ({ uniform, laplace }) => Math.sign(uniform() - 0.5) + 0.5 * laplace(),
  "two equal peaks, apart": peaks([1, 1], [-0.5, 0.5], 0.15),
  "two equal peaks, touching": peaks([1, 1], [-0.5, 0.5], 0.4),
  "two equal peaks, merged": peaks([1, 1], [-0.5, 0.5], 0.5),
  "two unequal peaks, apart": peaks([1, 3], [-0.5, 0.5], 0.15),
  "two unequal peaks, touching": peaks([1, 2], [-0.7, 0.5], 0.4),
  "two unequal peaks, merged": peaks([1, 2], [-0.7, 0.5], 0.5),
  "four even peaks, apart": peaks([1, 2, 2, 1], [-1, -0.33, 0.33, 1], 0.16),
  "four even peaks, touching": peaks([1, 2, 2, 1], [-1, -0.2, 0.2, 1], [0.2, 0.3, 0.3, 0.2]),
  "four even peaks, merged": peaks([1, 2, 2, 1], [-0.7, -0.2, 0.2, 0.7], [0.2, 0.3, 0.3, 0.2]),
  "four uneven peaks, apart": peaks([1, 1, 2, 1], [-1, 0.3, -0.3, 1.1], 0.2),
  "four uneven peaks, touching": peaks([1, 3, 2, 0.5], [-1, -0.2, 0.3, 1], [0.2, 0.3, 0.2, 0.2]),
  "four uneven peaks, merged": peaks([1, 2, 2, 1], [-0.8, -0.2, 0.2, 0.5], [0.22, 0.3, 0.3, 0.2]),
};

export const LAWS = {
  ...BACH_JORDAN,
  ...Object.fromEntries(
    [1, 5, 10, 15, 20, 25, 30, 40].map((percent) => [`on ${percent}%`, onOff(percent / 100)]),
  ),
  "on 21%, exactly": onOff(0.21, 0),
  "on 21%, in noise": onOff(0.21, 0.3),
  "lopsided peaks": peaks([3, 1], [0, 3], [0.7, 1]),
  "three peaks, no kurtosis": peaks([1, 4, 1], [-1, 0, 1], 0.15),
  "three peaks, no log cosh": peaks([1, 3.3, 1], [-1, 0, 1], 0.2),
  "four peaks, a Gaussian's first 7 moments": peaks(
    [1, 9.9, 9.9, 1],
    [-2.33, -0.74, 0.74, 2.33],
    0.2,
  ),
  "a die": ({ below }) => below(6),
  "four coins": sumOf(4, ({ below }) => below(2)),
  "Poisson, 1": poisson(1),
  "Poisson, 4": poisson(4),
  "gamma, 8": sumOf(8, exponential),
  Rayleigh: (random) => Math.sqrt(exponential(random)),
  "log-normal": ({ normal }) => Math.exp(normal()),
  "half-normal": ({ normal }) => Math.abs(normal()),
  ramp: ({ uniform }) => Math.sqrt(uniform()),
  wave: ({ uniform }) => Math.sin(2 * Math.PI * uniform()),
  "flat with tails": ({ uniform, flat, normal }) => (uniform() < 0.05 ? 3.6 * normal() : flat()),
  "Student, 2": student(2),
  Cauchy: student(1),
  Pareto: ({ uniform }) => uniform() ** -0.7,
  "rare spikes": ({ uniform, normal }) => normal() * (uniform() < 0.003 ? 60 : 1),
};

export const gaussian = ({ normal }) => normal();

/** Rows of one source from each law, each of unit variance in the sample, mixed by `mixing`. */
export function mixture(laws, n, random, mixing = laws.map(() => laws.map(random.normal))) {
  const sources = laws.map((law) => {
    const raw = Float64Array.from({ length: n }, () => law(random));
    const centre = la.mean(raw);
    const spread = Math.sqrt(la.dot(raw, raw) / n - centre ** 2);
    return raw.map((value) => (value - centre) / spread);
  });
  const channels = mixing.map((gains) => {
    const channel = new Float64Array(n);
    sources.forEach((source, k) => {
      for (let t = 0; t < n; t++) channel[t] += gains[k] * source[t];
    });
    return channel;
  });
  return { x: Matrix.fromColumns(channels), mixing, sources };
}
