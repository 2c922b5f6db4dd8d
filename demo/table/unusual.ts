// The rows that PCA finds unusual, whichever model is on the page, and the columns to blame.
import { PCA, type PCAOutliers } from "linear-factors";
import { sum } from "../kit/numbers.ts";
import type { Job } from "../kit/status.ts";
import type { Analysis } from "./analysis.ts";

/** The share of ordinary rows that count as unusual by chance. Each of the two tests has half. */
export const FALSE_ALARMS = 0.01;
const MOST_LISTED = 10;
const BLAMED = { most: 3, leastShare: 0.15 };

export interface UnusualRow {
  /** Among the cases. */
  index: number;
  /** By T², it follows the usual pattern a long way. By Q, it breaks the pattern. */
  kind: "extreme" | "off the pattern";
  pValue: number;
  blamed: { column: number; share: number }[];
}

export interface Unusual extends Pick<PCAOutliers, "t2" | "q" | "t2PValue" | "qPValue"> {
  /** The most unusual, from the top. */
  rows: UnusualRow[];
  /** Of all the unusual rows. */
  count: number;
  nComponents: number;
}

function blame(contributions: ArrayLike<number>): UnusualRow["blamed"] {
  const parts = Array.from(contributions, (part) => Math.max(0, part));
  const total = sum(parts);
  return parts
    .map((part, column) => ({ column, share: part / total }))
    .sort((a, b) => b.share - a.share)
    .filter(({ share }, rank) => rank === 0 || (rank < BLAMED.most && share >= BLAMED.leastShare));
}

export async function findUnusual(analysis: Analysis, robust: boolean, job: Job): Promise<Unusual> {
  const { cases, missing } = analysis.dataset;
  if (!cases) throw new Error("A matrix has no rows to judge.");
  const data = missing > 0 ? await analysis.impute(cases.data, job) : cases.data;
  const nComponents = Math.min(analysis.names.length, data.cols - 1);
  const { scale } = analysis.settings;
  const model = await PCA.fitAsync(data, { nComponents, scale, robust, ...job });
  const { contributions, t2Contributions, ...tests } = await model.outliersAsync(data, {
    signal: job.signal,
  });
  const { t2, q, t2PValue, qPValue } = tests;
  const pValueOf = (i: number) => 2 * Math.min(t2PValue[i], qPValue[i]);
  const unusual = [...t2.keys()]
    .filter((i) => pValueOf(i) < FALSE_ALARMS)
    .sort((a, b) => pValueOf(a) - pValueOf(b) || t2[b] + q[b] - t2[a] - q[a]);
  const rows = unusual.slice(0, MOST_LISTED).map((index): UnusualRow => {
    const isExtreme = t2PValue[index] < qPValue[index];
    return {
      index,
      kind: isExtreme ? "extreme" : "off the pattern",
      pValue: pValueOf(index),
      blamed: blame((isExtreme ? t2Contributions : contributions).row(index)),
    };
  });
  return { ...tests, rows, count: unusual.length, nComponents };
}
