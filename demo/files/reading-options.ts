import { select, textField } from "../kit/controls.ts";
import { el } from "../kit/dom.ts";
import { dataTable } from "./data-table.ts";
import { cellText, type ReadOptions, type Table } from "./table.ts";

const SEPARATORS = { ",": "Comma", ";": "Semicolon", "\t": "Tab", "|": "Bar", " ": "Spaces" };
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

export interface ReadingOptions {
  readonly element: HTMLDetailsElement;
  /** Shows the options in force, and the table that they gave, if any. */
  show(options: ReadOptions, table?: Table): void;
}

/** Lets the visitor see what the reader made of a file, and overrule it. */
export function readingOptions(onChange: (change: ReadOptions) => void): ReadingOptions {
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
  const missing = textField("Also means missing", { placeholder: "Such as -999" }, (text) =>
    onChange({ missingCodes: text.split(/[,;]?\s+|;/).filter(Boolean) }),
  );
  const rows = el("div");
  const controls = [separator, header, decimalMark, missing].map(({ element }) => element);
  return {
    element: el(
      "details",
      { hidden: true },
      el("summary", {}, "How the file is read"),
      el("div", { class: "stack" }, el("div", { class: "controls" }, ...controls), rows),
    ),
    show(options, table) {
      separator.value = options.separator ?? "";
      decimalMark.value = options.decimalMark ?? "";
      header.input.value = String(options.headerLine ?? table?.headerLine ?? "");
      missing.input.value = options.missingCodes?.join(" ") ?? "";
      rows.replaceChildren(table ? preview(table) : "");
    },
  };
}
