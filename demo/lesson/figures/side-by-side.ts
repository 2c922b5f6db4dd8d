import { FactorAnalysis, ICA, Matrix, PCA, PPCA, SFA, SparseCoding } from "linear-factors";
import { percent } from "../../kit/format.ts";
import { direction } from "../../kit/geometry.ts";
import { mean, type Numbers, peak } from "../../kit/numbers.ts";
import { Random } from "../../kit/random.ts";
import { lane } from "../parts/marks.ts";
import { alignedWith, correlation, list, standardized } from "../parts/numbers.ts";
import { drawSources, EXPECT_WARNINGS, mix } from "../parts/simulate.ts";
import { seedButton, select } from "../runtime/controls.ts";
import { derivedAsync } from "../runtime/derived.ts";
import type { Figure } from "../runtime/figure.ts";

const LENGTH = 3000;
const SHOWN = 60;
/** Each sensor’s row of W. Neither the principal axes nor the varimax axes are the true ones. */
const LOADINGS = [15, 60, 30, 115, 145, 50, 130, 35].map((angle) => direction(angle));
const QUIET = list(LOADINGS.length, () => 0.15);

const options = { nComponents: 2, ...EXPECT_WARNINGS };
/** With uniform sources the objective is nearly flat, and the default would stop on the way. */
const TO_THE_OPTIMUM = { lambda: 0.4, method: "batch", tolerance: 1e-6 } as const;
const MODELS: Record<string, (x: Matrix) => Promise<Matrix>> = {
  PCA: async (x) => (await PCA.fitAsync(x, options)).transform(x),
  PPCA: async (x) => (await PPCA.fitAsync(x, options)).transform(x),
  "Factor analysis": async (x) => (await FactorAnalysis.fitAsync(x, options)).transform(x),
  ICA: async (x) => (await ICA.fitAsync(x, options)).transform(x),
  SFA: async (x) => (await SFA.fitAsync(x, options)).transform(x),
  "Sparse coding": async (x) =>
    (await SparseCoding.fitAsync(x, { ...options, ...TO_THE_OPTIMUM })).transform(x).toDense(),
};

/** Gaussian at every moment, and keeping `memory` of its last value. */
function drifting(innovations: number[], memory: number): number[] {
  let value = 0;
  return standardized(innovations.map((push) => (value = memory * value + push)));
}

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

export default function sideBySide(figure: Figure): void {
  const kind = select(figure, "data", "The two sources are", {
    spiky: "Mostly zero",
    flat: "Uniform",
    slow: "Gaussian: one slow, one fast",
    noisy: "Gaussian, with two bad sensors",
  });
  const seed = seedButton(figure, "Draw new data");
  const results = derivedAsync(figure, [kind, seed], async () => {
    const sources = SOURCES[kind.value](seed.value);
    const x = mix(LOADINGS, sources, kind.value === "noisy" ? QUIET.with(2, 4).with(5, 4) : QUIET);
    const codes = await Promise.all(Object.values(MODELS).map((encode) => encode(x)));
    return { sources, found: codes.map((h) => compare(sources, h)) };
  });

  figure.arrangeInGrid();
  Object.keys(MODELS).forEach((name, index) => {
    const scores = figure.readout(name, () => {
      const found = results()?.found[index];
      return found ? `axes ${percent(found.axes)}, plane ${percent(found.plane)}` : "…";
    });
    figure.plot({
      title: name,
      note: scores,
      label: `The two factors that ${name} finds, over the true sources`,

      height: 120,
      axes: "none",
      x: { domain: [0, SHOWN] },
      y: { domain: [1.55, -0.55] },
      draw(pen) {
        const result = results();
        pen.rect([0, -0.55], [SHOWN, 1.55], { color: "sunken", alpha: 0.6 });
        result?.sources.forEach((source, j) => {
          const reach = Math.max(2, peak(source.slice(0, SHOWN)));
          lane(pen, j, source.slice(0, SHOWN), reach, { color: "noise", width: 3.5, alpha: 0.35 });
          lane(pen, j, result.found[index].estimates[j].slice(0, SHOWN), reach, { color: "h" });
        });
      },
    });
  });
}
