// Finds a closing row of sums or means by its numbers, whatever it is called.
import { mean, sum } from "../kit/numbers.ts";
import { MOST_SUMMARIES } from "./data-rows.ts";
import { variance } from "./series.ts";
import type { Column } from "./table.ts";

const FEWEST_ROWS_ABOVE = 3;
/** Of the row's numbers. The rest may be an id, or another statistic. */
const MATCHING_SHARE = 0.75;
/** The most that an ordinary row's chance of matching as well may be. */
const CHANCE = 1e-3;

/** 0.01 for 2.25, and 1 for 300. */
function lastDigit(value: number): number {
  const [digits, exponent] = value.toExponential().split("e");
  return Math.min(1, 10 ** (Number(exponent) - (digits.split(".")[1]?.length ?? 0)));
}

/** If the cell is the sum or mean of those above it, the chance that an ordinary one would seem so. */
function chanceOfMatch(values: Float64Array, row: number): number | undefined {
  const above = values.subarray(0, row).filter((value) => !Number.isNaN(value));
  const [value, total, centre] = [values[row], sum(above), mean(above)];
  const spread = Math.sqrt(variance(above));
  // The cells above may be shown rounded, though they were added up exactly.
  const slack = lastDigit(value) / 2 + spread / 100;
  const isMean = Math.abs(value - centre) <= slack;
  if (!isMean && !(Math.abs(value - total) <= slack + 1e-4 * Math.abs(total))) return undefined;
  if (Math.abs(value - centre) > 4 * spread && spread > 0) return 0.01;
  // On a coarse scale, such as 1 to 5, many people give the average answer to every question.
  return slack < spread / 10 ? slack / spread : 1;
}

function isTotal(columns: Column[], row: number): boolean {
  const filled = columns.filter(({ values }) => !Number.isNaN(values[row]));
  let [misses, chance] = [0, 1];
  for (const { values } of filled) {
    const match = chanceOfMatch(values, row);
    if (match !== undefined) chance *= match;
    else if (++misses > (1 - MATCHING_SHARE) * filled.length) return false;
  }
  return chance < CHANCE;
}

/** The first of the last few rows that is the sum, or the mean, of the rows above it. */
export function findTotalsRow(columns: Column[], rowCount: number): number | undefined {
  const numeric = columns.filter(({ isNumeric }) => isNumeric);
  for (let row = Math.max(FEWEST_ROWS_ABOVE, rowCount - MOST_SUMMARIES); row < rowCount; row++) {
    if (isTotal(numeric, row)) return row;
  }
  return undefined;
}
