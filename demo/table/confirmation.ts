// Tests the structure that was found, on rows that had no part in finding it.
import { FactorAnalysis, init, type Matrix } from "linear-factors";
import type { Table } from "../files/table.ts";
import { count, listNames } from "../kit/format.ts";
import { Random } from "../kit/random.ts";
import type { Job } from "../kit/status.ts";
import type { Analysis } from "./analysis.ts";
import { datasetOf, someColumns, someRows } from "./dataset.ts";
import { findPublishedMatrix } from "./published-matrix.ts";
import { fitOptions } from "./settings.ts";
import { membersOf } from "./subscales.ts";
import { type Meanings, variablesOf } from "./variables.ts";
import { findWordScales } from "./word-scales.ts";

export interface Confirmation {
  model: FactorAnalysis;
  /** By factor, its items. */
  pattern: Record<string, string[]>;
  /** A sentence on where the structure was found, and where it was tested. */
  design: string;
}

/** A factor with fewer than two items of its own cannot be tested, and is left out. */
function patternOf(loadings: Matrix, { names, dataset }: Analysis): Confirmation["pattern"] {
  const factors = membersOf(loadings)
    .map((members, k) => [names[k], members.map(({ index }) => dataset.names[index])] as const)
    .filter(([, items]) => items.length >= 2);
  if (factors.length === 0) throw new Error("No factor has two items of its own to confirm.");
  return Object.fromEntries(factors);
}

function confirm(data: Matrix, pattern: Confirmation["pattern"], { settings }: Analysis, job: Job) {
  const items = Object.values(pattern).flat();
  const columns = items.map((name) => data.featureNames?.indexOf(name) ?? -1);
  const { correlation } = settings;
  return FactorAnalysis.fitAsync(someColumns(data, columns), { pattern, correlation, ...job });
}

/** The same halves every time. */
function halvesOf(data: Matrix): Matrix[] {
  const random = new Random();
  const keys = Array.from({ length: data.rows }, () => random.uniform());
  const order = [...keys.keys()].sort((a, b) => keys[a] - keys[b]);
  return [order.splice(data.rows >> 1), order].map((rows) => someRows(data, rows));
}

export async function confirmOnHalf(analysis: Analysis, job: Job): Promise<Confirmation> {
  if (!analysis.dataset.cases) throw new Error("A matrix cannot be split. Open a second file.");
  const [first, second] = halvesOf(analysis.dataset.cases.data);
  const options = fitOptions({ ...analysis.settings, hasIntervals: false }).FactorAnalysis;
  const explored = await FactorAnalysis.fitAsync(first, { ...options, ...job });
  await init();
  const pattern = patternOf(explored.alignTo(analysis.loadings).standardizedLoadings, analysis);
  const design =
    `The items were assigned to factors afresh in a random half of the rows (n = ${first.rows}), ` +
    `and that structure was tested in the other half (n = ${second.rows}).`;
  return { model: await confirm(second, pattern, analysis, job), pattern, design };
}

/** The second file's columns are matched by name, and its cells read as the first one's are. */
export async function confirmOnTable(
  analysis: Analysis,
  fileName: string,
  table: Table,
  meanings: Meanings,
  job: Job,
): Promise<Confirmation> {
  if (findPublishedMatrix(table)) throw new Error(`${fileName} is a matrix. The rows are needed.`);
  const pattern = patternOf(analysis.loadings, analysis);
  const earlier = analysis.dataset.cases?.variables.flatMap(({ scale }) => scale ?? []);
  const variables = variablesOf(table, await findWordScales(table, job, earlier), meanings);
  const items = Object.values(pattern).flat();
  const absent = items.filter((item) => !variables.some(({ name }) => name === item));
  if (absent.length > 0) {
    throw new Error(`${fileName} has no column of numbers or answers named ${listNames(absent)}.`);
  }
  const shared = variables.filter(({ name }) => items.includes(name));
  const { input, nSamples } = datasetOf(fileName, table, shared);
  const design = `The structure was tested in the ${count(nSamples, "row")} of ${fileName}.`;
  return { model: await confirm(input as Matrix, pattern, analysis, job), pattern, design };
}
