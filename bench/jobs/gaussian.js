// Each job has a title, a target ratio, and `prepare`, which gives: `ours` and `peer`, whose results
// have one form; `quality`, a number for such a result; and `suffices`, which compares two qualities.
import { FactorAnalysis, Matrix, PCA, PPCA, SFA } from "linear-factors";
import { mean } from "../../support/algebra.js";
import { generator, mapEntries, matrix, planted, withGaps } from "../../support/random.js";
import * as javascript from "../peers/javascript.js";
import { hasPcaMethods } from "../../scripts/lib/system-packages.js";
import { python, r, systemR } from "../peers/native.js";

export const worstError = (values, exact) =>
  Math.max(...Array.from(exact, (value, i) => Math.abs(values[i] / value - 1)));

/** Like embeddings: 100 directions whose variances fall off as 1 / rank, over a floor of noise. */
const decaying = (n, d, Storage) =>
  planted({ n, d, k: Math.min(100, d / 2), strength: (c) => (1 + c) ** -0.5, noise: 0.5, Storage })
    .x;

/** Harder for every iterative method: no gap in the spectrum, and variances that fall as 1 / √rank. */
function gapless(n, d, Storage, power = 0.5) {
  const { normal } = generator(1);
  return matrix(n, d, (_, j) => normal() * (1 + j) ** (-power / 2), Storage);
}

const harmonic = (n, d, Storage) => gapless(n, d, Storage, 1);

const pcaJob = (
  [n, d],
  count,
  { Storage = Float64Array, make = decaying, target, within, peer },
) => ({
  title: `PCA, ${n.toLocaleString("en")} × ${d.toLocaleString("en")}${Storage === Float32Array ? ", float" : ""}, k = ${count}${make === gapless ? ", flatter spectrum" : make === harmonic ? ", variances 1 / i" : ""}`,
  target,
  measure: "eigenvalue error",
  prepare() {
    const x = make(n, d, Storage);
    const doubles = new Matrix({ ...x, data: Float64Array.from(x.data) });
    const exact = python("pca", { x: doubles, count, solver: "full" }).result.variances.data;
    return {
      ours: () => ({ variances: { data: PCA.fit(x, { nComponents: count }).explainedVariance } }),
      peer: () => (peer ? peer(x, count) : python("pca", { x, count })),
      quality: ({ variances }) => worstError(variances.data, exact),
      suffices: (ours) => ours <= within,
    };
  },
});

export const gaussianJobs = [
  {
    title: "Factor analysis, 100,000 × 64, k = 10",
    target: 3,
    measure: "log-likelihood",
    prepare() {
      const { x } = planted({ n: 100_000, d: 64, k: 10, noise: (j) => 1 + (j % 5) / 2 });
      const { mean: centre, scale } = PPCA.fit(x, { nComponents: 1, scale: true });
      const standardized = mapEntries(x, (value, i, j) => (value - centre[j]) / scale[j]);
      const parametersOf = ({ model, factors }) =>
        model
          ? { loadings: model.standardizedLoadings, noiseVariance: model.uniquenesses }
          : {
              loadings: factors.toArray().map((row) => row.slice(1)),
              noiseVariance: factors.column(0),
            };
      return {
        ours: () => ({ model: FactorAnalysis.fit(x, { nComponents: 10 }) }),
        peer: () => r("factanal", { x, count: 10 }),
        quality: (result) =>
          FactorAnalysis.fromParameters(parametersOf(result)).score(standardized),
        suffices: (ours, theirs) => ours >= theirs - 1e-10,
      };
    },
  },
  {
    title: "Factor analysis, 4,000 × 768, defaults",
    measure: "log-likelihood",
    prepare() {
      const { x } = planted({ n: 4000, d: 768, k: 10, noise: (j) => 1 + (j % 5) / 2 });
      const { mean: centre } = PPCA.fit(x, { nComponents: 1 });
      const modelOf = ({ loadings, noise }) =>
        FactorAnalysis.fromParameters({ loadings, noiseVariance: noise.data, mean: centre });
      return {
        ours: () => ({ model: FactorAnalysis.fit(x) }),
        // It is told the number of factors, which we must find.
        peer: () => python("factors", { x, count: 10 }),
        quality: (result) => (result.model ?? modelOf(result)).score(x),
        suffices: (ours, theirs) => ours >= theirs - 1e-10,
      };
    },
  },
  pcaJob([200, 20_000], 10, { target: 2, within: 1e-8 }),
  pcaJob([5000, 768], 2, { Storage: Float32Array, target: 1, within: 1e-4 }),
  pcaJob([5000, 768], 50, { Storage: Float32Array, target: 1, within: 1e-4 }),
  pcaJob([5000, 768], 50, { Storage: Float32Array, make: gapless, within: 1e-4 }),
  pcaJob([5100, 760], 50, { Storage: Float32Array, make: harmonic, target: 1.3, within: 1e-4 }),
  pcaJob([10_000, 784], 784, { target: 0.45, within: 1e-8 }),
  pcaJob([100_000, 64], 10, { target: 0.7, within: 1e-8 }),
  {
    title: "SFA, 100,000 × 64",
    target: 1,
    measure: "slowness error",
    prepare() {
      const { x } = planted({ n: 100_000, d: 64, k: 8, noise: 1 });
      for (let i = 64; i < x.data.length; i++) x.data[i] += ((i % 64) / 65) * x.data[i - 64];
      const peer = python("sfa", { x });
      return {
        ours: () => ({ slowness: { data: SFA.fit(x).slowness } }),
        peer: () => peer,
        quality: ({ slowness }) => worstError(slowness.data, peer.result.slowness.data),
        suffices: (ours) => ours <= 1e-8,
      };
    },
  },
  {
    title: "PPCA, 10,000 × 100, k = 10, 20% missing",
    target: 10,
    measure: "imputation error",
    lacks: () => (hasPcaMethods() ? undefined : "R's pcaMethods (in Debian, r-bioc-pcamethods)"),
    prepare() {
      const truth = planted({ n: 10_000, d: 100, k: 10, noise: 1 }).x;
      const x = withGaps(truth, 0.2);
      return {
        ours: () => ({ filled: PPCA.fit(x, { nComponents: 10 }).impute(x) }),
        peer: () => systemR("ppca", { x, count: 10 }),
        quality: ({ filled }) =>
          Math.sqrt(mean(filled.data.map((value, i) => (value - truth.data[i]) ** 2)) / 0.2),
        suffices: (ours, theirs) => ours <= theirs,
      };
    },
  },
];

export const gaussianJavascriptJobs = [
  pcaJob([100_000, 64], 10, { within: 1e-8, peer: javascript.pca }),
  pcaJob([5000, 768], 2, { Storage: Float32Array, target: 20, within: 1e-4, peer: javascript.pca }),
];
