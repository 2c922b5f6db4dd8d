// Every public call at three sizes, on shapes that nothing was tuned to. Runs in browsers too.
import * as library from "linear-factors";
import * as audio from "linear-factors/audio";
import { SparseAutoencoder, VariationalAutoencoder } from "linear-factors/autoencoders";
import * as image from "linear-factors/image";
import { generator, mapEntries, matrix, withGaps } from "../support/random.js";
import { babble, mix, scene, simulatedResponses } from "../support/signals.js";
import { time } from "./timing.js";

const { FactorAnalysis, HighPass, ICA, Moments, NMF, PCA, PPCA, SFA, SparseCoding } = library;
const quiet = { onWarning() {} };
const sampleRate = 16_000;

export const SIZES = {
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

/** What the calls and their peers work on. Models are fitted to few rows, to keep the heap small. */
export function inputsAt(size) {
  const { n, k, atoms, channels, seconds, side } = size;
  const x = tableOf(size);
  const some = tableOf({ ...size, n: Math.min(n, 1000) });
  const fitted = (Model, more) => Model.fit(some, { nComponents: k, ...quiet, ...more });
  const voices = (count) =>
    Array.from({ length: count }, (_, seed) => babble(seconds * sampleRate, sampleRate, seed));
  const angles = [-50, 40, 0].slice(0, channels);
  const { normal, uniform } = generator(3);
  const shade = (y, x) => 128 + 70 * Math.sin((x * y) / side / 3) + 15 * normal();
  const { data } = matrix(side, side, shade, Float32Array);
  const picture = { data, width: side, height: side };
  return {
    x,
    gappy: withGaps(x, 0.1),
    fitted,
    dictionary: () => fitted(SparseCoding, { nComponents: atoms, maxIterations: 20 }),
    sound: () => mix(matrix(channels, channels, generator(2).normal).toArray(), voices(channels)),
    roomSound: () =>
      scene(
        voices(angles.length),
        simulatedResponses({ angles, spacing: 0.08, rt60: 0.15, sampleRate }),
      ).channels,
    picture,
    mask: Uint8Array.from(data, () => uniform() < 0.01),
    patchAtoms: () => image.learnAtoms(picture, { nComponents: atoms, count: 500, ...quiet }),
  };
}

/** A call is `[owner, method, first argument, other arguments]`, made only when it is timed. */
export function callsAt(size) {
  const { n, d, k, atoms } = size;
  const { x, gappy, fitted, dictionary, sound, roomSound, picture, mask, patchAtoms } =
    inputsAt(size);
  const options = { nComponents: k, ...quiet };
  const manyAtoms = { nComponents: atoms, ...quiet };
  const live = (channels) => new audio.LiveSeparator({ channels, sampleRate, mixing: "room" });
  const answers = () => mapEntries(x, (value) => Math.round(Math.tanh(value / 3) * 2.4) + 3);
  const counts = () => mapEntries(x, (value) => Math.max(0, Math.round(value - 2)));
  const saving = { copy: (model) => library.loadModel(JSON.stringify(model)) };
  return {
    "PCA.fit": () => [PCA, "fit", x, options],
    "PCA transform": () => [fitted(PCA), "transform", x],
    "PCA inverseTransform": () => [fitted(PCA), "inverseTransform", fitted(PCA).transform(x)],
    "PCA reconstructionError": () => [fitted(PCA), "reconstructionError", x],
    "PCA.fit, varimax": () => [PCA, "fit", x, { ...options, rotation: "varimax" }],
    "PCA.fit, robust": () => [PCA, "fit", x, { ...options, robust: true }],
    "PCA outliers": () => [fitted(PCA), "outliers", x],
    "PCA remove": () => [fitted(PCA), "remove", x, [0]],
    "PCA.fit, sparse": () => [PCA, "fit", library.SparseMatrix.from(counts()), options],
    "Moments add": () => [new Moments(), "add", x],
    "PPCA.fit": () => [PPCA, "fit", x, options],
    "PPCA.fit, gaps": () => [PPCA, "fit", gappy, options],
    "PPCA score": () => [fitted(PPCA), "score", x],
    "PPCA impute": () => [fitted(PPCA), "impute", gappy],
    "PPCA outliers": () => [fitted(PPCA), "outliers", x],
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
    polychoric: () => [library, "polychoric", answers(), quiet],
    reliability: () => [library, "reliability", answers(), quiet],
    "FactorAnalysis.fit, polychoric": () => [
      FactorAnalysis,
      "fit",
      answers(),
      { ...options, correlation: "polychoric" },
    ],
    parallelAnalysis: () => [library, "parallelAnalysis", x],
    kmo: () => [library, "kmo", x],
    bartlettSphericity: () => [library, "bartlettSphericity", x],
    "ICA.fit": () => [ICA, "fit", x, options],
    "ICA transform": () => [fitted(ICA), "transform", x],
    "ICA remove": () => [fitted(ICA), "remove", x, [0]],
    "ICA correlate": () => [fitted(ICA), "correlate", x, x.column(0)],
    "HighPass process": () => [
      new HighPass({ channels: d, sampleRate: 250, cutoff: 1 }),
      "process",
      x,
    ],
    filterSignals: () => [
      library,
      "filterSignals",
      x,
      { sampleRate: 250, highPass: 1, lowPass: 40 },
    ],
    "SFA.fit": () => [SFA, "fit", x, options],
    "SFA transform": () => [fitted(SFA), "transform", x],
    "SFA remove": () => [fitted(SFA), "remove", x, [0]],
    "SparseCoding.fit": () => [SparseCoding, "fit", x, manyAtoms],
    "SparseCoding transform": () => [dictionary(), "transform", x],
    "SparseCoding impute": () => [dictionary(), "impute", gappy],
    "SparseCoding sample": () => [dictionary(), "sample", n],
    "NMF.fit": () => [NMF, "fit", counts(), options],
    "NMF.fit, Poisson": () => [NMF, "fit", counts(), { ...options, loss: "poisson" }],
    "NMF transform": () => [
      NMF.fit(counts(), { ...options, maxIterations: 5 }),
      "transform",
      counts(),
    ],
    "SparseAutoencoder.fit": () => [SparseAutoencoder, "fit", x, { ...manyAtoms, nonzeros: k }],
    "VariationalAutoencoder.fit": () => [VariationalAutoencoder, "fit", x, options],
    "save and load": () => [saving, "copy", dictionary()],
    "separate, instantaneous": () => [audio, "separate", sound(), { sampleRate, ...quiet }],
    "separate, room": () => [audio, "separate", roomSound(), { sampleRate, mixing: "room" }],
    "LiveSeparator process": () => [live(Math.min(size.channels, 3)), "process", roomSound()],
    removeEcho: () => [audio, "removeEcho", ...roomSound().slice(0, 2), { sampleRate, ...quiet }],
    extractPatches: () => [image, "extractPatches", picture],
    learnAtoms: () => [image, "learnAtoms", picture, manyAtoms],
    approximate: () => [image, "approximate", picture, patchAtoms()],
    denoise: () => [image, "denoise", picture],
    inpaint: () => [image, "inpaint", picture, mask],
  };
}

/** With `warmOnly`, just the sync call on typed arrays. */
export async function surveyCalls({ warmOnly = false, only = "" } = {}) {
  await library.init({ threads: 1 });
  const briefly = (action) => time(action, { budgetMs: 100, leastRuns: 3 });
  const rows = [];
  for (const [sizeName, size] of Object.entries(SIZES)) {
    for (const [name, make] of Object.entries(callsAt(size))) {
      if (!new RegExp(only, "i").test(name)) continue;
      const [owner, method, first, ...rest] = make();
      const { ms, coldMs } = await briefly(() => owner[method](first, ...rest));
      const row = { name, sizeName, ms, coldMs };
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
