// Finds the line, or the two lines, that name the columns.
import { count } from "../kit/format.ts";
import { best, countOf } from "../kit/lists.ts";
import { isNumber, isWord, parseNumber } from "./cells.ts";
import type { Row } from "./rows.ts";
import { type Note, quote, ReadError } from "./table.ts";

/** Tells data from names. A word that is an answer, such as "Agree", is data. */
export interface CellTests {
  isValue: (cell: string) => boolean;
  isName: (cell: string) => boolean;
}

/** A line of JSON objects, which survey tools write below the names for their own use. */
const isForMachines = ({ cells }: Row) => cells.every((cell) => /^(\{.*\})?$/.test(cell));

/**
 * Whether a row's numbers are names, such as years, wavelengths or 0, 1, 2… It takes two signs.
 * One is even spacing, one is being unlike the numbers below, and each word among them is one.
 */
function isNumberedHeader(first: Row, below: Row[], numeric: number[]): boolean {
  const valueAt = (row: Row, j: number) => parseNumber(row.cells[j] ?? "")?.value ?? NaN;
  const named = numeric.filter((j) => isNumber(first.cells[j] ?? ""));
  const heads = named.map((j) => valueAt(first, j));
  const steps = heads.slice(1).map((head, i) => head - heads[i]);
  const isEven = steps.length >= 2 && steps.every((step) => Math.abs(step / steps[0] - 1) < 0.25);
  const unlike = countOf(named, (j) => {
    const head = valueAt(first, j);
    const values = below.map((row) => valueAt(row, j)).filter(Number.isFinite);
    const isOnlyWhole = Number.isInteger(head) && !values.some(Number.isInteger);
    return isOnlyWhole || head < Math.min(...values) || head > Math.max(...values);
  });
  const words = countOf(numeric, (j) => isWord(first.cells[j] ?? ""));
  return Number(isEven) + Number(unlike > heads.length / 2) + words >= 2;
}

/** `numeric` lists the columns that hold values. */
export function findHeader(rows: Row[], numeric: number[], tests: CellTests): Row | undefined {
  const { isValue, isName } = tests;
  const share = (row: Row, test: (cell: string) => boolean) =>
    countOf(numeric, (j) => test(row.cells[j] ?? "")) / numeric.length;
  const isHeading = (row: Row) =>
    share(row, isName) >= 0.5 && share(row, isName) > share(row, isValue) && row.cells.length > 1;

  // The data start with a run of rows: one alone may be a setting above the header.
  const run = rows.findIndex(
    (row, i) => share(row, isValue) > 0.5 && !rows.slice(i, i + 3).some(isHeading),
  );
  const headings = (run < 0 ? rows : rows.slice(0, run)).filter(
    (row) => isHeading(row) && !isForMachines(row),
  );
  if (headings.length > 0) {
    // Names fill more cells than titles and group names do, and repeat less than units.
    return best(headings, ({ cells }) => {
      const filled = cells.filter(Boolean);
      return filled.length + new Set(filled).size;
    });
  }
  const [first, ...below] = rows.filter((row) => share(row, isNumber) >= 0.5);
  return first && isNumberedHeader(first, below, numeric) ? first : undefined;
}

/** A line of the header, with a cell above each column. */
export function linedUp(header: Row, body: Row[]): string[] {
  const width = body[0].cells.length;
  const names = [...header.cells];
  if (names[0] === "#" && names.length > width) names.shift();
  names[0] = names[0].replace(/^# /, "");
  if (names.length >= width) return names;

  const lastFilled = Math.max(...body.map(({ cells }) => cells.findLastIndex(Boolean)));
  if (lastFilled < names.length) return names;
  // R writes no name above its row names, which are words or 1, 2, 3…
  const rowNames = body.map(({ cells }) => cells[0]);
  const areRowNames = rowNames.every((name, i) => isWord(name) || name === String(i + 1));
  if (names.length === width - 1 && areRowNames) return ["", ...names];
  throw new ReadError(
    `Line ${header.line} has ${count(names.length, "column name")}, but line ${body[0].line} has ` +
      `${count(width, "cell")}. Name every column, and put quotes around numbers with commas.`,
  );
}

/**
 * The names in two lines that each fill the other's gaps, as when a question spans its items. A
 * cell that spans several columns gives way to the cells below it.
 */
export function joinedNames(upper: string[], lower: string[]): string[] | undefined {
  const fills = (a: string[], b: string[]) => a.some((cell, j) => cell && !b[j]);
  if (countOf(upper, isWord) < 2 || !fills(upper, lower) || !fills(lower, upper)) return undefined;
  return Array.from({ length: Math.max(upper.length, lower.length) }, (_, j) => {
    const spans = !upper[j + 1] && lower[j + 1];
    return (spans && lower[j]) || upper[j] || lower[j] || "";
  });
}

/** The first line below the names that people would read. */
export function labelsIn(between: Row[]): string[] {
  return between.find((row) => !isForMachines(row))?.cells ?? [];
}

export function headerNotes(header: Row | undefined, first: Row, numeric: number[]): Note[] {
  if (!header) {
    const message = `No column names were found, so line ${first.line} is read as data.`;
    return [{ tone: "info", message }];
  }
  const number = numeric.map((j) => header.cells[j] ?? "").find(isNumber);
  if (number === undefined) return [];
  const message =
    `Line ${header.line} is read as column names, but it holds numbers such as ` +
    `${quote(number)}. If it is data, say so under “How the file is read”.`;
  return [{ tone: "warning", message }];
}
