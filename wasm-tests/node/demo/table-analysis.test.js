// The table page's steps, from a file to its results, downloads and code.
import { readFileSync } from "node:fs";
import * as library from "linear-factors";
import { describe, expect, test } from "vitest";
import { readTable } from "../../../demo/files/read-table.ts";
import { writeCsv } from "../../../demo/files/write-csv.ts";
import { Random } from "../../../demo/kit/random.ts";
import { adviceOn } from "../../../demo/table/advice.ts";
import { analyse, totalShare } from "../../../demo/table/analysis.ts";
import { codeFor } from "../../../demo/table/code.ts";
import { confirmOnHalf, confirmOnTable } from "../../../demo/table/confirmation.ts";
import { dataFile, imputedFile, scoresFile } from "../../../demo/table/csv-files.ts";
import { datasetOf, datasetOfMatrix } from "../../../demo/table/dataset.ts";
import { diagnose } from "../../../demo/table/diagnosis.ts";
import { methodOf } from "../../../demo/table/method.ts";
import { findPublishedMatrix } from "../../../demo/table/published-matrix.ts";
import { DEFAULTS } from "../../../demo/table/settings.ts";
import { findUnusual } from "../../../demo/table/unusual.ts";
import { variablesOf } from "../../../demo/table/variables.ts";
import { findWordScales } from "../../../demo/table/word-scales.ts";
import { samplePath } from "../../../support/files.js";
import { correlation } from "../../support/algebra.js";
import { quiet } from "../../support/calls.js";
import {
  AGREEMENT,
  inWords,
  ITEMS,
  qualtricsExport,
  simulateAnswers,
  toCsv,
} from "../../support/surveys.js";

const ANSWERS = simulateAnswers();
const GAPPY = ANSWERS.map((row, i) => row.map((answer, j) => ((7 * i + j) % 31 ? answer : "")));
const SURVEY = { model: "FactorAnalysis", correlation: "polychoric", rotation: "oblimin" };
const [WINE_NAMES, ...WINE] = readFileSync(samplePath("wine.csv"), "utf8")
  .trim()
  .split("\n")
  .map((line) => line.split(","));

async function analysisOf(dataset, chosen) {
  const settings = { ...DEFAULTS, ...chosen };
  return analyse(dataset, await diagnose(dataset, settings.correlation, quiet), settings, quiet);
}

/** With the columns that the page ticks by itself, or with all. */
async function run(text, settings, { ticksAll = false } = {}) {
  const table = readTable(text);
  const variables = variablesOf(table, await findWordScales(table, quiet), {});
  const ticked = variables.filter(({ isTicked }) => isTicked || ticksAll);
  return analysisOf(datasetOf("file.csv", table, ticked), settings);
}

async function linesOf({ columns, options }) {
  return (await writeCsv(await columns(quiet), options).text()).split("\n").slice(0, -1);
}

describe("a questionnaire", () => {
  const text = qualtricsExport(inWords(GAPPY));
  let analysis;
  const analysed = async () => (analysis ??= await run(text, SURVEY));
  const TRAITS = [ITEMS.slice(0, 3), ITEMS.slice(3, 6), ITEMS.slice(6)];
  const sorted = (groups) => groups.map((items) => items.toSorted()).sort();

  test("falls into its scales, with the reversed item and the planted loadings", async () => {
    const { subscales, loadings } = await analysed();
    expect(sorted(subscales.map(({ items }) => items))).toEqual(TRAITS);
    expect(subscales.flatMap(({ reversed }) => reversed)).toEqual(["Q3"]);
    for (const { reliability } of subscales) expect(reliability.alpha).toBeCloseTo(0.81, 1);
    for (const row of loadings) expect(Math.max(...row.map(Math.abs))).toBeGreaterThan(0.68);
  });

  test("has its conventions named", async () => {
    const method = methodOf(await analysed());
    for (const words of [
      "polychoric",
      "maximum likelihood",
      "oblimin (γ = 0)",
      "“Agree” as 4",
      "n = 300",
    ]) {
      expect(method).toContain(words);
    }
  });

  test("is confirmed on a held-out half, and on a second file unless that is unlike it", async () => {
    const half = await confirmOnHalf(await analysed(), quiet);
    expect([sorted(Object.values(half.pattern)), half.model.nSamples]).toEqual([TRAITS, 150]);
    const confirm = (names) => {
      const table = readTable(toCsv([names, ...simulateAnswers(400, 2)]));
      return confirmOnTable(analysis, "second.csv", table, {}, quiet);
    };
    expect((await confirm(ITEMS)).model.fitIndices.rmsea).toBeLessThan(0.05);
    const swapped = ITEMS.with(0, "Q9").with(8, "Q1");
    expect((await confirm(swapped)).model.fitIndices.rmsea).toBeGreaterThan(0.1);
    await expect(confirm(ITEMS.with(4, "other"))).rejects.toThrow(/no column .* named Q5/);
  });

  test("comes back as it was written, with answers in its gaps", async () => {
    const lines = await linesOf(imputedFile(await analysed()));
    const filled = new RegExp(`^(${AGREEMENT.join("|")})$`);
    const expected = text
      .split("\n")
      .map((line) => line.split(",").map((cell) => cell || expect.stringMatching(filled)));
    expect(lines.map((line) => line.split(","))).toEqual(expected);
  });
});

test("people who answered nothing keep their rows, with a number and no scores", async () => {
  const whole = await linesOf(scoresFile(await run(toCsv([ITEMS, ...ANSWERS]), {})));
  const rows = [
    Array(9).fill(""),
    ...ANSWERS.toSpliced(5, 0, Array(9).fill("NA")),
    Array(9).fill(""),
  ];
  const analysis = await run(toCsv([ITEMS, ...rows]), {});
  const scores = whole.slice(1).map((line) => line.replace(/^\d+/, ""));
  const expected = [",,,", ...scores.toSpliced(5, 0, ",,,"), ",,,"].map((line, i) => i + 1 + line);
  expect(await linesOf(scoresFile(analysis))).toEqual(["Row,PC1,PC2,PC3", ...expected]);
  expect(adviceOn(analysis)[0].message).toContain("3 rows have no value");
});

test("a total is named, however many items it adds up", async () => {
  const names = [...ITEMS, ...ITEMS.map((name) => `${name}b`)];
  const others = simulateAnswers(300, 3);
  const rows = GAPPY.map((row, i) => [...row, ...others[i]]);
  const totals = rows.map((row) => [...row, row.reduce((sum, answer) => sum + Number(answer), 0)]);
  const text = toCsv([[...names, "score"], ...totals]);
  const all = { ticksAll: true };
  await expect(run(text, { model: "FactorAnalysis" }, all)).rejects.toMatchObject({
    names: ["score"],
  });
  expect(adviceOn(await run(text, {}, all))[0].message).toContain("“score” follows exactly");
});

test("gaps do not inflate the variance that PCA explains", async () => {
  const many = simulateAnswers(2000);
  const random = new Random();
  const gappy = many.map((row) => row.map((answer) => (random.uniform() < 0.3 ? "" : answer)));
  const explained = async (rows) =>
    totalShare(await run(toCsv([ITEMS, ...rows]), { nComponents: 3 }));
  expect(Math.abs((await explained(gappy)) - (await explained(many)))).toBeLessThan(0.01);
});

test.each(["PCA", "PPCA", "FactorAnalysis"])("%s fills gaps well", async (model) => {
  const j = WINE_NAMES.indexOf("flavanoids");
  const isGap = (_, i) => i % 5 === 0;
  const gappy = WINE.map((row, i) => (isGap(row, i) ? row.with(j, "NA") : row));
  const lines = await linesOf(imputedFile(await run(toCsv([WINE_NAMES, ...gappy]), { model })));
  const hidden = (rows) => rows.filter(isGap).map((row) => Number(row[j]));
  const filled = hidden(lines.slice(1).map((line) => line.split(",")));
  expect(correlation(filled, hidden(WINE))).toBeGreaterThan(0.85);
});

test("an oblique rotation of PCA keeps the communalities, and the scores correlate as it says", async () => {
  const text = toCsv([WINE_NAMES, ...WINE]);
  const { scores, factorCorrelation, communalities } = await run(text, { rotation: "promax" });
  expect(Math.abs(factorCorrelation.get(0, 1))).toBeGreaterThan(0.05);
  expect(correlation(scores.column(0), scores.column(1))).toBeCloseTo(
    factorCorrelation.get(0, 1),
    6,
  );
  (await run(text, {})).communalities.forEach((h2, j) =>
    expect(communalities[j]).toBeCloseTo(h2, 9),
  );
});

test.each(["PCA", "FactorAnalysis"])(
  "beside %s, a mistyped cell heads the unusual rows",
  async (model) => {
    const j = WINE_NAMES.indexOf("hue");
    const rows = WINE.with(40, WINE[40].with(j, "10.9")).with(3, WINE[3].with(0, ""));
    const analysis = await run(toCsv([WINE_NAMES, ...rows]), { model });
    const [first] = (await findUnusual(analysis, false, quiet)).rows;
    expect([first.index, first.blamed[0].column]).toEqual([40, j]);
  },
);

describe("the code reproduces the page", () => {
  const AsyncFunction = (async () => {}).constructor;

  async function expectReproduced(analysis) {
    const data = (await linesOf(dataFile(analysis))).join("\n");
    const code = codeFor(analysis).replace(/import (\{.*\}) from ".*";/g, "const $1 = modules;");
    const ending = `return { loadings, scores: ${analysis.scores ? "scores" : "undefined"} };`;
    const modules = { ...library, readFileSync: () => data };
    const result = await new AsyncFunction("modules", "console", code + ending)(modules, {
      log() {},
      table() {},
    });
    expect(result).toEqual({
      loadings: analysis.loadings.toArray(),
      scores: analysis.scores?.toArray(),
    });
  }

  test.each([
    SURVEY,
    { model: "FactorAnalysis", method: "paf", rotation: "promax" },
    { model: "PCA", scale: false },
    { model: "PCA", rotation: "promax" },
    { model: "PPCA", rotation: "oblimin" },
    { model: "NMF", loss: "poisson" },
  ])("for %j", async (settings) => {
    await expectReproduced(await run(toCsv([ITEMS, ...GAPPY]), settings));
  });

  test("for a matrix, which gives the loadings of the rows behind it", async () => {
    const settings = { model: "FactorAnalysis", nComponents: 3 };
    const fromRows = await run(toCsv([ITEMS, ...ANSWERS]), settings);
    const table = readTable(
      toCsv([ITEMS, ...new library.Moments().add(ANSWERS).covariance().toArray()]),
    );
    const dataset = datasetOfMatrix("file.csv", table, findPublishedMatrix(table), ITEMS, 300);
    const analysis = await analysisOf(dataset, settings);
    analysis.loadings.data.forEach((w, i) => expect(w).toBeCloseTo(fromRows.loadings.data[i], 5));
    await expectReproduced(analysis);
  });
});
