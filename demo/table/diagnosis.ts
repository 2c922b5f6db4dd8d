import {
  bartlettSphericityAsync,
  kmoAsync,
  LinearFactorsError,
  type Matrix,
  type ParallelAnalysis,
  parallelAnalysisAsync,
  type SamplingAdequacy,
  type Sphericity,
} from "linear-factors";
import type { Job } from "../kit/status.ts";

/** A check that these columns may not allow, as when one is constant. Then the reason is given. */
async function attempt<Result>(check: Promise<Result>): Promise<Result | string> {
  try {
    return await check;
  } catch (error) {
    if (error instanceof LinearFactorsError) return error.message;
    throw error;
  }
}

/** What can be said of the columns before any model is chosen. */
export interface Diagnosis {
  parallel: ParallelAnalysis | string;
  kmo: SamplingAdequacy | string;
  sphericity: Sphericity | string;
}

export async function diagnose(data: Matrix, { signal }: Job): Promise<Diagnosis> {
  return {
    parallel: await attempt(parallelAnalysisAsync(data, { signal })),
    kmo: await attempt(kmoAsync(data, { signal })),
    sphericity: await attempt(bartlettSphericityAsync(data, { signal })),
  };
}
