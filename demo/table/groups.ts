import { groupBy } from "../kit/lists.ts";
import { category } from "../kit/theme.ts";
import { type Column, writtenText } from "../files/table.ts";

export interface Group {
  name: string;
  /** A colour token. */
  color: string;
  rows: number[];
}

const MOST_GROUPS = 10;
/** Of the rows. Nearly everyone has finished a survey, for one. */
const LARGEST_GROUP = 0.85;
const QUANTILE_GROUPS = 4;

function byQuantile(column: Column, rows: number[]): (row: number) => string {
  const sorted = Float64Array.from(rows, (row) => column.values[row])
    .filter(Number.isFinite)
    .sort();
  const edges = Array.from({ length: QUANTILE_GROUPS + 1 }, (_, i) =>
    Number(sorted[Math.round((i / QUANTILE_GROUPS) * (sorted.length - 1))]),
  );
  const short = (value: number) => Number(value.toPrecision(4));
  return (row) => {
    if (Number.isNaN(column.values[row])) return "";
    const upper = edges.findIndex((edge, i) => i > 0 && column.values[row] <= edge);
    return `${short(edges[upper - 1])} to ${short(edges[upper])}`;
  };
}

function gather(rows: number[], nameOf: (row: number) => string): [string, number[]][] {
  return [...groupBy(rows, (row) => nameOf(row) || "missing")];
}

/** Whether a column names a few groups, and so is worth colouring by unasked. */
export function isLabel(column: Column, rows: number[]): boolean {
  const groups = gather(rows, (row) => writtenText(column.written, row));
  const isLopsided = groups.some(([, members]) => members.length > LARGEST_GROUP * rows.length);
  return !isLopsided && groups.length <= Math.min(MOST_GROUPS, rows.length / 2);
}

/** Splits rows by a column: by its values if they are few, else by quartile or by the commonest. */
export function groupRows(column: Column, rows: number[]): Group[] {
  let groups = gather(rows, (row) => writtenText(column.written, row));
  if (groups.length > MOST_GROUPS && column.isNumeric)
    groups = gather(rows, byQuantile(column, rows));
  const rare =
    groups.length > MOST_GROUPS
      ? groups.sort((a, b) => b[1].length - a[1].length).splice(MOST_GROUPS - 1)
      : [];
  groups.sort(
    ([a], [b]) => parseFloat(a) - parseFloat(b) || a.localeCompare(b, "en", { numeric: true }),
  );
  if (rare.length > 0) groups.push(["others", rare.flatMap(([, members]) => members)]);
  return groups.map(([name, members], index) => ({ name, color: category(index), rows: members }));
}
