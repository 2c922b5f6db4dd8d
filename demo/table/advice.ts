import { count, listNames, percent } from "../kit/format.ts";
import { indexOfLargest, sum } from "../kit/numbers.ts";
import { variance } from "../files/series.ts";
import type { Column, Note } from "../files/table.ts";
import { type Analysis, nounOf } from "./analysis.ts";
import type { Dataset } from "./dataset.ts";
import { SALIENT } from "./heat-map.ts";

const FEWEST_ROWS_PER_COLUMN = 5;
const LOWEST_COMMUNALITY = 0.2;

type Remark = string | false;

function missingCells({ dataset, settings }: Analysis): Remark {
  const { data, columns, missing } = dataset;
  if (missing === 0) return false;
  const gaps = new Int32Array(data.rows);
  for (const { values } of columns)
    values.forEach((value, row) => (gaps[row] += +Number.isNaN(value)));
  const incomplete = gaps.filter(Boolean).length;
  const empty = gaps.filter((gap) => gap === data.cols).length;
  return (
    `${count(missing, "cell is", "cells are")} missing, in ${count(incomplete, "row")}. No row is dropped: ` +
    (settings.model === "PCA"
      ? "probabilistic PCA fills them in before PCA runs, which flatters the variance explained."
      : "the model uses whatever each row has.") +
    (empty > 0 ? ` ${count(empty, "row has", "rows have")} no values, and so average scores.` : "")
  );
}

function mostlyMissing({ data, columns }: Dataset): Remark {
  const names = columns.filter(({ missing }) => missing > data.rows / 2).map(({ name }) => name);
  return names.length > 0 && `Over half the cells are missing in ${listNames(names)}.`;
}

/** Whole, or as one triangle. Then its last column is constant, so unticked columns count too. */
function isSymmetricMatrix(columns: Column[]): boolean {
  const mirrors = (a: number, b: number) => a === b || Number.isNaN(a) !== Number.isNaN(b);
  return (
    columns[0].values.length === columns.length &&
    columns.every(({ values }, j) => values.every((x, i) => mirrors(x, columns[i].values[j])))
  );
}

function tooFewRows({ data: { rows, cols }, table, columns }: Dataset): Remark {
  if ([columns, table.columns.filter(({ isNumeric }) => isNumeric)].some(isSymmetricMatrix)) {
    return "This looks like a correlation or covariance matrix, but it is analysed as if each row were a case. Open the raw data instead.";
  }
  return (
    rows < FEWEST_ROWS_PER_COLUMN * cols &&
    `${count(rows, "row")} are few for ${cols} columns: another sample could give other loadings.`
  );
}

function dominantColumn({ dataset: { columns }, communalities }: Analysis): Remark {
  if (communalities) return false;
  const variances = columns.map(({ values }) => variance(values));
  const largest = indexOfLargest(variances);
  const share = variances[largest] / sum(variances);
  return (
    share > 0.8 &&
    `${columns[largest].name} alone has ${percent(share, 1)} of the variance, ` +
      "so it decides the result. If the columns have different units, standardize them."
  );
}

function weakStructure(analysis: Analysis): Remark[] {
  const { dataset, names, loadings, communalities, settings } = analysis;
  if (settings.model !== "FactorAnalysis" || !communalities) return [];
  const apart = dataset.columns.filter((_, j) => communalities[j] < LOWEST_COMMUNALITY);
  const thin = names.filter(
    (_, k) => loadings.column(k).filter((w) => Math.abs(w) >= SALIENT).length < 3,
  );
  return [
    apart.length > 0 &&
      `The ${nounOf(analysis)}s explain under ${percent(LOWEST_COMMUNALITY)} of ${listNames(apart.map(({ name }) => name))}. Such columns have little in common with the rest.`,
    thin.length > 0 &&
      `Fewer than three columns load on ${listNames(thin)}, which is too few to pin a factor down.`,
  ];
}

/** What a statistician would point out about this analysis. */
export function adviceOn(analysis: Analysis): Note[] {
  const { dataset } = analysis;
  const notes = (tone: Note["tone"], remarks: Remark[]) =>
    remarks.flatMap((message) => (message ? [{ tone, message }] : []));
  return [
    ...notes("warning", [tooFewRows(dataset), mostlyMissing(dataset), dominantColumn(analysis)]),
    ...notes("info", [missingCells(analysis), ...weakStructure(analysis)]),
  ];
}
