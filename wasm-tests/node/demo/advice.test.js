import { expect, test } from "vitest";
import { adviceOn } from "../../../demo/table/advice.ts";
import { analyse } from "../../../demo/table/analysis.ts";
import { candidatesOf, datasetOf } from "../../../demo/table/dataset.ts";
import { diagnose } from "../../../demo/table/diagnosis.ts";
import { readTable } from "../../../demo/files/read-table.ts";
import { quiet } from "../../support/calls.js";

const NAMES = [..."abcdef"];
const correlationAt = (i, j) => (i === j ? 1 : (20 + 6 * ((i * j + i + j) % 7)) / 100);

/** The table page's advice on a square table, with the columns that it ticks by itself. */
async function adviceOnSquare(cell) {
  const rows = NAMES.map((name, i) => [name, ...NAMES.map((_, j) => cell(i, j))]);
  const table = readTable([["", ...NAMES], ...rows].join("\n"));
  const ticked = candidatesOf(table).filter(({ isTicked }) => isTicked);
  const dataset = datasetOf(
    "square.csv",
    table,
    ticked.map(({ column }) => column),
  );
  const settings = { model: "PCA", rotation: "none", scale: true };
  const analysis = await analyse(dataset, await diagnose(dataset.data, quiet), settings, quiet);
  return adviceOn(analysis)[0].message;
}

test.each([
  ["whole", () => true],
  ["as its lower triangle", (i, j) => j <= i],
  ["as its upper triangle", (i, j) => j >= i],
])("a correlation matrix given %s is pointed out", async (_, isGiven) => {
  const advice = await adviceOnSquare((i, j) => (isGiven(i, j) ? correlationAt(i, j) : ""));
  expect(advice).toContain("looks like a correlation");
});

test("a table that is merely square is only said to be short", async () => {
  const advice = await adviceOnSquare((i, j) => correlationAt(i, j) + i / 4);
  expect(advice).toContain("6 rows are few for 6 columns");
});
