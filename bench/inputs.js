// The benchmark's data: real where LINEAR_FACTORS_DATA is set, else the site's samples and simulations.
import { HighPass, Matrix } from "linear-factors";
import { extractPatches } from "linear-factors/image";
import { throughCamera } from "../support/camera.js";
import { tiled } from "../support/images.js";
import * as files from "../support/files.js";
import { generator, table } from "../support/random.js";
import { babble, mix, scene, simulatedResponses } from "../support/signals.js";

export const hasRealData = Boolean(process.env.LINEAR_FACTORS_DATA);

const simulatedVoices = (count, length) =>
  Array.from({ length: count }, (_, k) => babble(length, 16_000, k));
export const voices = (count, length) =>
  (hasRealData ? files.realVoices(length) : simulatedVoices(10, length)).slice(10 - count);

export function mixedVoices(count) {
  const mixing = table(count, count, generator(count).normal);
  return { x: Matrix.fromColumns(mix(mixing, voices(count, 208_000))), mixing };
}

export function eeg() {
  const raw = hasRealData
    ? files.readCsv(files.dataPath("eeg", "S001R03.csv"))
    : Matrix.fromColumns(
        mix(table(64, 64, generator(1).normal), simulatedVoices(64, 19_920)).map((channel) =>
          Float64Array.from(channel),
        ),
      );
  return new HighPass({ channels: 64, sampleRate: 160, cutoff: 1 }).process(raw);
}

export function simulatedScenes(count, { spacing, rt60 }) {
  const talkers = voices(10, 160_000);
  const { below } = generator(7);
  return Array.from({ length: count }, (_, i) => {
    const angle = below(70) - 70;
    const responses = simulatedResponses({
      angles: [angle, angle + 45 + below(25)],
      spacing,
      rt60,
      sampleRate: 16_000,
    });
    return scene([talkers[i % 10], talkers[(i + 1 + below(9)) % 10]], responses);
  });
}

export const roomScenes = (count) =>
  hasRealData
    ? [...files.officeScenes(count)]
    : simulatedScenes(count, { spacing: 0.15, rt60: 0.3 });

export const photographPaths = () =>
  hasRealData
    ? files.filesIn(files.dataPath("images"), /png$/)
    : files.filesIn(files.samplePath(""), /png$/);

/** Real crops, each with the mean of many shots, or else the site's photograph through a simulated camera. */
export async function cameraCrops() {
  if (hasRealData) return files.cameraCrops();
  const photograph = files.readPng(files.samplePath("chelsea.png"));
  return Promise.all([1, 2, 3, 4].map((seed) => throughCamera(photograph, { quality: 95, seed })));
}

/** Four crops side by side. The real ones are from one camera, and full of detail. */
export async function cameraPhotograph() {
  const crops = (await cameraCrops()).slice(hasRealData ? 6 : 0).slice(0, 4);
  return Object.fromEntries(
    ["noisy", "clean"].map((side) => [
      side,
      tiled(
        crops.map((crop) => crop[side]),
        2,
      ),
    ]),
  );
}

export const testImage = () =>
  files.readPng(
    hasRealData ? files.dataPath("images", "barbara512.png") : files.samplePath("camera.png"),
  );

/** Grey 8 × 8 patches with the mean removed and unit norm, taken in turn from each photograph. */
export function patches(count, seed) {
  const sets = photographPaths()
    .filter((path) => !/barbara|house/.test(path))
    .map((path) =>
      extractPatches(files.readPng(path, { grey: true }), {
        count,
        seed,
        removeMean: true,
        normalize: true,
      }),
    );
  const rows = Array.from({ length: count * 2 }, (_, i) => sets[i % sets.length].row(i >> 1));
  return Matrix.from(rows.filter((row) => row.some(Boolean)).slice(0, count));
}
