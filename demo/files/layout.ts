// Finds what a file does not state: its separator and its header.
import { count } from "../kit/format.ts";
import { best, countOf, groupBy } from "../kit/lists.ts";
import { sum } from "../kit/numbers.ts";
import { isNumber, isWord } from "./cells.ts";
import {
  type CellTests,
  findHeader,
  headerNotes,
  joinedNames,
  labelsIn,
  linedUp,
} from "./header.ts";
import { checkLimit } from "./limits.ts";
import { checkQuotes, firstRows, type Row } from "./rows.ts";
import { type Note, quote, ReadError, type ReadOptions, type Separator } from "./table.ts";

export interface Layout {
  separator: Separator;
  /** One for each column. Empty where the file gives none. */
  names: string[];
  /** From the line below the names, if that is not data. */
  labels: string[];
  /** The words that count as data. */
  answers: Set<string>;
  /** The lines above the data. */
  head: Row[];
  headerLine: number;
  firstDataLine: number;
  notes: Note[];
}

/** The comma is last, and so loses a tie: it also splits 1,5;2,5 into two numbers and a word. */
const SEPARATORS: Separator[] = ["\t", ";", "|", " ", ","];
const SAMPLE = { rows: 200, characters: 2 ** 20 };
const FEWEST_ANSWER_ROWS = 3;
const FEWEST_TRIANGLE_ROWS = 3;

/** Words that recur in several columns and rows are answers, such as "Agree". */
function findAnswers(rows: Row[]): Set<string> {
  const words = rows.flatMap(({ cells }, row) =>
    cells.flatMap((text, column) => (isWord(text) ? [{ text, row, column }] : [])),
  );
  const recurring = [...groupBy(words, ({ text }) => text)].filter(
    ([, places]) =>
      places.some(({ column }) => column !== places[0].column) &&
      new Set(places.map(({ row }) => row)).size >= FEWEST_ANSWER_ROWS,
  );
  return new Set(recurring.map(([text]) => text));
}

/** Fills out a triangle, such as half a correlation matrix, whose rows each have one more cell. */
function squaredOff(rows: Row[]): Row[] {
  const first = rows.findLastIndex((row, i) => row.cells.length !== rows[i - 1]?.cells.length + 1);
  const width = rows.at(-1)?.cells.length ?? 0;
  if (rows.length - first < Math.max(FEWEST_TRIANGLE_ROWS, width - 3)) return rows;
  const fill = ({ cells }: Row) => Array.from({ length: width }, (_, j) => cells[j] ?? "");
  return rows.map((row, i) => (i < first ? row : { ...row, cells: fill(row) }));
}

/** How the text looks if this is its separator. The body is the rows of the width with most values. */
function readWith(separator: Separator, text: string, headerLine = 0) {
  const rows = squaredOff(firstRows(text, separator, SAMPLE.rows));
  const below = rows.filter(({ line, cells }) => line > headerLine && cells.length > 1);
  // Between spaces, the words of any prose recur.
  const answers = findAnswers(separator === " " ? [] : below);
  const tests: CellTests = {
    isValue: (cell) => answers.has(cell) || isNumber(cell),
    isName: (cell) => !answers.has(cell) && isWord(cell),
  };
  const valuesIn = (body: Row[]) => sum(body.map(({ cells }) => countOf(cells, tests.isValue)));
  const filled = below.filter(({ cells }) => cells.some(tests.isValue));
  const body = best([[], ...groupBy(filled, ({ cells }) => cells.length).values()], valuesIn);
  return { separator, rows, body, tests, answers, values: valuesIn(body) };
}

/** A note that names the lines that were not read as data. */
export function leftOut(rows: Row[], where: string, tone: Note["tone"] = "info"): Note[] {
  if (rows.length === 0) return [];
  const [{ line, cells }] = rows;
  const example = `line ${line}, ${quote(cells.filter(Boolean).join(", "))}`;
  const which = rows.length === 1 ? example : `${count(rows.length, "line")}, from ${example}`;
  return [{ tone, message: `Left out ${where}: ${which}.` }];
}

function noNumbers({ line, cells }: Row): ReadError {
  return new ReadError(
    "No rows of numbers were found. A table needs two or more columns, separated by commas, " +
      `semicolons or tabs. Line ${line} is ${quote(cells.join(" "))}.`,
  );
}

function chooseReading(text: string, options: ReadOptions): ReturnType<typeof readWith> {
  const start = text.slice(0, SAMPLE.characters);
  const readings = (options.separator ? [options.separator] : SEPARATORS).map((separator) =>
    readWith(separator, start, options.headerLine),
  );
  const reading = best(readings, ({ values }) => values);
  if (reading.body.length > 0) return reading;
  const [first] = readings[0].rows;
  if (!first) throw new ReadError("The file is empty.");
  const isBroken = ({ rows }: { rows: Row[] }) => rows.some((row) => row.hasOpenQuote);
  if (readings.every(isBroken)) readings[0].rows.forEach(checkQuotes);
  throw noNumbers(first);
}

/** The names, from the header and a line beside it if the two belong together, and what is left. */
function namesIn(header: Row, data: Row[], above: Row[], between: Row[]) {
  const upper = above.at(-1);
  const withUpper = upper && joinedNames(upper.cells, header.cells);
  const withLower = !withUpper && between[0] && joinedNames(header.cells, between[0].cells);
  const names = linedUp({ ...header, cells: withUpper || withLower || header.cells }, data);
  return {
    names,
    headings: withUpper || withLower ? header.cells : names,
    titles: withUpper ? above.slice(0, -1) : above,
    units: withLower ? between.slice(1) : between,
  };
}

export function findLayout(text: string, options: ReadOptions): Layout {
  const { separator, rows, body, tests, answers } = chooseReading(text, options);
  const { isValue, isName } = tests;
  const width = body[0].cells.length;
  checkLimit("columns", width);
  const excess = (j: number) =>
    countOf(body, ({ cells }) => isValue(cells[j])) -
    countOf(body, ({ cells }) => isName(cells[j]));
  const numeric = [...body[0].cells.keys()].filter((j) => excess(j) > 0);

  const isFound = options.headerLine === undefined;
  const header = isFound
    ? findHeader(rows, numeric, tests)
    : rows.find(({ line }) => line === options.headerLine);
  if (options.headerLine && !header) {
    throw new ReadError(`Line ${options.headerLine} holds no column names.`);
  }

  // Between the header and the data there may be units; without a header, a title.
  const headerLine = header?.line ?? 0;
  const isData = ({ cells }: Row) => {
    const measured = numeric.map((j) => cells[j] ?? "");
    if (cells.length === 1) return false;
    if (!header && cells.length < width) return countOf(measured, isValue) > numeric.length / 2;
    const [values, words] = [countOf(measured, isValue), countOf(measured, isName)];
    // Dashes stand for "no unit". One alone is the diagonal of a triangle.
    const dashes = countOf(measured, (cell) => /^[-–—]$/.test(cell));
    return values > 0 ? values >= words : words === 0 && dashes <= 1;
  };
  const below = rows.filter(({ line }) => line > headerLine);
  const first = below.find(isData);
  const data = body.filter(({ line }) => first && line >= first.line);
  if (!first || data.length === 0) throw noNumbers(header ?? rows[0]);
  const above = rows.filter(({ line }) => line < (header ?? first).line);
  const between = header ? below.filter(({ line }) => line < first.line) : [];
  const { names, headings, titles, units } = header
    ? namesIn(header, data, above, between)
    : { names: Array<string>(width).fill(""), headings: [], titles: above, units: [] };
  const oneLine = (name: string) => name.replace(/\s+/g, " ");
  return {
    separator,
    names: names.map(oneLine),
    labels: labelsIn(units).map(oneLine),
    answers,
    head: [...above, ...(header ? [{ ...header, cells: headings }] : []), ...between],
    headerLine,
    firstDataLine: first.line,
    notes: [
      ...leftOut(titles, "above the table"),
      ...(isFound ? headerNotes(header, first, numeric) : []),
      ...leftOut(units, "below the column names"),
    ],
  };
}
