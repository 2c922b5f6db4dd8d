import { countOf } from "../kit/lists.ts";
import { type Numeral, parseNumber } from "./cells.ts";
import { ColumnReader } from "./column-reader.ts";
import { forEachDataRow } from "./data-rows.ts";
import { findDecimalMark } from "./decimal-mark.ts";
import { findLayout, type Layout } from "./layout.ts";
import { checkLimit, LIMITS } from "./limits.ts";
import { uniqueNames } from "./names.ts";
import type { Row } from "./rows.ts";
import {
  type Blank,
  type Column,
  type CsvStyle,
  type DecimalMark,
  ReadError,
  type ReadOptions,
  type Separator,
  styleFor,
  type Table,
} from "./table.ts";
import { findTotalsRow } from "./totals.ts";

function countLines(text: string): number {
  let lines = 1;
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) lines++;
  return lines;
}

/** A code that is a number matches however it is spelt: -999 is also -999.0. */
function codeTest(codes: string[] = []): (cell: string, numeral?: Numeral) => boolean {
  const values = codes.map((code) => parseNumber(code)?.value);
  return (cell, numeral) => (numeral ? values.includes(numeral.value) : codes.includes(cell));
}

/** The mark of most columns. Whole numbers have none, but semicolons stand for decimal commas. */
function styleOf(columns: Column[], separator: Separator, localMark?: DecimalMark): CsvStyle {
  const [points, commas] = [".", ","].map((mark) =>
    countOf(columns, ({ written }) => written.decimalMark === mark),
  );
  const usual = localMark ?? (separator === ";" ? "," : ".");
  const decimalMark = points === commas ? usual : points > commas ? "." : ",";
  const isForSpreadsheets = !localMark && "\t;,".includes(separator);
  return isForSpreadsheets ? { separator, decimalMark } : styleFor(decimalMark);
}

function blanksAmong(lines: number[], skipped: Row[]): Blank[] {
  let before = 0;
  return skipped.map(({ line, cells }) => {
    while (lines[before] < line) before++;
    return { before, isEmptyLine: cells.length === 1 && !cells[0] };
  });
}

/** The lines above the data, without the cells of dropped columns, and without Excel's "sep=". */
function headOf({ head, headerLine }: Layout, isKept: boolean[]): string[][] {
  const isTitle = (line: number) => line < (headerLine || Infinity);
  return head
    .filter(({ cells }) => !/^sep=.?$/i.test(cells.join("")))
    .map(({ line, cells }) => cells.filter((cell, j) => isKept[j] || (cell && isTitle(line))));
}

function readRows(text: string, layout: Layout, options: ReadOptions, footerLine: number): Table {
  const { names, labels, separator, headerLine } = layout;
  const capacity = Math.min(countLines(text), Math.ceil(LIMITS.values / names.length));
  const readers = names.map(() => new ColumnReader(capacity));
  const isCode = codeTest(options.missingCodes);
  const lines: number[] = [];
  const others = forEachDataRow(text, layout, footerLine, ({ cells, numerals, line }) => {
    checkLimit("rows", lines.push(line));
    checkLimit("values", lines.length * names.length);
    readers.forEach((reader, j) => {
      if (isCode(cells[j], numerals[j])) reader.add(cells[j], undefined, line, true);
      else reader.add(cells[j] ?? "", numerals[j], line);
    });
  });

  const numeric = readers.filter((reader) => reader.isNumeric);
  const distinct = uniqueNames(names, "Column");
  const notes = [...layout.notes, ...distinct.notes, ...others.notes];
  const isKept = readers.map((reader, j) => !reader.isEmpty || names[j] !== "");
  const columns = readers.flatMap((reader, j) => {
    if (!isKept[j]) return [];
    const mark = reader.isNumeric
      ? findDecimalMark(reader, numeric, separator, options.decimalMark)
      : undefined;
    const column = reader.finish(distinct.names[j], mark);
    if (labels[j] && labels[j] !== names[j]) column.label = labels[j];
    notes.push(...reader.notes(column));
    return [column];
  });
  return {
    columns,
    lines: Int32Array.from(lines),
    headerLine,
    head: headOf(layout, isKept),
    blanks: blanksAmong(lines, others.skipped),
    missingCodes: options.missingCodes,
    style: styleOf(columns, separator, options.localMark),
    notes,
  };
}

/** Reads CSV, TSV and their kin. Throws a `ReadError` rather than guess at what changes a value. */
export function readTable(source: string, options: ReadOptions = {}): Table {
  if (source.includes("\0")) {
    throw new ReadError(
      "This is not a text file. Save a spreadsheet as .xlsx or CSV, and open that.",
    );
  }
  const text = source.replace(/\r\n?/g, "\n");
  const layout = findLayout(text, options);
  checkLimit("columns", layout.names.length);
  const table = readRows(text, layout, options, Infinity);
  const totals = findTotalsRow(table.columns, table.lines.length);
  return totals === undefined ? table : readRows(text, layout, options, table.lines[totals]);
}
