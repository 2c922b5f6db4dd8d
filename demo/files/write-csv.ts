import Papa from "papaparse";
import type { Column } from "./table.ts";

/** Where a row has a word, that is written in place of its value. */
export type CsvColumn = Pick<Column, "name"> & Partial<Pick<Column, "values" | "words">>;

export interface CsvOptions {
  /** Writes 1,5;2,5 for spreadsheets that expect it. */
  decimalCommas?: boolean;
  /** What stands for NaN. By default nothing. */
  missing?: string;
}

/** Text that a spreadsheet would run as a formula. Papa Parse puts an apostrophe before it. */
const FORMULA = /^(?!-\d+(,\d+)?(e[+-]\d+)?$)[=+\-@\t\r]/;
const ROWS_PER_PART = 4096;

export function writeCsv(columns: CsvColumn[], options: CsvOptions = {}): Blob {
  const { decimalCommas, missing = "" } = options;
  const config = { delimiter: decimalCommas ? ";" : ",", newline: "\n", escapeFormulae: FORMULA };
  const cell = ({ words, values }: CsvColumn, row: number) => {
    const value = values?.[row] ?? NaN;
    if (words?.[row] !== undefined) return words[row];
    if (Number.isNaN(value)) return missing;
    return decimalCommas ? String(value).replace(".", ",") : value;
  };

  const rowCount = Math.max(...columns.map(({ values, words }) => (values ?? words ?? []).length));
  const parts = [Papa.unparse([columns.map(({ name }) => name)], config), "\n"];
  for (let first = 0; first < rowCount; first += ROWS_PER_PART) {
    const length = Math.min(ROWS_PER_PART, rowCount - first);
    const rows = Array.from({ length }, (_, i) => columns.map((column) => cell(column, first + i)));
    parts.push(Papa.unparse(rows, config), "\n");
  }
  return new Blob(parts, { type: "text/csv" });
}
