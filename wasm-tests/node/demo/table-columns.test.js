// What the table page takes each column of a file to be.
import { describe, expect, test } from "vitest";
import { readTable } from "../../../demo/files/read-table.ts";
import { strengthOf } from "../../../demo/table/answer-words.ts";
import { findMissingCodes } from "../../../demo/table/missing-codes.ts";
import { findPublishedMatrix } from "../../../demo/table/published-matrix.ts";
import { variablesOf } from "../../../demo/table/variables.ts";
import { findWordScales } from "../../../demo/table/word-scales.ts";
import {
  AGREEMENT,
  inWords,
  ITEMS,
  qualtricsExport,
  simulateAnswers,
  toCsv,
} from "../../support/surveys.js";

const ANSWERS = simulateAnswers();
const COLUMNS = ITEMS.map((_, j) => ANSWERS.map((row) => row[j]));

async function open(text, meanings = {}) {
  const table = readTable(text);
  const scales = await findWordScales(table, {});
  const variables = variablesOf(table, scales, meanings);
  const ticked = variables.filter(({ isTicked }) => isTicked);
  const names = ticked.map(({ name }) => name);
  return { scales, variables, names, values: ticked.map(({ values }) => [...values]) };
}

/** The answers, with more columns before and after them. */
const beside = (before, after = {}, rows = ANSWERS) =>
  toCsv([
    [...Object.keys(before), ...ITEMS, ...Object.keys(after)],
    ...rows.map((row, i) => {
      const cells = (columns) => Object.values(columns).map((cell) => cell(i, row));
      return [...cells(before), ...row, ...cells(after)];
    }),
  ]);

describe("just the nine items are analysed, as the numbers 1 to 5, from", () => {
  const german = [
    "trifft gar nicht zu",
    "trifft eher nicht zu",
    "teils/teils",
    "trifft eher zu",
    "trifft voll zu",
  ];
  const total = (_, row) => row.reduce((a, b) => a + b);
  test.each(
    Object.entries({
      "Qualtrics, in numbers": qualtricsExport(ANSWERS),
      "Qualtrics, in words": qualtricsExport(inWords(ANSWERS)),
      "labelled ends": qualtricsExport(
        inWords(ANSWERS, ["1 - Not at all", 2, 3, 4, "Very much (5)"]),
      ),
      "a form with words alone": beside(
        { Timestamp: () => "2024/03/01 10:00 AM" },
        {},
        inWords(ANSWERS),
      ),
      "German words": toCsv([ITEMS, ...inWords(ANSWERS, german)], ";"),
      "R's write.csv": beside(
        { '""': (i) => 61617 + 3 * i },
        { gender: (i) => 1 + (i % 2), education: (i) => 1 + (i % 5), years: (i) => 18 + (i % 40) },
      ),
      "a file with a total": beside({}, { score: total }),
    }),
  )("%s", async (_, text) => {
    const { names, values, variables, scales } = await open(text);
    expect(names).toEqual(ITEMS);
    expect(values).toEqual(COLUMNS);
    expect(variables.filter(({ isItem }) => isItem)).toHaveLength(9);
    expect(scales.some(({ isGuess }) => isGuess)).toBe(false);
  });
});

describe("answers in words", () => {
  test.each([
    "Never|Rarely|Occasionally|Sometimes|Often|Very often|Always",
    "Strongly disagree|Disagree|Somewhat disagree|Neither agree nor disagree|Somewhat agree|Agree",
    "Very Inaccurate|Moderately Inaccurate|Slightly Inaccurate|Slightly Accurate|Very Accurate",
    "Not at all|A little|Moderately|Quite a bit|Extremely",
    "Not at all|Several days|More than half the days|Nearly every day",
    "Not at all important|Not very important|Somewhat important|Very important",
    "None|Mild|Moderate|Severe",
    "None of the time|A little of the time|Some of the time|Most of the time|All of the time",
    "None at all|A little|A moderate amount|A lot|A great deal",
    "Dislike a great deal|Dislike a moderate amount|Dislike a little|Like a little|Like a great deal",
    "Disagree a lot|Disagree a little|Agree a little|Agree a lot",
    "Strongly disagree|Moderately disagree|Mildly disagree|Mildly agree|Moderately agree",
    "Not at all true|Hardly true|Moderately true|Exactly true",
    "Very poor|Poor|Fair|Good|Very good|Excellent",
    "Pas du tout d'accord|Plutôt pas d'accord|Plutôt d'accord|Tout à fait d'accord",
    "Muy en desacuerdo|En desacuerdo|Ni de acuerdo ni en desacuerdo|De acuerdo|Muy de acuerdo",
    "Helemaal oneens|Oneens|Neutraal|Eens|Helemaal eens",
    "No|Yes",
  ])("rise in strength: %s", (scale) => {
    const strengths = scale.split("|").map(strengthOf);
    expect(strengths.slice(1).map((strength, i) => strength > strengths[i])).not.toContain(false);
  });

  test("are missing where they decline to answer, and the same in any case of letters", async () => {
    const rows = inWords(ANSWERS);
    rows[0] = ["Don't know", "STRONGLY AGREE", ...rows[0].slice(2)];
    const { values, scales } = await open(toCsv([ITEMS, ...rows]));
    expect([values[0][0], values[1][0], scales[0].isGuess]).toEqual([NaN, 5, false]);
  });

  test("are put in order by the data if they are unknown, and said to be a guess", async () => {
    const finnish = ["täysin eri", "osin eri", "en osaa", "osin samaa", "täysin samaa"];
    const { scales } = await open(toCsv([ITEMS, ...inWords(ANSWERS, finnish)]));
    const order = [...scales[0].answers.keys()];
    expect([finnish, finnish.toReversed()]).toContainEqual(order);
    expect(scales[0].isGuess).toBe(true);
  });

  test("take the numbers that the visitor gives them, also in a second file", async () => {
    const { scales } = await open(toCsv([ITEMS, ...inWords(ANSWERS)]));
    scales[0].answers.get("neutral").value = NaN;
    const table = readTable(
      toCsv([ITEMS, ...Array(3).fill(Array(9).fill(AGREEMENT[2])), ...inWords(ANSWERS)]),
    );
    const [first] = variablesOf(table, await findWordScales(table, {}, scales), {});
    expect(first.values[0]).toBeNaN();
  });
});

describe("among measurements", () => {
  const measured = (extra) => {
    const rows = ANSWERS.map(([a, b, c], i) => [extra.cell(i), a + i / 7, b - i / 3, c * 1.5]);
    return toCsv([[extra.name, "a", "b", "c"], ...rows]);
  };
  const shuffled = (i) => (i * 7919) % 1009;

  test.each([
    ["Participant", (i) => shuffled(i)],
    ["subject", (i) => shuffled(i >> 2)],
    ["RespondentID", (i) => shuffled(i)],
    ["Kunde", (i) => 10_000 + 83 * shuffled(i)],
    ["Ort", (i) => ["01067", "80331"][i % 2]],
    ["Probe", (i) => `${1 + Math.floor(i / 12)}.${1 + (i % 12)}`],
  ])("%s is carried along, and not analysed", async (name, cell) => {
    expect((await open(measured({ name, cell }))).names).toEqual(["a", "b", "c"]);
  });

  test("whole numbers that all differ are still a measurement", async () => {
    expect((await open(measured({ name: "weight", cell: shuffled }))).names).toContain("weight");
  });

  test("“None” beside 1 and 2 is left out until the visitor says what it means", async () => {
    const text = measured({ name: "dose", cell: (i) => ["None", 1, 2][i % 3] });
    expect((await open(text)).names).not.toContain("dose");
    expect((await open(text, { none: "zero" })).values[0].slice(0, 3)).toEqual([0, 1, 2]);
    expect((await open(text, { none: "missing" })).values[0].slice(0, 3)).toEqual([NaN, 1, 2]);
  });

  test("counts are no questionnaire", async () => {
    const counts = ANSWERS.map((row) =>
      row.map((answer, j) => Math.floor(((answer - 1) * (j + 2)) / 4)),
    );
    const { variables } = await open(toCsv([ITEMS, ...counts]));
    expect(variables.map(({ isItem, isTicked }) => [isItem, isTicked])).toEqual(
      Array(9).fill([false, true]),
    );
  });
});

describe("a code for no answer", () => {
  test.each([99, -9, -77, 999, 9, -1])("%d is missing unless the visitor objects", async (code) => {
    const rows = ANSWERS.with(4, Array(9).fill(code));
    const text = beside({ id: (i) => i + 1 }, {}, rows);
    const { values, variables } = await open(text);
    expect(values).toEqual(COLUMNS.map((column) => column.with(4, NaN)));
    expect(variables[0].values[98]).toBe(99);
    expect((await open(text, { codes: "numbers" })).variables[1].values[4]).toBe(code);
  });

  test.each([
    ["the lower half of a scale with no 0", [-3, -2, -1, 1, 2, 3], []],
    ["that half, beside a true code", [-9, -3, -2, -1, 1, 2, 3], [-9]],
    ["8 and 9 below a 10, where nobody chose 4", [0, 1, 2, 3, 5, 6, 7, 8, 9, 10], []],
    ["−1 and −2 beside yes and no", [-2, -1, 1, 2], [-2, -1]],
    ["−1 to −3 beside five answers", [-3, -2, -1, 1, 2, 3, 4, 5], [-3, -2, -1]],
  ])("is told from an answer: %s", (_, levels, codes) => {
    const columns = Array(4).fill(Float64Array.from(levels));
    expect(findMissingCodes(columns)).toEqual(Array(4).fill(codes));
  });

  test("is not a large count, or a value among its neighbours", () => {
    const columns = [
      [0, 1, 2, 3, 9],
      [60, 85, 99, 120],
      [0, 3, 7, 8, 9, 10],
      [18.5, 41, 70, 999],
    ];
    expect(findMissingCodes(columns.map((values) => Float64Array.from(values)))).toEqual([
      [],
      [],
      [],
      [999],
    ]);
  });
});

describe("a matrix of correlations", () => {
  const NAMES = [..."abcdef"];
  const at = (i, j) => (i === j ? 1 : (20 + 6 * ((i * j + i + j) % 7)) / 100);
  const WHOLE = NAMES.map((_, i) => NAMES.map((_, j) => at(i, j)));
  const labelled = (cell, head = NAMES) =>
    toCsv([["", ...head], ...NAMES.map((name, i) => [name, ...NAMES.map((_, j) => cell(i, j))])]);

  test.each(
    Object.entries({
      whole: labelled(at),
      "with no names of rows": toCsv([NAMES, ...WHOLE]),
      "as its lower triangle": labelled((i, j) => (j <= i ? at(i, j) : "")),
      "as its upper triangle, with no diagonal": labelled((i, j) => (j > i ? at(i, j) : "")),
      "as a paper prints it": labelled(
        (i, j) => (j < i ? `${at(i, j)}**`.slice(1) : j === i ? "—" : ""),
        [1, 2, 3, 4, 5, 6],
      ),
      "in rows of growing length": toCsv(
        [NAMES, ...WHOLE.map((row, i) => row.slice(0, i + 1))],
        " ",
      ),
    }),
  )("is recognized %s", (_, text) => {
    expect(findPublishedMatrix(readTable(text))).toEqual({
      kind: "correlation",
      names: NAMES,
      rows: WHOLE,
    });
  });

  test("is told from covariances, distances, and a table that is merely square", () => {
    const kindOf = (cell) => findPublishedMatrix(readTable(labelled(cell)))?.kind;
    expect(kindOf((i, j) => at(i, j) * 2 ** (i + j))).toBe("covariance");
    expect(kindOf((i, j) => Math.abs(i - j) / 10)).toBeUndefined();
    expect(kindOf((i, j) => at(i, j) + i / 4)).toBeUndefined();
  });
});
