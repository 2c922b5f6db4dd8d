import { select, setOptions, textField } from "../kit/controls.ts";
import { el } from "../kit/dom.ts";
import { isNumber } from "./cells.ts";
import { dataTable } from "./data-table.ts";
import { cellText, type ReadOptions, type Table, writtenText } from "./table.ts";

const SEPARATORS = { ",": "Comma", ";": "Semicolon", "\t": "Tab", "|": "Bar", " ": "Spaces" };
const ENCODINGS = {
  "utf-8": "Unicode (UTF-8)",
  "windows-1252": "Western European (Windows)",
  macintosh: "Western European (Mac)",
  "windows-1250": "Central European",
  "windows-1257": "Baltic",
  "windows-1251": "Cyrillic",
  "windows-1253": "Greek",
  "windows-1254": "Turkish",
  "windows-1255": "Hebrew",
  "windows-1256": "Arabic",
  "windows-874": "Thai",
  "windows-1258": "Vietnamese",
  shift_jis: "Japanese",
  "euc-kr": "Korean",
  gb18030: "Chinese (simplified)",
  big5: "Chinese (traditional)",
};
const PREVIEW = { rows: 5, columns: 40 };

function preview({ columns, lines }: Table): HTMLElement {
  const shown = columns.slice(0, PREVIEW.columns);
  return dataTable(
    "The first rows, as read",
    ["Line", ...shown.map(({ name }) => name)],
    [...lines.subarray(0, PREVIEW.rows)].map((line, row) => [
      String(line),
      ...shown.map((column) => cellText(column, row)),
    ]),
  );
}

/** The codes in "98,99" or "-9; n/a". A comma parts two, unless the table has such a cell. */
export function parseCodes(typed: string, table?: Table): string[] {
  const isCell = (code: string) =>
    isNumber(code) &&
    table?.columns.some(
      ({ written }) =>
        written.decimalMark === "," &&
        written.values.some((_, row) => writtenText(written, row) === code),
    );
  const spaced = (part: string) => (part.split(/\s+/).every(isNumber) ? part.split(/\s+/) : [part]);
  return typed
    .split(/;|,\s/)
    .flatMap((part) => spaced(part.trim()))
    .flatMap((code) => (isCell(code) ? [code] : code.split(",")))
    .filter(Boolean);
}

export interface ReadingOptions {
  readonly element: HTMLDetailsElement;
  /** Shows the options in force, and the table that they gave, if any. */
  show(options: ReadOptions, table?: Table): void;
}

/** Lets the visitor see what the reader made of a file, and overrule it. */
export function readingOptions(onChange: (change: ReadOptions) => void): ReadingOptions {
  let current: Table | undefined;
  const sheet = select<string>({
    label: "Sheet",
    options: {},
    onChange: (name) => onChange({ sheet: name, headerLine: undefined }),
  });
  const encoding = select({
    label: "Encoding",
    options: { "": "Automatic", ...ENCODINGS },
    onChange: (value) => onChange({ encoding: value || undefined }),
  });
  const separator = select({
    label: "Separator",
    options: { "": "Automatic", ...SEPARATORS },
    onChange: (value) => onChange({ separator: value || undefined }),
  });
  const decimalMark = select({
    label: "Where 1,234 or 1.234 is in doubt",
    options: { "": "Ask", ".": "Decimal point", ",": "Decimal comma" },
    onChange: (value) => onChange({ decimalMark: value || undefined }),
  });
  const header = textField(
    "Line of column names (0 for none)",
    { type: "number", min: 0, placeholder: "Automatic" },
    (text) => onChange({ headerLine: text === "" ? undefined : Number(text) }),
  );
  const missing = textField("Also means missing", { placeholder: "Such as 98, 99" }, (text) =>
    onChange({ missingCodes: parseCodes(text, current) }),
  );
  const rows = el("div");
  const controls = [sheet, encoding, separator, header, decimalMark, missing].map(
    ({ element }) => element,
  );
  return {
    element: el(
      "details",
      { hidden: true },
      el("summary", {}, "How the file is read"),
      el("div", { class: "stack" }, el("div", { class: "controls" }, ...controls), rows),
    ),
    show(options, table) {
      current = table;
      // A sheet that cannot be read leaves the others on offer.
      if (table || !options.sheet) {
        const { names = [], chosen } = table?.sheets ?? {};
        setOptions(
          sheet,
          names.map((name) => [name, name]),
          chosen,
        );
        sheet.element.hidden = names.length < 2;
        encoding.element.hidden = separator.element.hidden = names.length > 0;
      }
      encoding.input.value = options.encoding ?? "";
      separator.value = options.separator ?? "";
      decimalMark.value = options.decimalMark ?? "";
      header.input.value = String(options.headerLine ?? table?.headerLine ?? "");
      missing.input.value = options.missingCodes?.join("; ") ?? "";
      rows.replaceChildren(table ? preview(table) : "");
    },
  };
}
