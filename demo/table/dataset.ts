import { Matrix, Moments } from "linear-factors";
import type { Column, Table } from "../files/table.ts";
import { countOf } from "../kit/lists.ts";
import { scaleLevels } from "./levels.ts";
import type { PublishedMatrix } from "./published-matrix.ts";
import type { Variable } from "./variables.ts";

/** The rows that have a value in some ticked column. */
export interface Cases {
  data: Matrix;
  /** Where each is in the table. */
  rows: number[];
  variables: Variable[];
}

/** The columns that the visitor ticked, ready for a model. */
export interface Dataset {
  fileName: string;
  table: Table;
  names: string[];
  input: Matrix | Moments;
  nSamples: number;
  /** Of cells, in the rows that are analysed. */
  missing: number;
  /** Whether every column could hold answers on a scale. */
  isOrdinal: boolean;
  isNonnegative: boolean;
  /** It has one of these two. */
  cases?: Cases;
  matrix?: PublishedMatrix;
}

const FEWEST_ROWS = 3;

function requireTwo({ length }: unknown[]): void {
  if (length < 2) throw new Error("Tick at least two columns.");
}

/** Some of a matrix's rows, as a matrix. */
export function someRows(matrix: Matrix, rows: number[]): Matrix {
  const { cols, featureNames } = matrix;
  const data = new Float64Array(rows.length * cols);
  rows.forEach((row, i) => data.set(matrix.data.subarray(row * cols, (row + 1) * cols), i * cols));
  return new Matrix({ data, rows: rows.length, cols, featureNames });
}

/** Some of a matrix's columns, as a matrix. */
export function someColumns(matrix: Matrix, columns: number[]): Matrix {
  const featureNames = matrix.featureNames && columns.map((j) => matrix.featureNames?.[j] ?? "");
  return Matrix.fromColumns(
    columns.map((j) => matrix.column(j)),
    { featureNames },
  );
}

export function datasetOf(fileName: string, table: Table, variables: Variable[]): Dataset {
  requireTwo(variables);
  const names = variables.map(({ name }) => name);
  const columns = variables.map(({ values }) => values);
  const all = Matrix.fromColumns(columns, { featureNames: names });
  const rows = [...table.lines.keys()].filter((row) => columns.some((c) => !Number.isNaN(c[row])));
  if (rows.length < FEWEST_ROWS) throw new Error("Three or more rows with values are needed.");
  const data = rows.length < all.rows ? someRows(all, rows) : all;
  return {
    fileName,
    table,
    names,
    input: data,
    nSamples: rows.length,
    missing: countOf(data.data, Number.isNaN),
    isOrdinal: columns.every(scaleLevels),
    isNonnegative: !data.data.some((value) => value < 0),
    cases: { data, rows, variables },
  };
}

export function datasetOfMatrix(
  fileName: string,
  table: Table,
  whole: PublishedMatrix,
  names: string[],
  nSamples: number,
): Dataset {
  requireTwo(names);
  const kept = names.map((name) => whole.names.indexOf(name));
  const rows = kept.map((i) => kept.map((j) => whole.rows[i][j]));
  return {
    fileName,
    table,
    names,
    input: Moments.fromCovariance(Matrix.from(rows, { featureNames: names }), { nSamples }),
    nSamples,
    missing: 0,
    isOrdinal: false,
    isNonnegative: false,
    matrix: { kind: whole.kind, names, rows },
  };
}

/** The table's columns that were not analysed. */
export function otherColumns({ table, cases }: Dataset): Column[] {
  const analysed = new Set(cases?.variables.map(({ column }) => column));
  return table.columns.filter((column) => !analysed.has(column));
}

/** The rows of the file that have no value in any ticked column, and so are not analysed. */
export function emptyRowCount({ table, cases }: Dataset): number {
  if (!cases) return 0;
  const blank = countOf(table.blanks, ({ isEmptyLine }) => !isEmptyLine);
  return table.lines.length - cases.rows.length + blank;
}
