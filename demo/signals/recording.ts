// A file as the page sees it: channels that were sampled together, their pauses and their events.
import type { Edf } from "../files/read-edf.ts";
import { type Column, type Note, ReadError, type Table } from "../files/table.ts";
import { count, listNames } from "../kit/format.ts";
import { countOf } from "../kit/lists.ts";
import { sum } from "../kit/numbers.ts";
import { type Channel, sortChannels } from "./channels.ts";
import { bridgeGaps } from "./gaps.ts";
import { findTiming } from "./timing.ts";

const FEWEST_SAMPLES = 10;
/** What EEGLAB, MNE and BrainVision call the seam between two recordings. */
const SEAM = /^((BAD|EDGE) )?boundary$|^New Segment/i;

export interface Marker {
  sample: number;
  text: string;
}

export interface TableOrigin {
  table: Table;
  /** The row of each sample. */
  rows: Int32Array;
  timeColumn?: Column;
}

export interface EdfOrigin {
  edf: Edf;
  /** Of each sample, in seconds. */
  times: Float64Array;
}

export interface Recording {
  channels: Channel[];
  isEeg: boolean;
  sampleRate?: number;
  /** The samples that follow a pause, in order. */
  pauses: number[];
  markers: Marker[];
  origin: TableOrigin | EdfOrigin;
}

/** A file's recordings, one for each sample rate, with the likeliest to be wanted first. */
export interface Contents {
  recordings: Recording[];
  notes: Note[];
}

export function hertz(rate: number): string {
  return `${Number(rate.toPrecision(5))} Hz`;
}

export const lengthOf = ({ channels }: Recording): number => channels[0].values.length;

function isUsable(recording: Recording): boolean {
  return recording.channels.length >= 2 && lengthOf(recording) >= FEWEST_SAMPLES;
}

const tooLittle = () =>
  new ReadError(`Two or more channels of ${FEWEST_SAMPLES} or more samples are needed.`);

/** Some apps give an event a row of its own, with its time and its name but no samples. */
function sortRows({ columns, lines }: Table): { rows: Int32Array; markers: Marker[] } {
  const numeric = columns.filter(({ isNumeric }) => isNumeric);
  const sparse = columns.filter(
    ({ isNumeric, words }) => !isNumeric && countOf(words, Boolean) < lines.length / 2,
  );
  const rows: number[] = [];
  const markers: Marker[] = [];
  for (let row = 0; row < lines.length; row++) {
    const text = sparse.find(({ words }) => words[row])?.words[row];
    if (text) markers.push({ sample: rows.length, text });
    const numbers = text ? countOf(numeric, ({ values }) => !Number.isNaN(values[row])) : Infinity;
    if (numbers > 1) rows.push(row);
  }
  return { rows: Int32Array.from(rows), markers };
}

export function fromTable(table: Table): Contents {
  const { rows, markers } = sortRows(table);
  const { column: timeColumn, sampleRate, pauses, ...timing } = findTiming(table, rows);
  const others = table.columns.filter((column) => column !== timeColumn);
  const eventRows = table.lines.length - rows.length;
  const signals = others
    .filter(({ isNumeric }) => isNumeric)
    .map((column) => {
      const { name, label = "", values } = column;
      const samples = eventRows > 0 ? Float64Array.from(rows, (row) => values[row]) : values;
      return {
        index: table.columns.indexOf(column),
        name,
        unit: /[([]([^()[\]]+)[)\]]$/.exec(name)?.[1] ?? label.replace(/[()[\]]/g, ""),
        values: bridgeGaps(samples),
      };
    });
  const origin = { table, rows, timeColumn };
  const recording = { ...sortChannels(signals, sampleRate), sampleRate, pauses, markers, origin };
  if (!isUsable(recording)) throw tooLittle();

  const notes = [...table.notes, ...timing.notes];
  const missingIn = ({ index }: Channel) => table.columns[index].missing - eventRows;
  const gappy = recording.channels.filter((channel) => channel.isTicked && missingIn(channel) > 0);
  if (gappy.length > 0) {
    const cells = count(sum(gappy.map(missingIn)), "missing sample");
    const message = `Straight lines bridge ${cells} in ${listNames(gappy.map(({ name }) => name))}. In the download they are missing again.`;
    notes.push({ tone: "warning", message });
  }
  const text = others.filter(({ isNumeric }) => !isNumeric);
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

function atRate(edf: Edf, sampleRate: number): Recording {
  const { recordStarts, recordSeconds } = edf;
  const signals = edf.signals.filter((signal) => signal.sampleRate === sampleRate);
  const perRecord = signals[0].values.length / recordStarts.length;
  const times = signals[0].values.map((_, i) => {
    const time = recordStarts[Math.floor(i / perRecord)] + (i % perRecord) / sampleRate;
    return Math.round(time * 1e9) / 1e9;
  });
  const markers = edf.annotations.map(({ onset, text }) => ({
    sample: firstFrom(times, onset),
    text,
  }));
  const slack = Math.max(recordSeconds / 100, 0.5 / sampleRate);
  const late = [...recordStarts.keys()].filter(
    (record) => Math.abs(recordStarts[record] - recordStarts[record - 1] - recordSeconds) > slack,
  );
  const seams = markers.filter(({ text }) => SEAM.test(text)).map(({ sample }) => sample);
  const pauses = [...new Set([...late.map((record) => record * perRecord), ...seams])]
    .filter((sample) => sample > 0 && sample < times.length)
    .sort((a, b) => a - b);
  return {
    ...sortChannels(signals, sampleRate),
    sampleRate,
    pauses,
    markers,
    origin: { edf, times },
  };
}

export function fromEdf(edf: Edf): Contents {
  const { signals } = edf;
  const withRates = (some: Edf["signals"]) =>
    listNames(some.map(({ name, sampleRate }) => `${name} (${hertz(sampleRate)})`));
  const rates = new Set(signals.map(({ sampleRate }) => sampleRate));
  if (rates.size === signals.length && signals.length > 1) {
    throw new ReadError(
      `No two signals share a sample rate, and only those that do can be separated: ${withRates(signals)}. Resample them to one rate first.`,
    );
  }
  const sizeOf = (it: Recording) => lengthOf(it) * countOf(it.channels, ({ isTicked }) => isTicked);
  const recordings = [...rates]
    .map((rate) => atRate(edf, rate))
    .filter(isUsable)
    .sort((a, b) => Number(b.isEeg) - Number(a.isEeg) || sizeOf(b) - sizeOf(a));
  if (recordings.length === 0) throw tooLittle();

  const notes = [...edf.notes];
  const [{ sampleRate, pauses, origin }] = recordings;
  const others = signals.filter((signal) => signal.sampleRate !== sampleRate);
  if (others.length > 0) {
    const message = `Only signals of one sample rate are separated together, and the download has the others unchanged. At other rates: ${withRates(others)}.`;
    notes.push({ tone: "info", message });
  }
  if (pauses.length > 0) {
    const message = `The recording was paused, first before ${(origin as EdfOrigin).times[pauses[0]]} s. Its parts are drawn end to end, but no filter runs across a pause, and the download keeps the true times.`;
    notes.push({ tone: "info", message });
  }
  return { recordings, notes };
}
