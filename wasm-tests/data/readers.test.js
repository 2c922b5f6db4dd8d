// The readers of the signals page, on real files.
import { electrodePositions } from "linear-factors";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { fromEdf, fromTable } from "../../demo/signals/recording.ts";
import { readEdf } from "../../demo/files/read-edf.ts";
import { readTable } from "../../demo/files/read-table.ts";

const bytesOf = (path) => readFileSync(join(process.env.LINEAR_FACTORS_DATA, path));
const tableOf = (path) => readTable(bytesOf(path).toString());
const EEG = {
  CSV: () => fromTable(tableOf("eeg/S001R03.csv")).recordings[0],
  EDF: () => fromEdf(readEdf(bytesOf("eeg/S001R03.edf"))).recordings[0],
};

test("the EEG's EDF and CSV hold the same channels and samples", () => {
  const [csv, edf] = [EEG.CSV(), EEG.EDF()];
  expect(edf.sampleRate).toBe(160);
  expect(edf.markers).toHaveLength(30);
  expect(edf.channels).toHaveLength(64);
  csv.channels.forEach(({ name, values }, j) => {
    expect(edf.channels[j].name.toLowerCase()).toBe(name.toLowerCase());
    expect(values.every((value, i) => value === edf.channels[j].values[i])).toBe(true);
  });
});

test("positions worked out from the names are within 2% of the head's radius of a published montage", () => {
  const [names, xs, ys] = tableOf("eeg/S001R03_channels.csv").columns;
  expect(names.words).toHaveLength(64);
  names.words.forEach((name, j) => {
    const [x, y] = electrodePositions(names.words)[j];
    expect(Math.hypot(x - xs.values[j], y - ys.values[j]), name).toBeLessThan(0.02);
  });
});

test("OpenBCI's file opens on its eight electrodes, at its own rate", () => {
  const [recording] = fromTable(tableOf("eeg/openbci-v6.txt")).recordings;
  expect(recording).toMatchObject({ isEeg: true, sampleRate: 250, pauses: [] });
  const ticked = recording.channels.filter(({ isTicked }) => isTicked);
  expect(ticked.map(({ name }) => name)).toEqual(
    Array.from({ length: 8 }, (_, j) => `EXG Channel ${j}`),
  );
});
