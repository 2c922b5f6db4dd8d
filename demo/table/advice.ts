import { count, listNames, percent } from "../kit/format.ts";
import { countOf } from "../kit/lists.ts";
import { indexOfLargest, sum } from "../kit/numbers.ts";
import { variance } from "../files/series.ts";
import type { Note } from "../files/table.ts";
import { type Analysis, describeRedundant, nounOf } from "./analysis.ts";
import { type Dataset, emptyRowCount } from "./dataset.ts";
import { treatmentOfGaps } from "./method.ts";
import { SALIENT } from "./subscales.ts";

const FEWEST_ROWS_PER_COLUMN = 5;
const LOWEST_COMMUNALITY = 0.2;

type Remark = string | false;

function missingCells(analysis: Analysis): Remark {
  const { cases, missing } = analysis.dataset;
  if (!cases || missing === 0) return false;
  const incomplete = countOf(cases.data, (row) => row.some(Number.isNaN));
  const cells = `${count(missing, "cell is", "cells are")} missing, in ${count(incomplete, "row")}`;
  return `${cells}. No row is dropped for that: ${treatmentOfGaps(analysis)}.`;
}

function emptyRows(dataset: Dataset): Remark {
  const empty = emptyRowCount(dataset);
  return (
    empty > 0 &&
    `${count(empty, "row has", "rows have")} no value in the ticked columns, and so no scores. ` +
      "The downloads keep every row in its place."
  );
}

function mostlyMissing({ cases, table }: Dataset): Remark {
  const gappy = cases?.variables.filter(({ missing }) => missing > table.lines.length / 2) ?? [];
  const names = gappy.map(({ name }) => name);
  return names.length > 0 && `Over half the cells are missing in ${listNames(names)}.`;
}

function tooFewRows({ nSamples, names }: Dataset): Remark {
  return (
    nSamples < FEWEST_ROWS_PER_COLUMN * names.length &&
    `${count(nSamples, "row")} are few for ${names.length} columns: another sample could give other loadings.`
  );
}

function dominantColumn({ dataset: { cases }, settings }: Analysis): Remark {
  const isParts = settings.model === "NMF";
  if (!cases || (settings.scale && !isParts)) return false;
  const variances = cases.variables.map(({ values }) => variance(values));
  const largest = indexOfLargest(variances);
  const share = variances[largest] / sum(variances);
  const remedy = isParts
    ? "NMF suits columns that share one unit."
    : "If the columns have different units, standardize them.";
  return (
    share > 0.8 &&
    `${cases.variables[largest].name} alone has ${percent(share, 1)} of the variance, ` +
      `so it decides the result. ${remedy}`
  );
}

function countedTwice({ diagnosis: { redundant } }: Analysis): Remark {
  return redundant.length > 0 && `${describeRedundant(redundant)} So the same thing counts twice.`;
}

function weakStructure(analysis: Analysis): Remark[] {
  const { dataset, names, loadings, communalities, settings } = analysis;
  if (settings.model !== "FactorAnalysis" || !communalities) return [];
  const apart = dataset.names.filter((_, j) => communalities[j] < LOWEST_COMMUNALITY);
  const thin = names.filter(
    (_, k) => loadings.column(k).filter((w) => Math.abs(w) >= SALIENT).length < 3,
  );
  return [
    apart.length > 0 &&
      `The ${nounOf(analysis)}s explain under ${percent(LOWEST_COMMUNALITY)} of ${listNames(apart)}. Such columns have little in common with the rest.`,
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
    ...notes("warning", [
      tooFewRows(dataset),
      mostlyMissing(dataset),
      dominantColumn(analysis),
      countedTwice(analysis),
    ]),
    ...notes("info", [emptyRows(dataset), missingCells(analysis), ...weakStructure(analysis)]),
  ];
}
