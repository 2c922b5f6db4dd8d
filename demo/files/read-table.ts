import { count } from "../kit/format.ts";
import { isWord, type Numeral, parseNumber } from "./cells.ts";
import { ColumnReader } from "./column-reader.ts";
import { findDecimalMark } from "./decimal-mark.ts";
import { findLayout, type Layout, leftOut } from "./layout.ts";
import { checkLimit, LIMITS } from "./limits.ts";
import { uniqueNames } from "./names.ts";
import { checkQuotes, forEachRow, type Row } from "./rows.ts";
import { type Note, quote, ReadError, type ReadOptions, type Table } from "./table.ts";

const SUMMARY = /^((grand |sub)?totals?|sum|mean|average|median|sd|std|stdev):?$/i;
/** A table's own summaries are its last few rows. More than this is a column of such words. */
const MOST_SUMMARIES = 4;

interface ParsedRow extends Row {
  numerals: (Numeral | undefined)[];
}

function countLines(text: string): number {
  let lines = 1;
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) lines++;
  return lines;
}

function checkWidth({ cells, line }: Row, width: number): void {
  const extra = cells.slice(width).find(Boolean);
  if (extra === undefined) return;
  throw new ReadError(
    `Line ${line} has ${count(cells.length, "cell")} where the table has ${width}, so ` +
      `${quote(extra)} has no column. Put quotes around any cell that holds the separator.`,
  );
}

/** Passes the rows of data to `keep`, and gives notes on the other rows. */
function forEachDataRow(
  text: string,
  layout: Layout,
  missingCodes: string[],
  keep: (row: ParsedRow) => void,
): Note[] {
  const { names, separator, firstDataLine } = layout;
  const missingValues = missingCodes.map((code) => parseNumber(code)?.value);
  const blankCode = (cell: string) => {
    const value = parseNumber(cell)?.value;
    return (value === undefined ? missingCodes.includes(cell) : missingValues.includes(value))
      ? ""
      : cell;
  };
  const fullWidth = names.findLastIndex(Boolean) + 1 || names.length;
  const remarks: Row[] = [];
  const short: Row[] = [];
  /** Rows that are a footer, unless data follow them. */
  let held: ParsedRow[] = [];
  let hasSummariesInside = false;
  const isSummary = ({ cells }: Row) => SUMMARY.test(cells.find(Boolean) ?? "");

  function take(row: ParsedRow): void {
    checkWidth(row, names.length);
    if (row.cells.length < fullWidth) short.push(row);
    keep(row);
  }

  function release(): void {
    hasSummariesInside ||= held.some(isSummary);
    held.forEach(take);
    held = [];
  }

  forEachRow(text, separator, (source) => {
    checkQuotes(source);
    if (source.line < firstDataLine) return;
    const cells = missingCodes.length > 0 ? source.cells.map(blankCode) : source.cells;
    const row = { ...source, cells, numerals: cells.map(parseNumber) };
    const isText = !row.numerals.some(Boolean) && cells.some(isWord);
    if (isText && (cells.length !== names.length || cells.every((c, j) => c === names[j]))) {
      remarks.push(row);
    } else if (isText || isSummary(row)) {
      held.push(row);
    } else {
      if (held.length > 0) release();
      take(row);
    }
  });
  if (hasSummariesInside || held.filter(isSummary).length > MOST_SUMMARIES) release();

  const notes = [
    ...leftOut(remarks, "as text among the rows", "warning"),
    ...leftOut(held, "below the table", "warning"),
  ];
  if (short.length > 0) {
    const others = short.length > 1 ? `, as do ${count(short.length - 1, "other line")}` : "";
    const message =
      `Line ${short[0].line} has fewer cells than the table's ${names.length}${others}. ` +
      "The last columns are read as missing there.";
    notes.push({ tone: "warning", message });
  }
  return notes;
}

/** Reads CSV, TSV and their kin. Throws a `ReadError` rather than guess at what changes a value. */
export function readTable(source: string, options: ReadOptions = {}): Table {
  if (source.includes("\0")) {
    throw new ReadError("This is not a text file. Save a workbook as CSV (UTF-8), and open that.");
  }
  const text = source.replace(/\r\n?/g, "\n");
  const layout = findLayout(text, options);
  const { names, separator, headerLine } = layout;
  checkLimit("columns", names.length);

  const capacity = Math.min(countLines(text), Math.ceil(LIMITS.values / names.length));
  const readers = names.map(() => new ColumnReader(capacity));
  const lines: number[] = [];
  const rowNotes = forEachDataRow(text, layout, options.missingCodes ?? [], (row) => {
    checkLimit("rows", lines.push(row.line));
    checkLimit("values", lines.length * names.length);
    readers.forEach((reader, j) => reader.add(row.cells[j] ?? "", row.numerals[j], row.line));
  });

  const numeric = readers.filter((reader) => reader.isNumeric);
  const distinct = uniqueNames(names, "Column");
  const notes = [...layout.notes, ...distinct.notes, ...rowNotes];
  let hasDecimalCommas = false;
  const columns = readers.flatMap((reader, j) => {
    if (reader.isEmpty && !names[j]) return [];
    const mark = reader.isNumeric
      ? findDecimalMark(reader, numeric, separator, options.decimalMark)
      : undefined;
    hasDecimalCommas ||= mark === ",";
    const column = reader.finish(distinct.names[j], mark);
    notes.push(...reader.notes(column));
    return [column];
  });
  return { columns, lines: Int32Array.from(lines), headerLine, hasDecimalCommas, notes };
}
