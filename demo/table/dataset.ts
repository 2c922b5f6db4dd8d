import { Matrix } from "linear-factors";
import { grouped } from "../kit/format.ts";
import { sum } from "../kit/numbers.ts";
import type { Candidate } from "../files/picker.ts";
import { isConstant, isCounter } from "../files/series.ts";
import type { Column, Table } from "../files/table.ts";

const IDENTIFIER = /^(id|index|row|.*[ _.]id)$/i;
const DATE = /^(date|datetime|timestamp|.*[ _.]date)$/i;
const LABEL = /^(class|label|target|group|cluster|category|digit)$/i;

/** The columns that the visitor ticked, ready for a model. */
export interface Dataset {
  fileName: string;
  table: Table;
  columns: Column[];
  data: Matrix;
  /** Of cells. */
  missing: number;
}

function reasonToLeaveOut({ name, values }: Column): string | undefined {
  if (isConstant(values)) return "constant";
  if (IDENTIFIER.test(name) || isCounter(values)) return "an identifier?";
  if (DATE.test(name)) return "a date?";
  return LABEL.test(name) ? "a label?" : undefined;
}

/** The columns of numbers. Those that do not look like measurements start unticked. */
export function candidatesOf(table: Table): (Candidate & { column: Column })[] {
  return table.columns
    .filter(({ isNumeric }) => isNumeric)
    .map((column) => {
      const reason = reasonToLeaveOut(column);
      const gaps = column.missing > 0 ? `${grouped(column.missing)} missing` : "";
      return { column, name: column.name, isTicked: !reason, remark: reason ?? gaps };
    });
}

export function datasetOf(fileName: string, table: Table, columns: Column[]): Dataset {
  if (columns.length < 2) throw new Error("Tick at least two columns.");
  const featureNames = columns.map(({ name }) => name);
  const data = Matrix.fromColumns(
    columns.map(({ values }) => values),
    { featureNames },
  );
  const missing = sum(columns.map((column) => column.missing));
  return { fileName, table, columns, data, missing };
}

/** The table's columns that were not analysed. */
export function otherColumns({ table, columns }: Dataset): Column[] {
  return table.columns.filter((column) => !columns.includes(column));
}
