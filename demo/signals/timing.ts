// Finds a table's column of times, and the sample rate that follows from it.
import { mean } from "../kit/numbers.ts";
import { type Column, type Note, quote, type Table } from "../files/table.ts";

const TIME_NAME = /^(t|(elapsed|date)?[ _]?time ?(stamp)?s?|sec(ond)?s?|ms|millis)(?![a-z\d])/i;
const ISO_TIME = /^\d{4}-\d\d-\d\d[T ]\d\d:\d\d/;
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
  notes: Note[];
}

function timesOf({ name, isNumeric, values, words }: Column): Float64Array | undefined {
  if (isNumeric) return TIME_NAME.test(name) ? values : undefined;
  if (!ISO_TIME.test(words[0] ?? "")) return undefined;
  return values.map((_, row) => Date.parse(words[row] ?? "") / 1000);
}

/** Seconds per unit: as the name says, or as for times since 1970, or 1 if they have fractions. */
function unitOf({ name, isNumeric }: Column, times: Float64Array): number | undefined {
  if (!isNumeric) return 1;
  const words = name.toLowerCase().replaceAll("_", " ");
  const stated = UNITS.find(([pattern]) => pattern.test(words))?.[1];
  const sinceEpoch = [1, 1e-3, 1e-6, 1e-9].find((unit) => Math.abs(times[0] * unit - 2e9) < 1e9);
  const isFine = Math.abs(times[times.length - 1] - times[0]) < (times.length - 1) / 2;
  return stated ?? sinceEpoch ?? (isFine ? 1 : undefined);
}

function timingOf(column: Column, times: Float64Array, lines: Int32Array): Timing {
  const name = `Column ${quote(column.name)}`;
  const unknown = (why: string): Timing => {
    return {
      column,
      notes: [{ tone: "warning", message: `${name} ${why}, so it gives no sample rate.` }],
    };
  };
  const steps = times.subarray(1).map((time, i) => time - times[i]);
  const backwards = steps.findIndex((step) => !(step >= 0));
  if (backwards >= 0)
    return unknown(`is missing a time or goes backwards near line ${lines[backwards + 1]}`);
  if (!(mean(steps) > 0)) return unknown("never advances");
  const unit = unitOf(column, times);
  if (!unit)
    return unknown(`steps by ${Number(mean(steps).toPrecision(4))} but does not say in what unit`);

  // A coarse clock repeats a time and then jumps. A gap is a step well above the usual jump.
  const jumps = steps.filter((step) => step > 0).sort();
  const isGap = (step: number) => step > 2.5 * jumps[jumps.length >> 1];
  const sampleRate = Number(
    (1 / (unit * mean(steps.filter((step) => !isGap(step))))).toPrecision(5),
  );
  const gap = steps.findIndex(isGap);
  const message = `${name} jumps on line ${lines[gap + 1]}. The rows are taken as evenly spaced all the same.`;
  return { column, sampleRate, notes: gap < 0 ? [] : [{ tone: "warning", message }] };
}

export function findTiming({ columns, lines }: Table): Timing {
  for (const column of columns) {
    const times = timesOf(column);
    if (times) return timingOf(column, times, lines);
  }
  return { notes: [] };
}
