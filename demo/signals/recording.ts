import { count, listNames } from "../kit/format.ts";
import { sum } from "../kit/numbers.ts";
import type { Candidate } from "../files/picker.ts";
import type { Edf } from "../files/read-edf.ts";
import { isConstant, isCounter } from "../files/series.ts";
import { type Note, ReadError, type Table } from "../files/table.ts";
import type { CsvColumn } from "../files/write-csv.ts";
import { findTiming } from "./timing.ts";

const MARKER = /^(markers?|status|triggers?|events?|stim|labels?|class)\b/i;
const FEWEST_SAMPLES = 10;

export interface Channel extends Candidate {
  unit: string;
  /** With no gaps. */
  values: Float64Array;
  /** The column of the export that it replaces once it is cleaned. */
  column: CsvColumn;
}

export interface Marker {
  sample: number;
  text: string;
}

/** Channels that were sampled together. */
export interface Recording {
  channels: Channel[];
  sampleRate?: number;
  markers: Marker[];
  /** Everything in the export, the times and the labels too. */
  columns: CsvColumn[];
}

/** A file's recordings, one for each sample rate, with the most channels first. */
export interface Contents {
  recordings: Recording[];
  notes: Note[];
}

/** Draws a straight line across each run of NaN, and a level one at either end. */
function bridgeGaps(values: Float64Array): Float64Array {
  const bridged = values.slice();
  let before = -1;
  for (let after = 0; after <= values.length; after++) {
    if (Number.isNaN(values[after])) continue;
    const [from, to] = [values[before] ?? values[after], values[after] ?? values[before]];
    for (let i = before + 1; i < after; i++) {
      bridged[i] = from + ((to - from) * (i - before)) / (after - before);
    }
    before = after;
  }
  return bridged;
}

function channelOf(name: string, unit: string, values: Float64Array, column: CsvColumn): Channel {
  const flaw = isConstant(values) ? "flat" : isCounter(values) ? "a counter?" : undefined;
  const remark = flaw ?? (MARKER.test(name) ? "markers?" : undefined);
  return { name, unit, values, column, remark, isTicked: !remark };
}

function isUsable({ channels }: Recording): boolean {
  return channels.length >= 2 && channels[0].values.length >= FEWEST_SAMPLES;
}

const tooLittle = () =>
  new ReadError(
    `Two or more channels of ${FEWEST_SAMPLES} or more samples, at one rate, are needed.`,
  );

export function fromTable(table: Table): Contents {
  const timing = findTiming(table);
  const numeric = table.columns.filter((column) => column.isNumeric && column !== timing.column);
  const channels = numeric.map((column) => {
    const unit = /[([]([^()[\]]+)[)\]]$/.exec(column.name)?.[1] ?? "";
    const values = column.missing > 0 ? bridgeGaps(column.values) : column.values;
    return channelOf(column.name, unit, values, column);
  });
  const recording = {
    channels,
    sampleRate: timing.sampleRate,
    markers: [],
    columns: table.columns,
  };
  if (!isUsable(recording)) throw tooLittle();

  const notes = [...table.notes, ...timing.notes];
  const gappy = numeric.filter(({ missing }) => missing > 0);
  if (gappy.length > 0) {
    const cells = count(sum(gappy.map(({ missing }) => missing)), "missing sample");
    const message = `Straight lines bridge ${cells} in ${listNames(gappy.map(({ name }) => name))}.`;
    notes.push({ tone: "warning", message });
  }
  const text = table.columns.filter((column) => !column.isNumeric && column !== timing.column);
  if (text.length > 0) {
    const message = `Not numbers, and so not channels: ${listNames(text.map(({ name }) => name))}.`;
    notes.push({ tone: "info", message });
  }
  return { recordings: [recording], notes };
}

/** The index of the first time that is not before `time`. */
function firstFrom(times: Float64Array, time: number): number {
  let [low, high] = [0, times.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (times[middle] < time) low = middle + 1;
    else high = middle;
  }
  return low;
}

function atRate({ signals, recordStarts, annotations }: Edf, sampleRate: number): Recording {
  const channels = signals
    .filter((signal) => signal.sampleRate === sampleRate)
    .map(({ name, unit, values }) =>
      channelOf(name, unit, values, { name: unit ? `${name} (${unit})` : name, values }),
    );
  const perRecord = channels[0].values.length / recordStarts.length;
  const times = channels[0].values.map((_, i) => {
    const time = recordStarts[Math.floor(i / perRecord)] + (i % perRecord) / sampleRate;
    return Math.round(time * 1e9) / 1e9;
  });
  return {
    channels,
    sampleRate,
    markers: annotations.map(({ onset, text }) => ({ sample: firstFrom(times, onset), text })),
    columns: [{ name: "time (s)", values: times }, ...channels.map(({ column }) => column)],
  };
}

export function fromEdf(edf: Edf): Contents {
  const { signals, recordStarts } = edf;
  const rates = new Set(signals.map(({ sampleRate }) => sampleRate));
  const recordings = [...rates]
    .map((rate) => atRate(edf, rate))
    .filter(isUsable)
    .sort((a, b) => b.channels.length - a.channels.length);
  if (recordings.length === 0) throw tooLittle();

  const notes = [...edf.notes];
  const others = signals.filter(({ sampleRate }) => sampleRate !== recordings[0].sampleRate);
  if (others.length > 0) {
    const names = listNames(others.map(({ name, sampleRate }) => `${name} (${hertz(sampleRate)})`));
    const message = `Only signals of one sample rate can be separated together. At other rates: ${names}.`;
    notes.push({ tone: "info", message });
  }
  const recordSeconds = signals[0].values.length / signals[0].sampleRate / recordStarts.length;
  const pause = recordStarts.find((start, i) => start - recordStarts[i - 1] > 1.01 * recordSeconds);
  if (pause !== undefined) {
    const message = `The recording was paused, first before ${pause} s. Its parts are joined end to end; the download keeps the true times.`;
    notes.push({ tone: "warning", message });
  }
  return { recordings, notes };
}

export function hertz(rate: number): string {
  return `${Number(rate.toPrecision(5))} Hz`;
}
