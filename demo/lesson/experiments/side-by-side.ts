import { FactorAnalysis, ICA, type Matrix, PCA, PPCA, SFA, SparseCoding } from "linear-factors";
import { direction } from "../../kit/geometry.ts";
import { mean, type Numbers } from "../../kit/numbers.ts";
import { Random } from "../../kit/random.ts";
import { alignedWith, correlation, drifting, list, standardized } from "../parts/numbers.ts";
import { drawSources, EXPECT_WARNINGS, mix } from "../parts/simulate.ts";

const LENGTH = 3000;
/** Each sensor’s row of W. Neither the principal axes nor the varimax axes are the true ones. */
const LOADINGS = [15, 60, 30, 115, 145, 50, 130, 35].map((angle) => direction(angle));
const QUIET = list(LOADINGS.length, () => 0.15);

const options = { nComponents: 2, ...EXPECT_WARNINGS };
/** With uniform sources the objective is nearly flat, and the default would stop on the way. */
const TO_THE_OPTIMUM = { lambda: 0.4, method: "batch", tolerance: 1e-6 } as const;
export const MODELS: Record<string, (x: Matrix) => Promise<Matrix>> = {
  PCA: async (x) => (await PCA.fitAsync(x, options)).transform(x),
  PPCA: async (x) => (await PPCA.fitAsync(x, options)).transform(x),
  "Factor analysis": async (x) => (await FactorAnalysis.fitAsync(x, options)).transform(x),
  ICA: async (x) => (await ICA.fitAsync(x, options)).transform(x),
  SFA: async (x) => (await SFA.fitAsync(x, options)).transform(x),
  "Sparse coding": async (x) =>
    (await SparseCoding.fitAsync(x, { ...options, ...TO_THE_OPTIMUM })).transform(x).toDense(),
};

const gaussian = (seed: number) => drawSources("gaussian", 2, LENGTH, seed);

const SOURCES = {
  spiky(seed: number) {
    const random = new Random(-seed);
    return gaussian(seed).map((h) => standardized(h.map((v) => (random.uniform() < 0.15 ? v : 0))));
  },
  flat: (seed: number) => drawSources("uniform", 2, LENGTH, seed),
  slow: (seed: number) => gaussian(seed + 3).map((h, j) => drifting(h, [0.97, 0.4][j])),
  noisy: (seed: number) => gaussian(seed + 4),
};

interface Comparison {
  estimates: number[][];
  /** The share of the sources’ variance that the best mixtures of the factors explain. */
  plane: number;
  /** The share that the factors explain one for one, in the better order. */
  axes: number;
}

function compare(sources: number[][], h: Matrix): Comparison {
  const oneForOne = (columns: Numbers[]) =>
    mean(columns.map((column, j) => correlation(column, sources[j]) ** 2));
  const columns = [h.column(0), h.column(1)];
  if (oneForOne(columns.toReversed()) > oneForOne(columns)) columns.reverse();

  // The squared multiple correlation of a source with two factors whose own correlation is r.
  const r = correlation(columns[0], columns[1]);
  const together = sources.map((source) => {
    const [p, q] = columns.map((column) => correlation(column, source));
    return (p * p + q * q - 2 * p * q * r) / (1 - r * r);
  });
  return {
    estimates: columns.map((column, j) => alignedWith(sources[j], column)),
    plane: mean(together),
    axes: oneForOne(columns),
  };
}

/** Mixes two sources of a kind into eight sensors, and lets each of `MODELS` look for them. */
export async function contest(
  kind: keyof typeof SOURCES,
  seed: number,
): Promise<{ sources: number[][]; found: Comparison[] }> {
  const sources = SOURCES[kind](seed);
  const x = mix(LOADINGS, sources, kind === "noisy" ? QUIET.with(2, 4).with(5, 4) : QUIET);
  const codes = await Promise.all(Object.values(MODELS).map((encode) => encode(x)));
  return { sources, found: codes.map((h) => compare(sources, h)) };
}
