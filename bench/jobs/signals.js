// Filters, and cleaning an EEG. gaussian.js describes the form of a job.
import { cleanEeg, filterSignals } from "linear-factors";
import { dataPath, readCsv } from "../../support/files.js";
import { generator, matrix } from "../../support/random.js";
import { hasRealData } from "../inputs.js";
import { python } from "../peers/native.js";

export const signalJobs = [
  {
    title: "Zero-phase band-pass, 100,000 × 64",
    target: 2,
    measure: "RMS, away from the ends",
    prepare() {
      const x = matrix(100_000, 64, generator(1).normal);
      return {
        ours: () => ({ filtered: filterSignals(x, { sampleRate: 250, highPass: 1, lowPass: 40 }) }),
        peer: () => python("band_pass", { x, rate: 250, low: 1, high: 40 }),
        quality({ filtered }) {
          const inner = filtered.data.subarray(5000 * 64, -5000 * 64);
          return Math.sqrt(inner.reduce((sum, value) => sum + value ** 2, 0) / inner.length);
        },
        suffices: (ours, theirs) => Math.abs(ours - theirs) < 1e-10,
      };
    },
  },
  {
    title: "Cleaning a 64-channel EEG × 19,920, from the raw rows",
    measure: "share of Fp1's power left, above 1 Hz",
    lacks: () => (hasRealData ? undefined : "the real data"),
    prepare() {
      const x = readCsv(dataPath("eeg", "S001R03.csv"));
      const forehead = x.featureNames.indexOf("Fp1");
      const powerIn = (data) =>
        filterSignals(data, { sampleRate: 160, highPass: 1 })
          .column(forehead)
          .reduce((sum, value) => sum + value ** 2, 0);
      return {
        ours: () => cleanEeg(x, { sampleRate: 160 }),
        peer: () => python("clean_eeg", { x, rate: 160, forehead }),
        quality: ({ data }) => powerIn(data) / powerIn(x),
        suffices: (ours, theirs) => ours <= theirs + 0.02,
      };
    },
  },
];
