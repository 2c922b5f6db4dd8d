// Filters. gaussian.js describes the form of a job.
import { filterSignals } from "linear-factors";
import { generator, matrix } from "../../support/random.js";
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
];
