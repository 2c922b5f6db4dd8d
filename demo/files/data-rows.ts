// Tells the rows of data from the comments, blanks and footers among and below them.
import { count } from "../kit/format.ts";
import { isWord, type Numeral, parseNumber } from "./cells.ts";
import { type Layout, leftOut } from "./layout.ts";
import { checkQuotes, forEachRow, type Row } from "./rows.ts";
import { type Note, quote, ReadError } from "./table.ts";

const SUMMARY = /^((grand |sub)?totals?|sum|mean|average|median|sd|std|stdev):?$/i;
/** A table's own summaries are its last few rows. More than this is a column of such words. */
export const MOST_SUMMARIES = 4;

export interface ParsedRow extends Row {
  numerals: (Numeral | undefined)[];
}

export interface OtherRows {
  /** The blank lines and comments that stand among the rows, in order. */
  skipped: Row[];
  notes: Note[];
}

const isSummary = ({ cells }: Row) => SUMMARY.test(cells.find(Boolean) ?? "");

/** "R_1x" and "R_5jx" have one shape, and "Source: UCI" another. */
const shapeOf = (cell = "") => cell.replace(/[\p{L}\d]+/gu, "x");

/** Whether a row with no values is labelled like the last: someone who answered nothing. */
function isLabelledLike(row: ParsedRow, last?: ParsedRow): boolean {
  const isAlike = (cell: string, j: number) =>
    !isWord(cell) || (!last?.numerals[j] && shapeOf(cell) === shapeOf(last?.cells[j]));
  return row.cells.every(isAlike);
}

function checkWidth({ cells, line }: Row, width: number): void {
  const extra = cells.slice(width).find(Boolean);
  if (extra === undefined) return;
  throw new ReadError(
    `Line ${line} has ${count(cells.length, "cell")} where the table has ${width}, so ` +
      `${quote(extra)} has no column. Put quotes around any cell that holds the separator.`,
  );
}

function shortRowNotes(short: Row[], width: number): Note[] {
  if (short.length === 0) return [];
  const others = short.length > 1 ? `, as do ${count(short.length - 1, "other line")}` : "";
  const message =
    `Line ${short[0].line} has fewer cells than the table's ${width}${others}. ` +
    "The last columns are read as missing there.";
  return [{ tone: "warning", message }];
}

/** Passes the rows of data to `keep`. From `footerLine` on there are none. */
export function forEachDataRow(
  text: string,
  layout: Layout,
  footerLine: number,
  keep: (row: ParsedRow) => void,
): OtherRows {
  const { names, separator, firstDataLine, answers, head } = layout;
  const fullWidth = names.findLastIndex(Boolean) + 1 || names.length;
  const [remarks, short, blank]: Row[][] = [[], [], []];
  /** Rows that are a footer, unless data follow them. */
  let held: ParsedRow[] = [];
  let last: ParsedRow | undefined;
  let hasSummariesInside = false;

  function take(row: ParsedRow): void {
    checkWidth(row, names.length);
    if (row.cells.length < fullWidth) short.push(row);
    keep((last = row));
  }

  function release(): void {
    hasSummariesInside ||= held.some(isSummary);
    held.forEach(take);
    held = [];
  }

  function sort(source: Row): void {
    checkQuotes(source);
    if (source.line < firstDataLine) return;
    const { cells } = source;
    const row = { ...source, numerals: cells.map(parseNumber) };
    const isText =
      !row.numerals.some(Boolean) && cells.some(isWord) && !cells.some((c) => answers.has(c));
    const isHeading = () => head.some((above) => cells.every((c, j) => c === above.cells[j]));
    if (isText && (cells.length !== names.length || isHeading())) {
      remarks.push(row);
    } else if (row.line >= footerLine || isSummary(row) || (isText && !isLabelledLike(row, last))) {
      held.push(row);
    } else {
      if (held.length > 0) release();
      take(row);
    }
  }

  forEachRow(text, separator, sort, (row) => blank.push(row));
  const isColumnOfSummaries = hasSummariesInside || held.filter(isSummary).length > MOST_SUMMARIES;
  if (isColumnOfSummaries && footerLine === Infinity) release();

  // Below the data, a row of empty cells may still be someone who answered nothing.
  const [top, bottom] = [head.at(-1)?.line ?? 0, last?.line ?? 0];
  const isAmongRows = ({ line, cells }: Row) =>
    line > top && (line < bottom || (cells.length > 1 && !cells.some(Boolean) && !held.length));
  return {
    skipped: [...blank, ...remarks].filter(isAmongRows).sort((a, b) => a.line - b.line),
    notes: [
      ...leftOut(remarks, "as text among the rows", "warning"),
      ...leftOut(held, "below the table", "warning"),
      ...shortRowNotes(short, names.length),
    ],
  };
}
