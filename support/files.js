// The site's samples, and the real data in the folder that LINEAR_FACTORS_DATA names.
import { Matrix } from "linear-factors";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import Papa from "papaparse";
import { PNG } from "pngjs";
import wavefile from "wavefile";
import { generator } from "./random.js";
import { atUnitPower, scene } from "./signals.js";

export const samplePath = (name) =>
  fileURLToPath(new URL(`../demo/samples/${name}`, import.meta.url));

export function dataPath(...parts) {
  const folder = process.env.LINEAR_FACTORS_DATA;
  if (!folder) throw new Error("Set LINEAR_FACTORS_DATA to the real data; see docs/building.md.");
  return join(folder, ...parts);
}

export const filesIn = (folder, pattern) =>
  readdirSync(folder)
    .filter((name) => pattern.test(name))
    .sort()
    .map((name) => join(folder, name));

export function readWav(path) {
  const wav = new wavefile.WaveFile(readFileSync(path));
  wav.toBitDepth("32f");
  const samples = wav.getSamples(false, Float32Array);
  return Array.isArray(samples) ? samples : [samples];
}

/** `keep` chooses the columns, by name and position. */
export function readCsv(path, keep = () => true) {
  const { data, meta } = Papa.parse(readFileSync(path, "utf8"), {
    header: true,
    skipEmptyLines: true,
  });
  return Matrix.fromRecords(data, meta.fields.filter(keep));
}

/** Floats: grey if the file is grey or `grey` is asked for, else RGB. */
export function readPng(path, { grey = false } = {}) {
  const { width, height, data: rgba, color } = PNG.sync.read(readFileSync(path));
  const channels = color && !grey ? 3 : 1;
  const luma = (at) => 0.2125 * rgba[at] + 0.7154 * rgba[at + 1] + 0.0721 * rgba[at + 2];
  const data = Float32Array.from({ length: width * height * channels }, (_, i) =>
    channels === 3 ? rgba[Math.floor(i / 3) * 4 + (i % 3)] : color ? luma(4 * i) : rgba[4 * i],
  );
  return { data, width, height, channels };
}

export const readVoices = (paths, length) =>
  paths.map((path) => atUnitPower(readWav(path)[0].subarray(0, length)));
export const realVoices = (length) => readVoices(filesIn(dataPath("speech"), /^[fm]_/), length);

/** Pairs of voices at equal power in the measured office, at least 45° apart. */
export function* officeScenes(count, seed = 1) {
  const voices = realVoices(160_000);
  const places = filesIn(dataPath("rooms"), /\.wav$/).map((path) => ({
    angle: Number(/az([+-]\d+)/.exec(path)[1]),
    responses: readWav(path),
  }));
  const { below } = generator(seed);
  for (let made = 0; made < count;) {
    const [a, b] = [voices[below(voices.length)], voices[below(voices.length)]];
    const [p, q] = [places[below(places.length)], places[below(places.length)]];
    if (a === b || Math.abs(p.angle - q.angle) < 45) continue;
    made++;
    yield scene([a, b], [p.responses, q.responses]);
  }
}

/** The 15 crops of real camera noise, as `{ noisy, clean }`. */
export const cameraCrops = () =>
  filesIn(dataPath("camera"), /_real\.png$/).map((path) => ({
    noisy: readPng(path),
    clean: readPng(path.replace(/_real\.png$/, "_mean.png")),
  }));
