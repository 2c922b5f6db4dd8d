// What a column of numbers is: a measurement, an answer on a scale, or something to carry along.
import { isConstant, isCounter } from "../files/series.ts";
import { type Column, type Table, writtenText } from "../files/table.ts";
import { countOf, groupBy } from "../kit/lists.ts";
import { sum } from "../kit/numbers.ts";
import { scaleLevels } from "./levels.ts";

// Names are matched as lower-case words: "RespondentID" is "respondent id".
const IDENTIFIER =
  /(^| )(id|nr|zip)$|^id |^(index|row|no|#|pid)$|^(participant|subject|subj|respondent|patient|person|case)( (no|num|number|code))?$/;
const DATE = /^(datetime|timestamp)$|(^| )date$/;
const LABEL = /^(class|label|target|group|cluster|category|digit)$/;
/** Facts about a person or a sitting, which may well be coded from 1 to 5 as the answers are. */
const BACKGROUND = /^(sex|gender|age|education|race|condition|wave|status|finished|consent)( |$)/;

const ROWS_SAMPLED = 2000;
/** With fewer, measurements too may all differ, or rise. */
const FEWEST_ROWS_FOR_A_PATTERN = 20;
const FEWEST_ITEMS = 3;

const wordsOf = (name: string) =>
  name
    .replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2")
    .replace(/[\s_.-]+/g, " ")
    .trim()
    .toLowerCase();

function sampleOf({ written }: Column): { texts: string[]; numbers: number[] } {
  const rows = [...written.values.subarray(0, ROWS_SAMPLED).keys()].filter(
    (row) => !Number.isNaN(written.values[row]),
  );
  return {
    texts: rows.map((row) => writtenText(written, row)),
    numbers: rows.map((row) => written.values[row]),
  };
}

/** Whole numbers that all differ, and that lead the table in order or at one width, or are long. */
function isSerial(column: Column, table: Table): boolean {
  const { texts, numbers } = sampleOf(column);
  if (numbers.length < FEWEST_ROWS_FOR_A_PATTERN || !texts.every((t) => /^\d+$/.test(t))) {
    return false;
  }
  const width = texts.every(({ length }) => length === texts[0].length) ? texts[0].length : 0;
  if (width >= 9) return true;
  if (column !== table.columns[0] || new Set(numbers).size < numbers.length) return false;
  const isRising = numbers.every((value, i) => i === 0 || value > numbers[i - 1]);
  const isOnlyUnnamed = table.headerLine > 0 && column.name === "Column 1";
  return isRising || isOnlyUnnamed || width >= 5;
}

/** Spelt as no quantity is: with zeros in front (01067), or with 1.1 and 1.10 as different things. */
function isCode(column: Column, table: Table): boolean {
  const { texts, numbers } = sampleOf(column);
  if (texts.some((text) => /^0\d\d+$/.test(text))) return true;
  const spellings = new Set(texts).size;
  const hasOtherMark = column.written.decimalMark !== table.style.decimalMark;
  const allDiffer = spellings === texts.length && spellings >= FEWEST_ROWS_FOR_A_PATTERN;
  return (
    spellings > new Set(numbers).size &&
    (allDiffer || (hasOtherMark && !!column.written.decimalMark))
  );
}

/** Why a column of numbers does not look like a measurement, if it does not. */
export function reasonToLeaveOut(column: Column, table: Table): string | undefined {
  const name = wordsOf(column.name);
  if (isConstant(column.values)) return "constant";
  if (IDENTIFIER.test(name) || isCounter(column.values)) return "an identifier?";
  if (DATE.test(name)) return "a date?";
  if (isSerial(column, table)) return "an identifier?";
  if (isCode(column, table)) return "a code?";
  return LABEL.test(name) ? "a label?" : undefined;
}

interface Measurement {
  name: string;
  values: Float64Array;
}

/** "Q" for Q12, and nothing for a name with no number. */
const stemOf = (name: string) => /^(\D*)\d/.exec(name)?.[1];

/**
 * If these columns are mostly a questionnaire's items, those items. An item is on a range that
 * others share. Or its range is its own, as when nobody chose one end, but it stands between such
 * items, is numbered like them, or stands beside one whose range it nearly fills.
 */
export function findItems<T extends Measurement>(columns: T[]): T[] {
  const scaled = columns.flatMap((column, place) => {
    const levels = BACKGROUND.test(wordsOf(column.name)) ? undefined : scaleLevels(column.values);
    return levels ? [{ column, place, low: levels[0], high: levels[levels.length - 1] }] : [];
  });
  const ranges = [...groupBy(scaled, ({ low, high }) => `${low} ${high}`).values()]
    .filter(({ length }) => length >= FEWEST_ITEMS)
    .sort((a, b) => b.length - a.length);
  const core = ranges.flat();
  const stems = new Set(core.map(({ column }) => stemOf(column.name)));
  stems.delete(undefined);
  const items = scaled.filter((item) => {
    const beside = core.filter(({ place }) => Math.abs(place - item.place) === 1);
    const nearlyFills = ({ low, high }: typeof item) =>
      item.low >= low && item.high <= high && item.high - item.low >= Math.max(2, high - low - 1);
    const isAmong = beside.length === 2 || beside.some(nearlyFills);
    return core.includes(item) || isAmong || stems.has(stemOf(item.column.name));
  });
  // Counts and pixels are small whole numbers too, but each column of them stops somewhere else.
  const onUsualRanges = sum(ranges.slice(0, 4).map(({ length }) => length));
  const others = countOf(columns, ({ name }) => !BACKGROUND.test(wordsOf(name))) - items.length;
  const isQuestionnaire = items.length >= others && onUsualRanges >= 0.6 * items.length;
  return isQuestionnaire ? items.map(({ column }) => column) : [];
}
