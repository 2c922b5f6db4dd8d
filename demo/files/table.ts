import { shortened } from "../kit/format.ts";

export type DecimalMark = "." | ",";
export type Separator = "\t" | ";" | "|" | " " | ",";

/** What the visitor may settle. Whatever is left out is found from the text. */
export interface ReadOptions {
  separator?: Separator;
  /** The line that holds the column names, from 1. With 0 there is none. */
  headerLine?: number;
  /** For numbers such as 1,234, in a column whose other numbers do not settle it. */
  decimalMark?: DecimalMark;
  /** More cells that mean "no value", such as "-999". */
  missingCodes?: string[];
}

/** Something that the reader decided or left out, and that the visitor should know. */
export interface Note {
  tone: "info" | "warning";
  message: string;
}

export interface Column {
  name: string;
  /** Whether most of its filled cells are numbers. */
  isNumeric: boolean;
  /** NaN where the cell is not a number. */
  values: Float64Array;
  /** By row, the cells that `values` cannot give back: words, "NA", and codes such as "007". */
  words: (string | undefined)[];
  /** How many of `values` are NaN. */
  missing: number;
}

export interface Table {
  columns: Column[];
  /** Each row's line in the file. */
  lines: Int32Array;
  headerLine: number;
  hasDecimalCommas: boolean;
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

/** A cell as the page shows it. */
export function cellText({ words, values }: Column, row: number): string {
  return words[row] ?? (Number.isNaN(values[row]) ? "" : String(values[row]));
}
