// A table that is a correlation or covariance matrix, whole or as one triangle.
import { type Column, type Table, writtenText } from "../files/table.ts";

export interface PublishedMatrix {
  kind: "correlation" | "covariance";
  names: string[];
  /** Whole and symmetric. */
  rows: number[][];
}

const FEWEST_VARIABLES = 3;

/** The whole matrix, if each entry is given once, or twice alike. The diagonal may be missing. */
function mirrored(columns: (Column | undefined)[]): number[][] | undefined {
  const at = (i: number, j: number) => columns[j]?.values[i] ?? NaN;
  const rows: number[][] = [];
  for (const i of columns.keys()) {
    const row = columns.map((_, j) => (Number.isNaN(at(i, j)) ? at(j, i) : at(i, j)));
    const differs = (value: number, j: number) =>
      Math.abs(value - at(j, i)) > 1e-9 * Math.abs(value);
    if (row.some((value, j) => j !== i && (Number.isNaN(value) || differs(value, j)))) return;
    rows.push(row);
  }
  return rows;
}

function matrixOf(columns: (Column | undefined)[]): Omit<PublishedMatrix, "names"> | undefined {
  const given = mirrored(columns);
  if (!given) return undefined;
  // Papers leave the diagonal out, or put reliabilities there in brackets, which read as negative.
  const isCorrelation = given.every((row, i) => Math.abs(row[i] - 1) < 1e-9 || !(row[i] >= 0));
  const rows = isCorrelation ? given.map((row, i) => row.with(i, 1)) : given;
  const isBounded = rows.every(
    (row, i) => row[i] > 0 && row.every((value, j) => value ** 2 <= row[i] * rows[j][j]),
  );
  return isBounded ? { kind: isCorrelation ? "correlation" : "covariance", rows } : undefined;
}

/** The rows' names if they have some, since a paper's columns are only numbered. */
function namesOf(table: Table, columns: (Column | undefined)[], first: number): string[] {
  const labels = table.columns.slice(0, first).find(({ isNumeric }) => !isNumeric);
  const rowNames = labels && columns.map((_, row) => writtenText(labels.written, row));
  if (rowNames?.every(Boolean) && new Set(rowNames).size === columns.length) return rowNames;
  return columns.map((column, j) => column?.name ?? `Variable ${j + 1}`);
}

/** Other columns, such as means, may stand on either side. An empty last column may be absent. */
export function findPublishedMatrix(table: Table): PublishedMatrix | undefined {
  const { length } = table.lines;
  if (length < FEWEST_VARIABLES) return undefined;
  for (let first = 0; first + length <= table.columns.length + 1; first++) {
    const columns = Array.from({ length }, (_, j) => table.columns.at(first + j));
    const matrix = matrixOf(columns);
    if (matrix) return { ...matrix, names: namesOf(table, columns, first) };
  }
  return undefined;
}
