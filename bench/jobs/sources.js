// ICA and room separation. gaussian.js describes the form of a job.
import { ICA, Matrix } from "linear-factors";
import { separate } from "linear-factors/audio";
import { dot, mean, sum, transpose } from "../../support/algebra.js";
import { asFloats } from "../../support/random.js";
import { meanGain, meanSir } from "../../support/signals.js";
import { eeg, mixedVoices, roomScenes } from "../inputs.js";
import * as javascript from "../peers/javascript.js";
import { python } from "../peers/native.js";

const quiet = { onWarning() {} };

const voicesJob = (count, target, peer = (x) => python("fastica", { x })) => ({
  title: `ICA, ${count} mixed voices × 208,000, float`,
  target,
  measure: "SIR, dB",
  prepare() {
    const { x, mixing } = mixedVoices(count);
    return {
      ours: () => ICA.fit(x),
      peer: () => peer(x),
      quality: ({ unmixing }) => meanSir(unmixing.toArray(), mixing),
      suffices: (ours, theirs) => ours >= theirs - 0.5,
    };
  },
});

/** Each of unit variance. */
function sourcesOf(x, unmixing) {
  const rows = x.toArray();
  return unmixing.toArray().map((filter) => {
    const raw = rows.map((row) => row.reduce((total, value, j) => total + value * filter[j], 0));
    const centre = mean(raw);
    const centred = Float64Array.from(raw, (value) => value - centre);
    const spread = Math.sqrt(dot(centred, centred) / centred.length);
    return centred.map((value) => value / spread);
  });
}

/** The largest entry of the relative gradient, in the orthogonal or in the extended Infomax model. */
function gradientNorm(sources, ortho) {
  const average = (a, b) => a.reduce((total, value, t) => total + value * b[t], 0) / a.length;
  const relative = sources.map((y) => {
    const signAt = (scale) => {
      const g = y.map((value) => Math.tanh(scale * value));
      return { g, sign: Math.sign((1 - average(g, g)) * scale - average(g, y)) };
    };
    let scale = 1;
    // Infomax's own scale solves E[ψ(y) y] = 1.
    for (let step = 0; !ortho && step < 40; step++) {
      const { g, sign } = signAt(scale);
      scale /= (scale ** 2 + sign * scale * average(g, y)) ** (sign > 0 ? 0.55 : 0.35);
    }
    const { g, sign } = signAt(scale);
    const score = g.map((value, t) => sign * value + (ortho ? 0 : scale * y[t]));
    return { scale, row: sources.map((other) => average(score, other)) };
  });
  const entries = relative.map(({ row }) => row.map((value, j) => value * relative[j].scale));
  const other = ortho
    ? transpose(entries)
    : entries.map((row, i) => row.map((_, j) => Number(i === j)));
  return Math.max(
    ...entries.flatMap((row, i) => row.map((value, j) => Math.abs(value - other[i][j]))),
  );
}

const picardJob = (algorithm) => ({
  title: `ICA, 64-channel EEG × 19,920, "${algorithm}"`,
  target: 3,
  measure: "gradient",
  prepare() {
    const x = eeg();
    const ortho = algorithm === "picard";
    return {
      ours: () => ICA.fit(x, { algorithm, ...quiet }),
      peer: () => python("picard", { x, ortho }),
      quality: ({ unmixing }) => gradientNorm(sourcesOf(x, unmixing), ortho),
      suffices: (ours) => ours <= 1e-7,
    };
  },
});

const logcosh = (y) =>
  mean(y.map((value) => Math.abs(value) + Math.log1p(Math.exp(-2 * Math.abs(value))) - Math.LN2));

/** The EEG has many local optima, so the contrast that either side reaches varies with its seed. */
const defaultEegJob = (title, seeds) => ({
  title,
  target: 1,
  measure: "contrast",
  prepare() {
    const x = asFloats(eeg());
    const contrastOf = ({ unmixing, report }) =>
      report?.converged === false
        ? NaN
        : sum(sourcesOf(x, unmixing).map((y) => Math.abs(logcosh(y) - 0.3745672075)));
    return {
      ours: () => seeds.map((seed) => ICA.fit(x, { seed, ...quiet })),
      peer() {
        const runs = seeds.map((seed) => python("fastica", { x, seed }));
        return {
          ...runs[0],
          ms: sum(runs.map(({ ms }) => ms)),
          result: runs.map(({ result }) => result),
        };
      },
      quality: (fits) => mean(fits.map(contrastOf)),
      suffices: (ours, theirs) => ours >= 0.995 * theirs,
    };
  },
});

export const roomPeer = ({ channels }, settings) =>
  python("room", { channels: Matrix.from(channels), ...settings });
export const gainIn = ({ channels, truths }, sources) =>
  meanGain(sources.toArray?.() ?? sources, truths, channels[0]);

export const sourceJobs = [
  voicesJob(4, 2),
  voicesJob(8, 2),
  picardJob("picard"),
  picardJob("infomax"),
  defaultEegJob(
    "ICA, the same EEG, defaults, float, 10 seeds in turn",
    [0, 1, 2, 3, 4, 5, 6, 7, 8, 9],
  ),
  {
    title: "Room separation, 2 voices, 10 s",
    target: 3,
    measure: "SI-SDR gain, dB",
    prepare() {
      const [scene] = roomScenes(1);
      return {
        ours: () => separate(scene.channels, { sampleRate: 16_000 }),
        peer: () => roomPeer(scene, { method: "ilrma", frame: 4096 }),
        quality: ({ sources }) => gainIn(scene, sources),
        suffices: (ours, theirs) => ours >= theirs,
      };
    },
  },
];

export const sourceJavascriptJobs = [voicesJob(4, 20, javascript.fastIca)];
