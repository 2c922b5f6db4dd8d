import Papa from "papaparse";
import { ReadError, type Separator } from "./table.ts";

export interface Row {
  /** Where it starts in the file, from 1. */
  line: number;
  cells: string[];
  hasOpenQuote: boolean;
}

/** The rule under a Markdown table's header, or the fence around pasted code. */
const DECORATION = /^(:?-{3,}:?|={3,}|```\w*)?$/;

/** Papa Parse sees a quote only at the very start of a cell, not after ", ". */
function tidy(cell: string): string {
  const text = cell.trim();
  return text.length > 1 && text[0] === '"' && text.endsWith('"') ? text.slice(1, -1).trim() : text;
}

/** Visits the rows that are not blank, until `visit` gives false. Lines end in "\n". */
export function forEachRow(
  text: string,
  separator: Separator,
  visit: (row: Row) => unknown,
  visitBlank?: (row: Row) => void,
): void {
  const source = separator === " " ? text.replace(/ +/g, " ").replace(/^ | $/gm, "") : text;
  let line = 1;
  Papa.parse<string[]>(source, {
    delimiter: separator,
    newline: "\n",
    step({ data, errors }, parser) {
      const row = { line, cells: data.map(tidy), hasOpenQuote: errors.length > 0 };
      line++;
      for (const cell of data) if (cell.includes("\n")) line += cell.split("\n").length - 1;
      if (!row.cells.some(Boolean)) return visitBlank?.(row);
      if (row.cells.every((cell) => DECORATION.test(cell))) return;
      if (visit(row) === false) parser.abort();
    },
  });
}

export function firstRows(text: string, separator: Separator, count: number): Row[] {
  const rows: Row[] = [];
  forEachRow(text, separator, (row) => rows.push(row) < count);
  return rows;
}

/** An open quote swallows the lines after it. */
export function checkQuotes({ line, hasOpenQuote }: Row): void {
  if (!hasOpenQuote) return;
  throw new ReadError(`Line ${line} has a quotation mark that does not close at a cell's end.`);
}
