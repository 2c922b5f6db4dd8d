// Columns of answers in words, and the number that stands for each answer.
import { Matrix, PCA } from "linear-factors";
import { isMissing, isNumber } from "../files/cells.ts";
import { type Column, type Table, writtenText } from "../files/table.ts";
import { countOf } from "../kit/lists.ts";
import { sum } from "../kit/numbers.ts";
import type { Job } from "../kit/status.ts";
import { numberIn, strengthOf } from "./answer-words.ts";

const MOST_ANSWERS = 13;
/** Two columns with the same words may be a home team and an away team. */
const FEWEST_COLUMNS = 3;
/** Of the cells. Unknown words that are rarer than this are taken for ways of not answering. */
const RARE = 0.05;
const ORDERED_FROM = { rows: 2000, columns: 40 };

export interface WordScale {
  columns: Column[];
  /** By `keyOf` each answer. NaN counts as no answer. The visitor may change the values. */
  answers: Map<string, { text: string; value: number }>;
  /** Whether some of the words were not understood, so that the visitor should check. */
  isGuess: boolean;
}

interface Answer {
  text: string;
  /** How often it is given. */
  times: number;
}

/** By `keyOf` each answer. */
type Tally = Map<string, Answer>;

const keyOf = (answer: string): string =>
  answer.normalize("NFKC").toLowerCase().replace(/\s+/g, " ").replace(/\.$/, "");

/** Empty, or one of the codes that the visitor gave the reader. */
const isBlank = ({ values, words }: Column, row: number) =>
  Number.isNaN(values[row]) && words[row] === undefined;

/** Nothing if the column has no words, or too many kinds of cell. Beside words, "None" is one. */
function tallyOf(column: Column): Tally | undefined {
  const { written, words } = column;
  if (!words.some((text) => text && !isMissing(text) && !isNumber(text))) return undefined;
  const tally: Tally = new Map();
  for (let row = 0; row < written.values.length; row++) {
    const text = writtenText(written, row);
    const key = keyOf(text);
    if (isBlank(column, row) || (isMissing(text) && key !== "none")) continue;
    const entry = tally.get(key) ?? { text, times: 0 };
    entry.times++;
    if (tally.set(key, entry).size > MOST_ANSWERS) return undefined;
  }
  return tally;
}

function merged(tallies: Tally[]): Tally {
  const all: Tally = new Map();
  for (const [key, { text, times }] of tallies.flatMap((tally) => [...tally])) {
    all.set(key, { text, times: times + (all.get(key)?.times ?? 0) });
  }
  return all;
}

/** The value of an answer that is a number, carries one, or declines to answer. */
function statedValue(text: string): number | undefined {
  if (/^[+-]?\d+$/.test(text)) return Number(text);
  return numberIn(text) ?? (Number.isNaN(strengthOf(text)) ? NaN : undefined);
}

const isNumbered = (tally: Tally) =>
  [...tally.values()].every(({ text }) => statedValue(text) !== undefined);

/** Columns with numbered answers are one group. Others join those that have most of their words. */
function groupsOf(table: Table): { columns: Column[]; tally: Tally }[] {
  const groups: { columns: Column[]; tally: Tally }[] = [];
  for (const column of table.columns) {
    const tally = tallyOf(column);
    if (!tally || (column.isNumeric && !isNumbered(tally))) continue;
    const isAlike = (other: Tally) =>
      isNumbered(tally) || isNumbered(other)
        ? isNumbered(tally) && isNumbered(other)
        : countOf(tally.keys(), (key) => other.has(key)) > Math.min(tally.size, other.size) / 2;
    const group = groups.find((other) => isAlike(other.tally));
    if (!group) groups.push({ columns: [column], tally });
    else Object.assign(group, { tally: merged([group.tally, tally]) }).columns.push(column);
  }
  return groups.filter(
    ({ columns, tally }) =>
      tally.size > 1 &&
      (columns.length >= FEWEST_COLUMNS || columns.some(({ isNumeric }) => isNumeric)),
  );
}

/**
 * Strengths for unknown words, by multiple correspondence analysis. Along the first component of
 * "who gave which answer", each column's answers lie in order, or in reverse order. What those
 * profiles have in common is the scale, though not which end of it is yes.
 */
async function strengthsFromData(all: Column[], keys: string[], { signal }: Job) {
  const columns = all.slice(0, ORDERED_FROM.columns);
  const length = Math.min(columns[0].values.length, ORDERED_FROM.rows);
  const choices = columns.flatMap(({ written }) => {
    const given = Array.from({ length }, (_, row) => keyOf(writtenText(written, row)));
    return keys.map((key) => given.map((answer) => Number(answer === key)));
  });
  const options = { nComponents: 1, signal, onWarning() {} };
  const { loadings, scale, mean } = await PCA.fitAsync(Matrix.fromColumns(choices), {
    ...options,
    scale: true,
  });
  // The mean score of those who gave an answer is in proportion to loading · deviation / share.
  const data = mean.map((share, j) => (share > 0 ? (loadings.data[j] * scale[j]) / share : 0));
  const profiles = { data, rows: columns.length, cols: keys.length };
  return (await PCA.fitAsync(profiles, { ...options, center: false })).loadings.data;
}

/** By their meaning, or if too many are unknown or mean the same, by the data. */
async function strengthsOf(answers: Answer[], columns: Column[], job: Job) {
  const known = answers.map(({ text }) => strengthOf(text) ?? NaN);
  const isDoubtful = ({ times }: Answer, i: number) =>
    Number.isNaN(known[i]) ||
    answers.some((other, j) => j !== i && known[j] === known[i] && other.times >= times);
  const cellsIn = (some: Answer[]) => sum(some.map(({ times }) => times));
  const doubtful = cellsIn(answers.filter(isDoubtful));
  if (doubtful <= RARE * cellsIn(answers)) return { strengths: known, isGuess: doubtful > 0 };

  const keys = answers.map(({ text }) => keyOf(text));
  const found = Array.from(await strengthsFromData(columns, keys, job));
  const agreement = sum(found.map((strength, i) => strength * known[i] || 0));
  return {
    strengths: found.map((strength) => (agreement < 0 ? -strength : strength)),
    isGuess: true,
  };
}

async function scaleOf(columns: Column[], tally: Tally, job: Job): Promise<WordScale> {
  const values = new Map([...tally.values()].map(({ text }) => [text, statedValue(text) ?? NaN]));
  let isGuess = false;
  if (!isNumbered(tally)) {
    const answers = [...tally.values()].filter(({ text }) => !Number.isNaN(strengthOf(text)));
    const ranking = await strengthsOf(answers, columns, job);
    const order = [...new Set(ranking.strengths.filter(Number.isFinite))].sort((a, b) => a - b);
    answers.forEach(({ text }, i) =>
      values.set(text, order.indexOf(ranking.strengths[i]) + 1 || NaN),
    );
    isGuess = ranking.isGuess;
  }
  const place = (value: number) => (Number.isNaN(value) ? Number.MAX_VALUE : value);
  const ordered = [...values].sort(([, a], [, b]) => place(a) - place(b));
  const answers = new Map(ordered.map(([text, value]) => [keyOf(text), { text, value }]));
  return { columns, answers, isGuess };
}

function carriedOver(earlier: WordScale, columns: Column[], tally: Tally): WordScale {
  const answers = [...earlier.answers].filter(([key]) => tally.has(key));
  const hasUnknown = answers.some(([key]) => strengthOf(key) === undefined);
  return { columns, answers: new Map(answers), isGuess: earlier.isGuess && hasUnknown };
}

/** The scales of a table. Answers that `earlier` scales have all of keep their values from there. */
export async function findWordScales(
  table: Table,
  job: Job,
  earlier: WordScale[] = [],
): Promise<WordScale[]> {
  const scales: WordScale[] = [];
  for (const { columns, tally } of groupsOf(table)) {
    const same = earlier.find(({ answers }) => [...tally.keys()].every((key) => answers.has(key)));
    scales.push(same ? carriedOver(same, columns, tally) : await scaleOf(columns, tally, job));
  }
  return scales;
}

/** A column's answers as numbers. */
export function valuesOn({ answers }: WordScale, column: Column): Float64Array {
  const valueAt = (row: number) => answers.get(keyOf(writtenText(column.written, row)))?.value;
  return column.values.map((_, row) => (isBlank(column, row) ? NaN : (valueAt(row) ?? NaN)));
}
