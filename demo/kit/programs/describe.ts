// Values as text, in the notation of the docs' `// →` comments, and cut to a readable size.

const DIGITS = 6;
const MOST_ITEMS = 30;
const MOST_DEPTH = 4;
const LINE_LENGTH = 72;

interface Rows {
  rows: number;
  cols: number;
  row(index: number): unknown;
}

const isMatrix = (value: object): value is Rows =>
  "rows" in value && "row" in value && typeof value.row === "function";

/** On one line if that fits, and otherwise an item to a line. Numbers are left to wrap. */
function enclose(open: string, items: string[], total: number, close: string): string {
  if (total > items.length) items = [...items, `… ${total - items.length} more`];
  const pad = open === "{" && items.length > 0 ? " " : "";
  const line = `${open}${pad}${items.join(", ")}${pad}${close}`;
  const isFlat = open === "[" && !/[[{]/.test(line.slice(1));
  if (isFlat || (line.length <= LINE_LENGTH && !line.includes("\n"))) return line;
  return `${open}\n${items.join(",\n").replace(/^/gm, "  ")}\n${close}`;
}

function list(length: number, item: (index: number) => unknown, depth: number): string {
  const shown = { length: Math.min(length, MOST_ITEMS) };
  const items = Array.from(shown, (_, index) => describe(item(index), depth + 1));
  return enclose("[", items, length, "]");
}

function describeObject(value: object, depth: number): string {
  if (value instanceof Error || value instanceof RegExp || value instanceof Date) return `${value}`;
  if (value instanceof Promise) return "a promise: put await before it";
  if (depth >= MOST_DEPTH) return "…";
  if (Array.isArray(value) || ArrayBuffer.isView(value)) {
    const array = value as ArrayLike<unknown>;
    return list(array.length ?? 0, (index) => array[index], depth);
  }
  if (value instanceof Set || value instanceof Map) return describeObject([...value], depth);
  if (isMatrix(value)) {
    return `${value.rows} × ${value.cols} ${list(value.rows, (index) => value.row(index), depth)}`;
  }
  const entries = Object.entries(value);
  const items = entries
    .slice(0, MOST_ITEMS)
    .map(([key, part]) => `${key}: ${describe(part, depth + 1)}`);
  return enclose("{", items, entries.length, "}");
}

export function describe(value: unknown, depth = 0): string {
  if (typeof value === "string")
    return value.includes("\n") && depth === 0 ? `\n${value}` : JSON.stringify(value);
  if (typeof value === "function") return "a function";
  if (typeof value === "object" && value !== null) return describeObject(value, depth);
  const isFraction = typeof value === "number" && !Number.isInteger(value);
  return String(isFraction ? Number(value.toPrecision(DIGITS)) : value);
}

/** As `console.log` prints its arguments: text and lone numbers stay as they are. */
export function describeAll(values: unknown[]): string {
  const isPlain = (value: unknown) => typeof value === "string" || typeof value === "number";
  return values.map((value) => (isPlain(value) ? value : describe(value))).join(" ");
}
