import {
  bartlettSphericityAsync,
  kmoAsync,
  LinearFactorsError,
  type Matrix,
  type ParallelAnalysis,
  parallelAnalysisAsync,
  PCA,
  type SamplingAdequacy,
  type Sphericity,
} from "linear-factors";
import { isConstant } from "../files/series.ts";
import { best } from "../kit/lists.ts";
import type { Job } from "../kit/status.ts";
import { forVisitors } from "../kit/wording.ts";
import { type Dataset, someColumns, someRows } from "./dataset.ts";
import type { Settings } from "./settings.ts";

/** A check that these columns may not allow, as when one is constant. Then the reason is given. */
export async function attempt<Result>(check: Promise<Result>): Promise<Result | string> {
  try {
    return await check;
  } catch (error) {
    if (error instanceof LinearFactorsError) return forVisitors(error);
    throw error;
  }
}

/** What can be said of the columns before any model is chosen. */
export interface Diagnosis {
  parallel: ParallelAnalysis | string;
  kmo: SamplingAdequacy | string;
  sphericity: Sphericity | string;
  /** The columns that are totals or copies of others. */
  redundant: string[];
}

const MOST_REDUNDANT = 20;
/** More complete rows add no certainty. With no more rows than columns, any column is redundant. */
const ROWS_PER_COLUMN = { most: 50, fewest: 1.5 };

/**
 * Full PCA spans the data, so a column's loadings fall short of length 1 by its part in any exact
 * relation. Once standardized, a total has the largest part. Of two copies, the later is taken.
 */
async function findRedundant(data: Matrix, { signal }: Job): Promise<string[]> {
  const complete: number[] = [];
  for (let row = 0; row < data.rows && complete.length < ROWS_PER_COLUMN.most * data.cols; row++) {
    if (!data.row(row).some(Number.isNaN)) complete.push(row);
  }
  if (complete.length < ROWS_PER_COLUMN.fewest * data.cols + 2) return [];
  const rows = someRows(data, complete);
  let kept = [...Array(rows.cols).keys()].filter(
    (j) => !isConstant(rows.column(j) as Float64Array),
  );
  const redundant: string[] = [];
  while (kept.length > 1 && redundant.length < MOST_REDUNDANT) {
    const options = { scale: true, signal, onWarning() {} };
    const { loadings } = await PCA.fitAsync(someColumns(rows, kept), options);
    if (loadings.cols === kept.length) break;
    const worst = kept[best([...kept.keys()], (i) => 1e-9 * i - Math.hypot(...loadings.row(i)))];
    redundant.push(data.featureNames?.[worst] ?? "");
    kept = kept.filter((j) => j !== worst);
  }
  return redundant;
}

export async function diagnose(
  { input, cases }: Dataset,
  correlation: Settings["correlation"],
  job: Job,
): Promise<Diagnosis> {
  // The fit will give the same warnings.
  const quiet = { signal: job.signal, onWarning() {} };
  const { onProgress } = job;
  const parallel = await attempt(
    parallelAnalysisAsync(input, { correlation, ...quiet, onProgress }),
  );
  const kmo = await attempt(kmoAsync(input, { correlation, ...quiet }));
  const sphericity = await attempt(bartlettSphericityAsync(input, quiet));
  return {
    parallel,
    kmo,
    sphericity,
    redundant: cases ? await findRedundant(cases.data, job) : [],
  };
}
