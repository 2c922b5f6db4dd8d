import Papa from "papaparse";
import { type Blank, type Column, type CsvStyle, type Table, writtenText } from "./table.ts";

/**
 * A column of a file has `written`, and each cell whose value is unchanged comes back as it was
 * written: `{ ...column, values }` replaces just the others. In a new column, a word stands in
 * place of its row's value.
 */
export type CsvColumn = Pick<Column, "name"> &
  Partial<Pick<Column, "values" | "words" | "written">>;

export interface CsvOptions extends Partial<CsvStyle> {
  /** Gives the cells that are as written the new decimal mark too. */
  changesMarks?: boolean;
  /** What stands for NaN. By default nothing. */
  missing?: string;
  /** Lines to write in place of the columns' names. */
  head?: string[][];
  blanks?: Blank[];
  /** The name of a first column that numbers the rows, blank ones too. */
  rowNumbers?: string;
}

/** For writing all of a table's columns back: its own header, and its blank rows in their places. */
export function asInFile({ head, blanks }: Table): CsvOptions {
  return { head, blanks };
}

/**
 * Text that a spreadsheet would run as a formula. Papa Parse puts an apostrophe before it. Signs
 * alone, and signed digits such as -1,5 € or +49 30 123, hold nothing to run.
 */
const FORMULA = /^(?![+-]+$|[+-]\p{Sc}?[\d\s.,'’]+(e[+-]?\d+)?\s?[%\p{Sc}]?$)[=+\-@\t\r]/iu;
/** Without it, Excel reads UTF-8 as its own code page. */
const BYTE_ORDER_MARK = "\uFEFF";
const ROWS_PER_PART = 4096;

const swapMarks = (text: string) => text.replace(/[.,]/g, (mark) => (mark === "." ? "," : "."));

function cellWriter(column: CsvColumn, options: CsvOptions): (row: number) => string {
  const { values, words, written } = column;
  const { decimalMark = ".", missing = "", changesMarks } = options;
  const spell = (value = NaN) =>
    Number.isNaN(value) ? missing : String(value).replace(".", decimalMark);
  if (!written) return (row) => words?.[row] ?? spell(values?.[row]);

  const isOtherMark = changesMarks && written.decimalMark && written.decimalMark !== decimalMark;
  return (row) => {
    const read = written.values[row];
    if (values && !Object.is(values[row], read)) return spell(values[row]);
    const text = writtenText(written, row);
    return isOtherMark && !Number.isNaN(read) ? swapMarks(text) : text;
  };
}

function* rowsOf(columns: CsvColumn[], options: CsvOptions): Generator<string[]> {
  const { head, blanks = [], rowNumbers } = options;
  const names = columns.map(({ name }) => name);
  yield* head ?? [rowNumbers ? [rowNumbers, ...names] : names];

  const writers = columns.map((column) => cellWriter(column, options));
  const rowCount = Math.max(...columns.map(({ values, words }) => (values ?? words ?? []).length));
  let [number, next] = [0, 0];
  const numbered = (cells: string[]) => (rowNumbers ? [String(++number), ...cells] : cells);
  for (let row = 0; row <= rowCount; row++) {
    for (; blanks[next]?.before === row; next++) {
      yield blanks[next].isEmptyLine ? [] : numbered(names.map(() => ""));
    }
    if (row < rowCount) yield numbered(writers.map((write) => write(row)));
  }
}

export function writeCsv(columns: CsvColumn[], options: CsvOptions = {}): Blob {
  const config = { delimiter: options.separator ?? ",", newline: "\n", escapeFormulae: FORMULA };
  const parts = [BYTE_ORDER_MARK];
  let rows: string[][] = [];
  const flush = () => {
    if (rows.length > 0) parts.push(Papa.unparse(rows, config), "\n");
    rows = [];
  };
  for (const row of rowsOf(columns, options)) if (rows.push(row) === ROWS_PER_PART) flush();
  flush();
  return new Blob(parts, { type: "text/csv" });
}
