// Finds a table's column of times, and the sample rate and the pauses that follow from it.
import { type Column, type Note, quote, type Table } from "../files/table.ts";
import type { CsvColumn } from "../files/write-csv.ts";
import { count } from "../kit/format.ts";
import { countOf } from "../kit/lists.ts";
import { readClock, stepsOf } from "./clock.ts";
import { bridgeGaps } from "./gaps.ts";

const TIME_NAME =
  /^(t|(elapsed|date|unix)?[ _]?time ?(stamp)?s?|sec(ond)?s?|ms|millis)(?![a-z\d])/i;
const NO_NAME = /^(Column 1|Unnamed: 0|V1|X)$/;
/** A time of day, with the date and the zone if they are there. */
const CLOCK_TIME =
  /^(?:(\d{4}-\d\d-\d\d)([T ]))?(\d\d:\d\d(?::\d\d)?)(\.\d+)?\s?(Z|[+-]\d\d:?\d\d)?$/;
/** As in "%Sample Rate = 250 Hz" and "sampling rate:eeg_128". */
const STATED_RATE = /sampl(?:e|ing)[ _]?(?:rate|freq\w*)(?:\W|hz|eeg_)*(\d+(?:\.\d+)?)(\s*khz)?/i;
const UNITS: [name: RegExp, seconds: number][] = [
  [/\b(ns|nanos\w*)\b/, 1e-9],
  [/(\bus|[µμ]s|\bmicros\w*)\b/, 1e-6],
  [/\b(ms|msec|millis\w*)\b/, 1e-3],
  [/\b(s|secs?|seconds?)\b/, 1],
  [/\b(min|minutes?)\b/, 60],
  [/\b(h|hours?)\b/, 3600],
];

export interface Timing {
  column?: Column;
  sampleRate?: number;
  /** The samples that follow a pause. */
  pauses: number[];
  notes: Note[];
}

function secondsIn(text = ""): number {
  const [, date = "1970-01-01", , time, fraction = 0, zone = "Z"] = CLOCK_TIME.exec(text) ?? [];
  return Date.parse(`${date}T${time}${zone}`) / 1000 + Number(fraction);
}

/** Seconds per unit, if that makes it a date between 2001 and 2065. */
const unitSince1970 = (time: number) =>
  [1, 1e-3, 1e-6, 1e-9].find((unit) => Math.abs(time * unit - 2e9) < 1e9);

const medianStep = (times: Float64Array) => stepsOf(times).sort()[(times.length - 1) >> 1];

/** Dates, or even steps other than those of row numbers. */
function looksLikeTimes(values: Float64Array): boolean {
  const usual = medianStep(values);
  const even = countOf(stepsOf(values), (step) => Math.abs(step - usual) < 0.6 * usual);
  const isSince1970 = [values[0], values[values.length - 1]].every(unitSince1970);
  return isSince1970 || (usual !== 1 && even > 0.9 * (values.length - 1));
}

function timesOf(
  { name, isNumeric, values, words }: Column,
  index: number,
): Float64Array | undefined {
  if (!isNumeric)
    return CLOCK_TIME.test(words[0] ?? "")
      ? values.map((_, row) => secondsIn(words[row]))
      : undefined;
  const isTime =
    TIME_NAME.test(name) || (index === 0 && NO_NAME.test(name) && looksLikeTimes(values));
  return isTime ? values : undefined;
}

/** Seconds per unit: as the name says, or as for times since 1970, or 1 if the steps are fractions. */
function unitOf({ name, isNumeric }: Column, times: Float64Array): number | undefined {
  if (!isNumeric) return 1;
  const words = name.toLowerCase().replaceAll("_", " ");
  const stated = UNITS.find(([pattern]) => pattern.test(words))?.[1];
  const isFine = medianStep(times) < 0.5 && !times.every(Number.isInteger);
  return stated ?? unitSince1970(times[0]) ?? (isFine ? 1 : undefined);
}

function timingOf(column: Column, given: Float64Array, lines: Int32Array): Timing {
  const name = `Column ${quote(column.name)}`;
  const unknown = (why: string): Timing => {
    const message = `${name} ${why}, so it gives no sample rate.`;
    return { column, pauses: [], notes: [{ tone: "warning", message }] };
  };
  const times = bridgeGaps(given);
  if (!times.some((time) => time > times[0])) return unknown("never advances");
  const unit = unitOf(column, times);
  if (!unit)
    return unknown(
      `steps by ${Number(medianStep(times).toPrecision(4))} but does not say in what unit`,
    );
  const clock = readClock(times.map((time) => (time - times[0]) * unit));
  if (!clock) return unknown("does not run steadily forwards");
  if (clock.pauses.length === 0) return { column, ...clock, notes: [] };
  const message =
    `${name} jumps on line ${lines[clock.pauses[0]]}. The recording is taken as ` +
    `${count(clock.pauses.length + 1, "part")}, and no filter runs from one to the next.`;
  return { column, ...clock, notes: [{ tone: "warning", message }] };
}

function statedRate({ head, style }: Table): number | undefined {
  const text = head.map((cells) => cells.join(" ")).join("\n");
  const decimal = style.decimalMark === "," ? text.replace(/(\d),(\d)/g, "$1.$2") : text;
  const [, number, isKilohertz] = STATED_RATE.exec(decimal) ?? [];
  return Number(number) * (isKilohertz ? 1000 : 1) || undefined;
}

/** `rows` are those of the table that hold samples. */
export function findTiming(table: Table, rows: Int32Array): Timing {
  const lines = rows.map((row) => table.lines[row]);
  let timing: Timing = { pauses: [], notes: [] };
  for (const [index, column] of table.columns.entries()) {
    const times = timing.sampleRate ? undefined : timesOf(column, index);
    if (!times) continue;
    const found = timingOf(
      column,
      Float64Array.from(rows, (row) => times[row]),
      lines,
    );
    if (found.sampleRate || !timing.column) timing = found;
  }
  // The device knows its rate better than the computer that stamped its rows, unless rows were thinned.
  const stated = statedRate(table);
  if (!stated || Math.abs((timing.sampleRate ?? stated) / stated - 1) > 0.05) return timing;
  return { ...timing, sampleRate: stated, notes: timing.sampleRate ? timing.notes : [] };
}

/** The column of times, with the time since its first row multiplied by `stretch`. */
export function stretchedTimes(column: Column, stretch: number): CsvColumn {
  const { name, isNumeric, values, words } = column;
  if (isNumeric) {
    const first = values.find(Number.isFinite) ?? 0;
    const stretched = (time: number) => Number((first + (time - first) * stretch).toFixed(9));
    return { ...column, values: values.map(stretched) };
  }
  const first = secondsIn(words[0]);
  const stretched = (text?: string) => {
    const [isTime, date, separator = "", , fraction = "", zone = ""] =
      CLOCK_TIME.exec(text ?? "") ?? [];
    if (!isTime || !text) return text;
    const onItsOwnClock = secondsIn(text.slice(0, text.length - zone.length).trim());
    const digits = Math.min(6, Math.max(3, fraction.length - 1));
    const [whole, decimals] = (onItsOwnClock + (secondsIn(text) - first) * (stretch - 1))
      .toFixed(digits)
      .split(".");
    const [day, time] = new Date(1000 * Number(whole)).toISOString().split("T");
    return `${date ? day : ""}${separator}${time.slice(0, 8)}.${decimals}${zone}`;
  };
  return { name, values, words: Array.from(words, stretched) };
}
