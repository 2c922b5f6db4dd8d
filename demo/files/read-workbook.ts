import Papa from "papaparse";
import readExcelFile, { type Row } from "read-excel-file/universal";
import { best, countOf } from "../kit/lists.ts";
import { sum } from "../kit/numbers.ts";
import { checkLimit } from "./limits.ts";
import { readTable } from "./read-table.ts";
import { type DecimalMark, quote, ReadError, type ReadOptions, type Table } from "./table.ts";

function textOf(cell: unknown, decimalMark: DecimalMark): string {
  if (typeof cell === "number") return String(cell).replace(".", decimalMark);
  if (typeof cell === "boolean") return cell ? "TRUE" : "FALSE";
  if (!(cell instanceof Date)) return String(cell ?? "");
  return cell
    .toISOString()
    .replace("T", " ")
    .replace(/( 00:00:00)?\.000Z$|Z$/, "");
}

const filledCells = (rows: Row[]) => sum(rows.map((row) => countOf(row, (cell) => cell !== null)));

/** Reads a sheet of an .xlsx file, by default the fullest, under the same rules as text. */
export async function readWorkbook(file: Blob, options: ReadOptions = {}): Promise<Table> {
  checkLimit("megabytes of workbook", file.size / 1e6);
  const sheets = await readExcelFile(file).catch(() => {
    throw new ReadError(
      "This is not an .xlsx workbook, or it is damaged or has a password. Save it again, or as CSV.",
    );
  });
  const { sheet: chosen, data } =
    sheets.find(({ sheet }) => sheet === options.sheet) ??
    best(sheets, ({ data }) => filledCells(data));
  const { localMark = ".", decimalMark = localMark } = options;
  const cells = data.map((row) => row.map((cell) => textOf(cell, decimalMark)));
  const text = Papa.unparse(cells, { delimiter: "\t", newline: "\n" });
  const table = readTable(text, { ...options, separator: "\t", decimalMark, localMark });
  if (sheets.length > 1 && !options.sheet) {
    const message = `Sheet ${quote(chosen)} is read. Choose another under “How the file is read”.`;
    table.notes.unshift({ tone: "info", message });
  }
  return { ...table, sheets: { names: sheets.map(({ sheet }) => sheet), chosen } };
}
