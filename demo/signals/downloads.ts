// The visitor's file again, with the cleaned channels in the place of the old.
import type { Matrix } from "linear-factors";
import type { CsvColumn } from "../files/write-csv.ts";
import type { EdfChanges } from "../files/write-edf.ts";
import type { Signal } from "./channels.ts";
import type { EdfOrigin, TableOrigin } from "./recording.ts";
import type { Separation } from "./separation.ts";
import { stretchedTimes } from "./timing.ts";

/** In each channel's own unit. A sample that the cleaning left alone is the very same number. */
function cleanedSignals({ channels, scales, before }: Separation, cleaned: Matrix): Signal[] {
  return channels.map((channel, j) => {
    // To a millionth of the spread or finer: far below any noise, and half the size of full digits.
    const spread = Math.sqrt(before.variances[j]) / scales[j] || 1;
    const factor = 10 ** Math.max(0, Math.ceil(6 - Math.log10(spread)));
    const values = channel.values.map((given, i) => {
      const value = cleaned.data[i * cleaned.cols + j];
      return value === given * scales[j]
        ? given
        : Math.round((value / scales[j]) * factor) / factor;
    });
    return { ...channel, values };
  });
}

/** By how much the visitor's sample rate lengthens the file's times. */
function stretchOf({ recording, settings }: Separation): number {
  return (recording.sampleRate ?? NaN) / (settings.sampleRate ?? NaN) || 1;
}

export function edfChanges(separation: Separation, cleaned: Matrix): EdfChanges {
  return { signals: cleanedSignals(separation, cleaned), stretch: stretchOf(separation) };
}

function tableColumns(
  { table, rows, timeColumn }: TableOrigin,
  signals: Signal[],
  stretch: number,
): CsvColumn[] {
  return table.columns.map((column, index) => {
    if (column === timeColumn && stretch !== 1) return stretchedTimes(column, stretch);
    const signal = signals.find((candidate) => candidate.index === index);
    if (!signal) return column;
    const values = column.values.slice();
    rows.forEach((row, i) => {
      if (!Number.isNaN(values[row])) values[row] = signal.values[i];
    });
    return { ...column, values };
  });
}

/** The times, the signals of one rate, and the annotations. */
function edfColumns(
  { recording }: Separation,
  { times }: EdfOrigin,
  signals: Signal[],
  stretch: number,
): CsvColumn[] {
  const words: CsvColumn["words"] = [];
  for (const { sample, text } of recording.markers) {
    const row = Math.min(sample, times.length - 1);
    words[row] = words[row] ? `${words[row]}; ${text}` : text;
  }
  return [
    { name: "time (s)", values: times.map((time) => Number((time * stretch).toFixed(9))) },
    ...recording.channels.map((channel) => {
      const { name, values } = signals.find(({ index }) => index === channel.index) ?? channel;
      return { name, values };
    }),
    ...(words.length > 0 ? [{ name: "annotation", words }] : []),
  ];
}

export function csvColumns(separation: Separation, cleaned: Matrix): CsvColumn[] {
  const { origin } = separation.recording;
  const [signals, stretch] = [cleanedSignals(separation, cleaned), stretchOf(separation)];
  return "table" in origin
    ? tableColumns(origin, signals, stretch)
    : edfColumns(separation, origin, signals, stretch);
}
