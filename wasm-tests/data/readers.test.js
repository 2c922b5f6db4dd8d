// The readers and the steps of the signals page, on real files.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { describeComponents } from "../../demo/signals/components.ts";
import { electrodePosition, scalpPositions } from "../../demo/kit/electrodes.ts";
import { fromEdf, fromTable } from "../../demo/signals/recording.ts";
import { columnVariances, remove, separate } from "../../demo/signals/separation.ts";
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
    const [x, y] = electrodePosition(name);
    expect(Math.hypot(x - xs.values[j], y - ys.values[j]), name).toBeLessThan(0.02);
  });
});

test.each(["CSV", "EDF"])(
  "from the %s, the one component marked as blinks is Fp1's and not Oz's",
  async (format) => {
    const { channels } = EEG[format]();
    const names = channels.map(({ name }) => name);
    const separation = await separate(channels, { method: "ICA", sampleRate: 160, cutoff: 1 }, {});
    expect(separation.model.report.converged).toBe(true);
    const components = describeComponents(separation, scalpPositions(names));
    const blinks = [...components.keys()].filter((k) => components[k].resemblance);
    expect(blinks).toHaveLength(1);

    const left = columnVariances(await remove(separation, blinks));
    const loss = (name) =>
      1 - left[names.indexOf(name)] / separation.variances[names.indexOf(name)];
    expect(loss("Fp1")).toBeGreaterThan(0.7);
    expect(loss("Oz")).toBeLessThan(0.02);
  },
);
