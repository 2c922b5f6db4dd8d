// The table page's steps, with its own choices, on real files.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readTable } from "../../demo/files/read-table.ts";
import { analyse } from "../../demo/table/analysis.ts";
import { datasetOf } from "../../demo/table/dataset.ts";
import { diagnose } from "../../demo/table/diagnosis.ts";
import { DEFAULTS } from "../../demo/table/settings.ts";
import { findUnusual } from "../../demo/table/unusual.ts";
import { variablesOf } from "../../demo/table/variables.ts";
import { quiet } from "../support/calls.js";

const textOf = (path) => readFileSync(join(process.env.LINEAR_FACTORS_DATA, path), "utf8");

async function run(text, chosen) {
  const table = readTable(text);
  const ticked = variablesOf(table, [], {}).filter(({ isTicked }) => isTicked);
  const dataset = datasetOf("file.csv", table, ticked);
  const settings = { ...DEFAULTS, ...chosen };
  return analyse(dataset, await diagnose(dataset, settings.correlation, quiet), settings, quiet);
}

test("the personality items, with their 508 gaps, fall into their five scales", async () => {
  const settings = { model: "FactorAnalysis", correlation: "polychoric", rotation: "oblimin" };
  const { dataset, subscales } = await run(textOf("tables/bfi.csv"), {
    ...settings,
    nComponents: 5,
  });
  expect([dataset.nSamples, dataset.missing, dataset.table.notes]).toEqual([2800, 508, []]);
  const scales = subscales.map(({ items }) => items.map((name) => name[0]).join(""));
  expect(scales.sort()).toEqual(["AAAAA", "CCCCC", "EEEEE", "NNNNN", "OOOOO"]);
});

test("a few rows of a plant's fault, among normal ones, are blamed on the valve at fault", async () => {
  const faulty = textOf("process/fault-04.csv").split("\n").slice(200, 205).join("\n");
  const analysis = await run(`${textOf("process/normal-train.csv").trimEnd()}\n${faulty}`, {});
  const { rows } = await findUnusual(analysis, true, quiet);
  for (const { index, blamed } of rows.slice(0, 5)) {
    expect(index).toBeGreaterThanOrEqual(500);
    expect(analysis.dataset.names[blamed[0].column]).toBe("xmv10");
  }
});
