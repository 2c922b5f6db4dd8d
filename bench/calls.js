// Every public call at three sizes, on shapes that nothing was tuned to. Runs in browsers too.
import * as library from "linear-factors";
import * as audio from "linear-factors/audio";
import * as image from "linear-factors/image";
import { generator, matrix, withGaps } from "../wasm-tests/support/random.js";
import { babble, mix } from "../wasm-tests/support/signals.js";
import { time } from "./timing.js";

const { FactorAnalysis, HighPass, ICA, Moments, PCA, PPCA, SFA, SparseCoding } = library;
const quiet = { onWarning() {} };

const SIZES = {
  tiny: { n: 150, d: 3, k: 1, atoms: 6, channels: 2, seconds: 1, side: 32 },
  usual: { n: 5000, d: 65, k: 7, atoms: 100, channels: 5, seconds: 5, side: 150 },
  "ten times": { n: 50_000, d: 65, k: 7, atoms: 100, channels: 5, seconds: 50, side: 474 },
};

export function tableOf({ n, d, k }) {
  const { normal, laplace } = generator(1);
  const [sources, loadings] = [matrix(n, k, laplace).data, matrix(d, k, normal).data];
  return matrix(n, d, (i, j) => {
    let value = normal();
    for (let c = 0; c < k; c++) value += sources[i * k + c] * loadings[j * k + c];
    return value;
  });
}

/** A call is `[owner, method, first argument, other arguments]`, made only when it is timed. */
function callsAt(size) {
  const { n, d, k, atoms, channels, seconds, side } = size;
  const x = tableOf(size);
  const gappy = withGaps(x, 0.1);
  const options = { nComponents: k, ...quiet };
  const fitted = (Model, more) => Model.fit(x, { ...options, ...more });
  const dictionary = () => fitted(SparseCoding, { nComponents: atoms, maxIterations: 20 });
  const sound = (count) => {
    const gains = matrix(count, count, generator(2).normal).toArray();
    return mix(
      gains,
      gains.map((_, seed) => babble(seconds * 16_000, 16_000, seed)),
    );
  };
  const { normal, uniform } = generator(3);
  const { data } = matrix(
    side,
    side,
    (y, x) => 128 + 70 * Math.sin((x * y) / side / 3) + 15 * normal(),
    Float32Array,
  );
  const picture = { data, width: side, height: side };

  return {
    "PCA.fit": () => [PCA, "fit", x, options],
    "PCA transform": () => [fitted(PCA), "transform", x],
    "PCA inverseTransform": () => [fitted(PCA), "inverseTransform", fitted(PCA).transform(x)],
    "Moments add": () => [new Moments(), "add", x],
    "PPCA.fit, gaps": () => [PPCA, "fit", gappy, options],
    "PPCA score": () => [fitted(PPCA), "score", x],
    "PPCA impute": () => [fitted(PPCA), "impute", gappy],
    "PPCA outliers": () => [fitted(PPCA), "outliers", gappy],
    "PPCA sample": () => [fitted(PPCA), "sample", n],
    "FactorAnalysis.fit": () => [FactorAnalysis, "fit", x, options],
    "FactorAnalysis.fit, gaps": () => [FactorAnalysis, "fit", gappy, options],
    "FactorAnalysis transform": () => [fitted(FactorAnalysis), "transform", x],
    "rotate, geomin": () => [
      library,
      "rotate",
      fitted(FactorAnalysis).standardizedLoadings,
      { rotation: "geomin" },
    ],
    parallelAnalysis: () => [library, "parallelAnalysis", x],
    kmo: () => [library, "kmo", x],
    "ICA.fit": () => [ICA, "fit", x, options],
    "ICA remove": () => [fitted(ICA), "remove", x, [0]],
    "HighPass process": () => [
      new HighPass({ channels: d, sampleRate: 250, cutoff: 1 }),
      "process",
      x,
    ],
    "SFA.fit": () => [SFA, "fit", x, options],
    "SFA transform": () => [fitted(SFA), "transform", x],
    "SparseCoding.fit": () => [SparseCoding, "fit", x, { nComponents: atoms, ...quiet }],
    "SparseCoding transform": () => [dictionary(), "transform", x],
    "SparseCoding impute": () => [dictionary(), "impute", gappy],
    "save and load": () => [
      { copy: (model) => library.loadModel(JSON.stringify(model)) },
      "copy",
      dictionary(),
    ],
    "separate, instantaneous": () => [
      audio,
      "separate",
      sound(channels),
      { sampleRate: 16_000, ...quiet },
    ],
    "separate, room": () => [
      audio,
      "separate",
      sound(Math.min(channels, 3)),
      { sampleRate: 16_000, mixing: "room" },
    ],
    learnAtoms: () => [image, "learnAtoms", picture, { nComponents: atoms, ...quiet }],
    approximate: () => [
      image,
      "approximate",
      picture,
      image.learnAtoms(picture, { nComponents: atoms, count: 500, ...quiet }),
    ],
    denoise: () => [image, "denoise", picture],
    inpaint: () => [image, "inpaint", picture, Uint8Array.from(data, () => uniform() < 0.01)],
  };
}

/** With `warmOnly`, just the sync call on typed arrays. */
export async function surveyCalls({ warmOnly = false } = {}) {
  await library.init({ threads: 1 });
  const briefly = (action) => time(action, { budgetMs: 100 });
  const rows = [];
  for (const [sizeName, size] of Object.entries(SIZES)) {
    for (const [name, make] of Object.entries(callsAt(size))) {
      const [owner, method, first, ...rest] = make();
      const { ms, coldMs } = await briefly(() => owner[method](first, ...rest));
      const row = { name, sizeName, size, ms, coldMs };
      rows.push(row);
      if (warmOnly) continue;
      const nested = first.toArray?.();
      if (nested) row.nestedMs = (await briefly(() => owner[method](nested, ...rest))).ms;
      if (owner[`${method}Async`])
        row.asyncMs = (await briefly(() => owner[`${method}Async`](first, ...rest))).ms;
    }
  }
  return rows;
}
