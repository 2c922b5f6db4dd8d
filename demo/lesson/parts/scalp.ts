import type { Matrix } from "linear-factors";
import { eegSources, SAMPLE_RATE } from "../../samples/simulations.ts";
import { standardized } from "./numbers.ts";
import { mix } from "./simulate.ts";

export const ELECTRODES = ["Fp1", "Fp2", "C3", "C4", "O1", "O2"];

/** Microvolts at each electrode per unit of: blinks, heartbeat, and four rhythms of the brain. */
const LOADINGS = [
  [24, 2, 1, 1, 2, 9],
  [22, -3, 1, 2, 1, 8],
  [7, 8, 4, 10, 2, 5],
  [6, -9, 4, 2, 10, 4],
  [2, 7, 12, 4, 1, 1],
  [2, -6, 11, 1, 5, 2],
];

export interface Recording {
  sampleRate: number;
  recorded: Matrix;
  /** What would have been recorded without blinks or heartbeat. */
  clean: Matrix;
  blinks: number[];
  heartbeat: number[];
}

/** A minute of EEG, from six of the simulated sources. */
export function simulateScalp(): Recording {
  const courses = eegSources().map(({ course }) => standardized(course));
  const [blinks, , heartbeat] = courses;
  const rhythms = courses.slice(5, 9);
  const brainOnly = LOADINGS.map((row) => row.slice(2));
  return {
    sampleRate: SAMPLE_RATE,
    recorded: mix(LOADINGS, [blinks, heartbeat, ...rhythms]),
    clean: mix(brainOnly, rhythms),
    blinks,
    heartbeat,
  };
}
