// Numbers that stand for "no answer", such as 99 among answers of 1 to 6.
import { countOf } from "../kit/lists.ts";
import { isScale, levelsOf } from "./levels.ts";

/** 8, 9, 77, 98, 999 and their like, with either sign, and −1 to −9. */
const CODE = /^(-?(9+[6789]|([5-8])\3+|[89])|-[1-9])$/;
const MOST_LEVELS = 16;
/** A 9 above answers of 1 to 7 might be a large count, unless it is as alone in many columns. */
const FEWEST_COLUMNS_FOR_A_DIGIT = 3;

const looksLikeCode = (value: number) => CODE.test(String(value));

/** The codes that lie beyond the longest run of consecutive levels, and beyond all other answers. */
function codesBesideScale(levels: number[]): number[] {
  let [run, longest]: number[][] = [[], []];
  for (const level of levels) {
    run = level === run[run.length - 1] + 1 ? [...run, level] : [level];
    const plain = (some: number[]) => countOf(some, (value) => !looksLikeCode(value));
    if (plain(run) > plain(longest)) longest = run;
  }
  // A forced choice from −3 to 3 has no 0. But −1 and −2 beside 1 and 2 are usual codes.
  const isBipolar =
    longest.length >= 3 && longest.every((level) => level > 0 && levels.includes(-level));
  const answers = [
    ...levels.filter((level) => !looksLikeCode(level)),
    ...longest.flatMap((level) => (isBipolar ? [level, -level] : level)),
  ];
  const [low, high] = [Math.min(...answers), Math.max(...answers)];
  const codes = levels.filter((level) => level < low || level > high);
  return isScale(levels.filter((level) => !codes.includes(level))) ? codes : [];
}

/** Codes of nines that lie further from the other values than those do from each other. */
function codesBesideMeasurements(values: Float64Array): number[] {
  const candidates = new Set<number>();
  let [low, high] = [Infinity, -Infinity];
  for (const value of values) {
    const isNines = Math.abs(value) >= 99 && Number.isInteger(value) && /^-?9+$/.test(`${value}`);
    if (isNines) candidates.add(value);
    else if (!Number.isNaN(value)) [low, high] = [Math.min(low, value), Math.max(high, value)];
  }
  const isApart = (code: number) =>
    (code < 0 && low >= 0) || code < low - (high - low) || code > high + (high - low);
  return low < high ? [...candidates].filter(isApart) : [];
}

/** For each column, the values in it that seem to be codes. */
export function findMissingCodes(columns: Float64Array[]): number[][] {
  const levels = columns.map((values) => levelsOf(values, MOST_LEVELS));
  const found = columns.map((values, j) => {
    const codes = codesBesideScale(levels[j] ?? []);
    return codes.length > 0 ? codes : codesBesideMeasurements(values);
  });
  const isConvincing = (code: number) => {
    const apart = countOf(found, (codes) => codes.includes(code));
    const among = countOf(levels, (some) => some?.includes(code)) - apart;
    return Math.abs(code) > 9 || (apart >= FEWEST_COLUMNS_FOR_A_DIGIT && apart > 2 * among);
  };
  return found.map((codes) => codes.filter(isConvincing));
}
