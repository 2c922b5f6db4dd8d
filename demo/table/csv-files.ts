// What each of the page's CSV files holds.
import { FactorAnalysis, type Matrix } from "linear-factors";
import { uniqueNames } from "../files/names.ts";
import { styleFor, writtenText } from "../files/table.ts";
import { asInFile, type CsvColumn, type CsvOptions } from "../files/write-csv.ts";
import { unusedName } from "../kit/format.ts";
import { best } from "../kit/lists.ts";
import type { Job } from "../kit/status.ts";
import type { Analysis } from "./analysis.ts";
import { type Dataset, emptyRowCount, otherColumns } from "./dataset.ts";
import type { Variable } from "./variables.ts";

export interface CsvFile {
  columns: (job: Job) => CsvColumn[] | Promise<CsvColumn[]>;
  options?: CsvOptions;
}

const columnOf = (matrix: Matrix, j: number) => matrix.column(j) as Float64Array;

/** A value for each case, put in the table's rows. The other rows get NaN. */
function inRows({ table, cases }: Dataset, values: ArrayLike<number>): Float64Array {
  const placed = new Float64Array(table.lines.length).fill(NaN);
  cases?.rows.forEach((row, i) => (placed[row] = values[i]));
  return placed;
}

/**
 * Figures for each case, in a row for every row of the file, beside the columns that were not
 * analysed. Rows are numbered where nothing else might tell them apart.
 */
export function fileOfCases(dataset: Dataset, figures: [string, ArrayLike<number>][]): CsvFile {
  const others = otherColumns(dataset);
  const given = [...others.map(({ name }) => name), ...figures.map(([name]) => name)];
  const { names } = uniqueNames(given, "Column");
  const isNumbered = others.length === 0 || emptyRowCount(dataset) > 0;
  const rowNumbers = isNumbered ? unusedName("Row", (name) => names.includes(name)) : undefined;
  const columns = () =>
    [...others, ...figures.map(([, values]) => ({ values: inRows(dataset, values) }))].map(
      (column, j) => ({ ...column, name: names[j] }),
    );
  return { columns, options: { blanks: dataset.table.blanks, rowNumbers } };
}

export function scoresFile({ dataset, names, scores }: Analysis): CsvFile {
  return fileOfCases(dataset, scores ? names.map((name, k) => [name, scores.column(k)]) : []);
}

export function loadingsFile({
  dataset,
  names,
  loadings,
  communalities,
  model,
}: Analysis): CsvFile {
  const intervals = model instanceof FactorAnalysis ? model.loadingIntervals : undefined;
  const columnsOf = (matrix: Matrix, suffix = "") =>
    names.map((name, k) => ({ name: name + suffix, values: columnOf(matrix, k) }));
  const columns = () => [
    { name: "column", words: dataset.names },
    ...columnsOf(loadings),
    ...(communalities ? [{ name: "communality", values: Float64Array.from(communalities) }] : []),
    ...(intervals
      ? [...columnsOf(intervals.lower, " lower"), ...columnsOf(intervals.upper, " upper")]
      : []),
  ];
  return { columns };
}

/** Its gaps take the estimates, or in a column of words the nearest answers. The rest is as written. */
function filledIn({ column, values, scale }: Variable, estimates: Float64Array): CsvColumn {
  const isFilled = (row: number) => Number.isNaN(values[row]) && !Number.isNaN(estimates[row]);
  if (!scale) {
    return {
      ...column,
      values: column.values.map((read, row) => (isFilled(row) ? estimates[row] : read)),
    };
  }
  const answers = [...scale.answers.values()].filter(({ value }) => !Number.isNaN(value));
  const words = Array.from(estimates, (estimate, row) =>
    isFilled(row)
      ? best(answers, ({ value }) => -Math.abs(value - estimate)).text
      : writtenText(column.written, row),
  );
  return { name: column.name, words };
}

/** The file as it was, header and all, with the ticked columns' gaps filled in. */
export function imputedFile({ dataset, impute }: Analysis): CsvFile {
  const { table, cases } = dataset;
  async function columns(job: Job): Promise<CsvColumn[]> {
    if (!cases) return table.columns;
    const filled = await impute(cases.data, job);
    return table.columns.map((column) => {
      const j = cases.variables.findIndex((variable) => variable.column === column);
      return j < 0 ? column : filledIn(cases.variables[j], inRows(dataset, filled.column(j)));
    });
  }
  return { columns, options: asInFile(table) };
}

/** What the copied code reads: only the numbers that were analysed, with commas, points and NA. */
export function dataFile({ dataset: { names, cases, matrix } }: Analysis): CsvFile {
  const valuesOf = (j: number) =>
    cases ? columnOf(cases.data, j) : Float64Array.from(matrix?.rows[j] ?? []);
  return {
    columns: () => names.map((name, j) => ({ name, values: valuesOf(j) })),
    options: { ...styleFor("."), missing: "NA" },
  };
}
