// From a table's columns to the numbers that can be analysed, and which of them start ticked.
import type { Candidate } from "../files/picker.ts";
import type { Column, Table } from "../files/table.ts";
import { grouped } from "../kit/format.ts";
import { countOf } from "../kit/lists.ts";
import { findMissingCodes } from "./missing-codes.ts";
import { findItems, reasonToLeaveOut } from "./roles.ts";
import { valuesOn, type WordScale } from "./word-scales.ts";

/** What the visitor has said about cells that can be read in two ways. */
export interface Meanings {
  /** Of 99 and its like, where they stand apart. By default they are missing. */
  codes?: "missing" | "numbers";
  /** Of "None" among whole numbers. Until it is said, those columns start unticked. */
  none?: "missing" | "zero";
}

export interface Variable extends Candidate {
  column: Column;
  /** With answers in words as numbers, and codes as NaN. */
  values: Float64Array;
  missing: number;
  scale?: WordScale;
  /** The values that seem to mean "no answer". */
  codes: number[];
  /** Whether it has cells of "None" that could be 0. */
  hasNone: boolean;
  /** Whether it is one of a questionnaire's items. */
  isItem: boolean;
}

const isNone = (word?: string) => word?.toLowerCase() === "none";

/** Python writes None for a gap, and people write it for a count or a dose of nothing. */
function noneCouldBeZero({ values, words }: Column): boolean {
  return words.some(isNone) && !values.some((value) => value <= 0);
}

export function variablesOf(table: Table, scales: WordScale[], meanings: Meanings): Variable[] {
  const variables = table.columns.flatMap((column): Variable[] => {
    const scale = scales.find(({ columns }) => columns.includes(column));
    if (!scale && !column.isNumeric) return [];
    const values = scale ? valuesOn(scale, column) : column.values;
    const remark = scale ? undefined : reasonToLeaveOut(column, table);
    const hasNone = !scale && !remark && noneCouldBeZero(column);
    const unknown = { missing: 0, codes: [], isItem: false, isTicked: false };
    return [{ name: column.name, column, values, scale, remark, hasNone, ...unknown }];
  });

  const measured = variables.filter(({ remark }) => !remark);
  findMissingCodes(measured.map(({ values }) => values)).forEach((codes, j) => {
    const variable = Object.assign(measured[j], { codes });
    const { values, hasNone, column } = variable;
    if (codes.length > 0 && meanings.codes !== "numbers") {
      variable.values = values.map((value) => (codes.includes(value) ? NaN : value));
    }
    if (hasNone && meanings.none === "zero") {
      variable.values = variable.values.map((value, row) =>
        isNone(column.words[row]) ? 0 : value,
      );
    }
  });

  const items = findItems(measured);
  for (const variable of variables) {
    variable.isItem = items.includes(variable);
    if (variable.hasNone && !meanings.none) variable.remark ??= "has “None”";
    if (items.length > 0 && !variable.isItem) variable.remark ??= "not on the answers' scale";
    if (items.length === 0 && variable.scale && !variable.column.isNumeric)
      variable.remark ??= "words";
    variable.isTicked = !variable.remark;
    variable.missing = countOf(variable.values, Number.isNaN);
    if (variable.missing > 0) variable.remark ??= `${grouped(variable.missing)} missing`;
  }
  return variables;
}
