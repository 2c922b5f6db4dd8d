import { shortened } from "../kit/format.ts";

export type DecimalMark = "." | ",";
export type Separator = "\t" | ";" | "|" | " " | ",";

/** What the visitor may settle. Whatever is left out is found from the text. */
export interface ReadOptions {
  /** A label that browsers know, such as "windows-1250". */
  encoding?: string;
  /** Of a workbook. */
  sheet?: string;
  separator?: Separator;
  /** The line that holds the column names, from 1. With 0 there is none. */
  headerLine?: number;
  /** For numbers such as 1,234, in a column whose other numbers do not settle it. */
  decimalMark?: DecimalMark;
  /** More cells that mean "no value", such as "-999". */
  missingCodes?: string[];
  /** For cells from a workbook or the clipboard, which have no style of CSV: the visitor's mark. */
  localMark?: DecimalMark;
}

/** Something that the reader decided or left out, and that the visitor should know. */
export interface Note {
  tone: "info" | "warning";
  message: string;
  /** The name of the column that it is about. */
  column?: string;
  /** The value that it suspects of meaning "missing". */
  code?: number;
}

/** A column's cells as the file has them, end to end in one string. */
export interface Written {
  text: string;
  /** Where each cell ends in `text`. */
  ends: Uint32Array;
  /** What they were read as. */
  values: Float64Array;
  /** Absent if no cell shows one, or the column is text. */
  decimalMark?: DecimalMark;
}

export interface Column {
  /** Unlike the file's own, it is never empty or repeated. */
  name: string;
  /** What a second header line says of it, such as a question's wording or a unit. */
  label?: string;
  /** Whether most of its filled cells are numbers. */
  isNumeric: boolean;
  /** NaN where the cell is not a number. */
  values: Float64Array;
  /** By row, the cells that `values` cannot give back: words, "NA", and codes such as "007". */
  words: (string | undefined)[];
  /** How many of `values` are NaN. */
  missing: number;
  written: Written;
}

export interface CsvStyle {
  separator: Separator;
  decimalMark: DecimalMark;
}

/** A line among the rows that holds no data. Downloads keep its place. */
export interface Blank {
  /** The row that follows it. */
  before: number;
  /** Without even separators, so that R and pandas do not count it as a row. */
  isEmptyLine: boolean;
}

export interface Table {
  columns: Column[];
  /** Each row's line in the file. */
  lines: Int32Array;
  headerLine: number;
  /** The cells of the lines above the data, as written: titles, names and units. */
  head: string[][];
  blanks: Blank[];
  /** As in the options that it was read with. */
  missingCodes?: string[];
  /** How a download is written for the program that the file came from. */
  style: CsvStyle;
  /** Of a workbook: the names of all, and of the one that was read. */
  sheets?: { names: string[]; chosen: string };
  notes: Note[];
}

export interface Choice {
  text: string;
  options: ReadOptions;
}

/** A file that cannot be read, or not until one of `choices` is made. */
export class ReadError extends Error {
  constructor(
    message: string,
    readonly choices: Choice[] = [],
  ) {
    super(message);
  }
}

/** A piece of the file, fit for a message. */
export function quote(text: string): string {
  return `“${shortened(text, 48)}”`;
}

/** The style of a spreadsheet that has this decimal mark. */
export function styleFor(decimalMark: DecimalMark): CsvStyle {
  return { separator: decimalMark === "," ? ";" : ",", decimalMark };
}

/** A cell as the file has it, less the spaces and quotes around it. */
export function writtenText({ text, ends }: Written, row: number): string {
  return text.slice(ends[row - 1] ?? 0, ends[row]);
}

/** A cell as it was read. */
export function cellText({ words, values }: Column, row: number): string {
  return words[row] ?? (Number.isNaN(values[row]) ? "" : String(values[row]));
}
