// Finds what a file does not state: its separator and its header.
import { count } from "../kit/format.ts";
import { indexOfLargest } from "../kit/numbers.ts";
import { isNumber, isWord, parseNumber } from "./cells.ts";
import { checkLimit } from "./limits.ts";
import { checkQuotes, firstRows, type Row } from "./rows.ts";
import { type Note, quote, ReadError, type ReadOptions, type Separator } from "./table.ts";

export interface Layout {
  separator: Separator;
  /** One for each column. Empty where the file gives none. */
  names: string[];
  headerLine: number;
  firstDataLine: number;
  notes: Note[];
}

/** The comma is last, and so loses a tie: it also splits 1,5;2,5 into two numbers and a word. */
const SEPARATORS: Separator[] = ["\t", ";", "|", " ", ","];
const SAMPLE = { rows: 200, characters: 2 ** 20 };

const countOf = <T>(items: T[], test: (item: T) => boolean) => items.filter(test).length;

/** The first of the items with the highest score. */
function best<T>(items: T[], score: (item: T) => number): T {
  return items[indexOfLargest(items.map(score))];
}

/** The rows of the width that holds the most numbers, and how many numbers that is. */
function findBody(rows: Row[]): { body: Row[]; numbers: number } {
  const byWidth = new Map<number, { body: Row[]; numbers: number }>();
  for (const row of rows) {
    const numbers = countOf(row.cells, isNumber);
    if (row.cells.length < 2 || numbers === 0) continue;
    const group = byWidth.get(row.cells.length) ?? { body: [], numbers: 0 };
    group.body.push(row);
    group.numbers += numbers;
    byWidth.set(row.cells.length, group);
  }
  return best([{ body: [], numbers: 0 }, ...byWidth.values()], ({ numbers }) => numbers);
}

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

function findHeader(rows: Row[], numeric: number[]): Row | undefined {
  const share = (row: Row, test: (cell: string) => boolean) =>
    countOf(numeric, (j) => test(row.cells[j] ?? "")) / numeric.length;
  const isHeading = (row: Row) =>
    share(row, isWord) >= 0.5 && share(row, isWord) > share(row, isNumber) && row.cells.length > 1;

  // The data start with a run of rows: one alone may be a setting above the header.
  const run = rows.findIndex(
    (row, i) => share(row, isNumber) > 0.5 && !rows.slice(i, i + 3).some(isHeading),
  );
  const headings = (run < 0 ? rows : rows.slice(0, run)).filter(isHeading);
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

function namesOf(header: Row, body: Row[]): string[] {
  const width = body[0].cells.length;
  const names = header.cells.map((name) => name.replace(/\s+/g, " "));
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

/** A note that names the lines that were not read as data. */
export function leftOut(rows: Row[], where: string, tone: Note["tone"] = "info"): Note[] {
  if (rows.length === 0) return [];
  const [{ line, cells }] = rows;
  const example = `line ${line}, ${quote(cells.filter(Boolean).join(", "))}`;
  const which = rows.length === 1 ? example : `${count(rows.length, "line")}, from ${example}`;
  return [{ tone, message: `Left out ${where}: ${which}.` }];
}

function headerNotes(header: Row | undefined, first: Row, numeric: number[]): Note[] {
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

function noNumbers({ line, cells }: Row): ReadError {
  return new ReadError(
    "No rows of numbers were found. A table needs two or more columns, separated by commas, " +
      `semicolons or tabs. Line ${line} is ${quote(cells.join(" "))}.`,
  );
}

export function findLayout(text: string, options: ReadOptions): Layout {
  const start = text.slice(0, SAMPLE.characters);
  const readings = (options.separator ? [options.separator] : SEPARATORS).map((separator) => {
    const rows = firstRows(start, separator, SAMPLE.rows);
    const below = rows.filter(({ line }) => line > (options.headerLine ?? 0));
    return { separator, rows, ...findBody(below) };
  });
  const { separator, rows, body } = best(readings, ({ numbers }) => numbers);
  if (body.length === 0) {
    const [first] = readings[0].rows;
    if (!first) throw new ReadError("The file is empty.");
    const isBroken = (reading: { rows: Row[] }) => reading.rows.some((row) => row.hasOpenQuote);
    if (readings.every(isBroken)) readings[0].rows.forEach(checkQuotes);
    throw noNumbers(first);
  }

  const width = body[0].cells.length;
  checkLimit("columns", width);
  const excess = (j: number) =>
    countOf(body, ({ cells }) => isNumber(cells[j])) -
    countOf(body, ({ cells }) => isWord(cells[j]));
  const numeric = [...body[0].cells.keys()].filter((j) => excess(j) > 0);

  const isFound = options.headerLine === undefined;
  const header = isFound
    ? findHeader(rows, numeric)
    : rows.find(({ line }) => line === options.headerLine);
  if (options.headerLine && !header) {
    throw new ReadError(`Line ${options.headerLine} holds no column names.`);
  }

  // Between the header and the data there may be units; without a header, a title.
  const headerLine = header?.line ?? 0;
  const isData = ({ cells }: Row) => {
    const measured = numeric.map((j) => cells[j] ?? "");
    if (cells.length === 1) return false;
    if (!header && cells.length < width) return countOf(measured, isNumber) > numeric.length / 2;
    const isUnit = (cell: string) => isWord(cell) || /^[-–—]$/.test(cell);
    const numbers = countOf(measured, isNumber);
    return numbers > 0 ? numbers >= countOf(measured, isWord) : !measured.some(isUnit);
  };
  const below = rows.filter(({ line }) => line > headerLine);
  const first = below.find(isData);
  const data = body.filter(({ line }) => first && line >= first.line);
  if (!first || data.length === 0) throw noNumbers(header ?? rows[0]);
  const above = rows.filter(({ line }) => line < (header ?? first).line);
  const between = header ? below.filter(({ line }) => line < first.line) : [];
  return {
    separator,
    names: header ? namesOf(header, data) : Array<string>(width).fill(""),
    headerLine,
    firstDataLine: first.line,
    notes: [
      ...leftOut(above, "above the table"),
      ...(isFound ? headerNotes(header, first, numeric) : []),
      ...leftOut(between, "below the column names"),
    ],
  };
}
