import { describe, expect, test } from "vitest";
import { electrodePosition, scalpPositions } from "../../../demo/kit/electrodes.ts";
import { fromEdf, fromTable } from "../../../demo/signals/recording.ts";
import { readEdf } from "../../../demo/files/read-edf.ts";
import { readTable } from "../../../demo/files/read-table.ts";
import { edfFile } from "./edf-file.js";

function contentsOf(firstName, firstCell) {
  const rows = Array.from({ length: 41 }, (_, i) => [firstCell(i), (i * 7) % 5, (i * 3) % 11]);
  const { recordings, notes } = fromTable(readTable([[firstName, "a", "b"], ...rows].join("\n")));
  return { ...recordings[0], notes: notes.map(({ message }) => message).join("\n") };
}

describe("the sample rate", () => {
  test.each([
    ["time", (i) => i / 250, 250],
    ["Time (ms)", (i) => 4 * i, 250],
    ["t_us", (i) => 4000 * i, 250],
    ["time [s]", (i) => 2 * i, 0.5],
    ["timestamps", (i) => 1.7e12 + 4 * i, 250],
    ["when", (i) => new Date(1.7e12 + 250 * i).toISOString(), 4],
    ["time", (i) => Math.floor(i / 4) / 10, 40],
  ])("follows from a column “%s”, which is not a channel", (name, time, rate) => {
    const { sampleRate, channels, notes } = contentsOf(name, time);
    expect([sampleRate, channels.length, notes]).toEqual([rate, 2, ""]);
  });

  test("is not guessed from times without a unit, or that go backwards", () => {
    expect(contentsOf("time", (i) => 4 * i)).toMatchObject({
      sampleRate: undefined,
      notes: expect.stringMatching(/steps by 4 but does not say in what unit/),
    });
    expect(contentsOf("time", (i) => (i % 30) / 100).notes).toMatch(/backwards near line 32/);
  });

  test("is not changed by a gap, which is named", () => {
    const { sampleRate, notes } = contentsOf("time", (i) => i / 100 + (i >= 20 ? 5 : 0));
    expect(sampleRate).toBe(100);
    expect(notes).toMatch(/jumps on line 22/);
  });

  test.each(["T7", "temperature", "MS1"])("does not come from a channel “%s”", (name) => {
    expect(contentsOf(name, (i) => i / 100).channels).toHaveLength(3);
  });
});

test("counters and flat channels start unticked", () => {
  for (const cell of [(i) => i, () => 3]) {
    expect(contentsOf("n", cell).channels.map(({ isTicked }) => isTicked)).toEqual([
      false,
      true,
      true,
    ]);
  }
});

test("missing samples are bridged by straight lines, and held level at the ends", () => {
  const { channels } = contentsOf("x", (i) => ({ 1: 2, 4: 8 })[i] ?? "");
  expect([...channels[0].values.subarray(0, 6)]).toEqual([2, 2, 4, 6, 8, 8]);
});

test("in a paused EDF+ recording, times jump and an annotation keeps its place", () => {
  const signal = { label: "x", records: [0, 1].map(() => [1, 5, 2, 7, 3]) };
  const annotations = ["+0\x14\x14\0", "+60\x14\x14\0+60.4\x14Cough\x14\0"];
  const { recordings, notes } = fromEdf(
    readEdf(edfFile({ signals: [signal, signal], annotations })),
  );
  expect(recordings[0].markers).toEqual([{ sample: 7, text: "Cough" }]);
  expect([...recordings[0].columns[0].values.subarray(4, 7)]).toEqual([0.8, 60, 60.2]);
  expect(notes.at(-1).message).toMatch(/paused, first before 60 s/);
});

describe("electrodes", () => {
  test.each([
    ["Cz", 0, 0],
    ["Fpz", 0, 0.8],
    ["C3", -0.4, 0],
    ["T8", 0.8, 0],
    ["O1", -0.8 * Math.sin(Math.PI / 10), -0.8 * Math.cos(Math.PI / 10)],
    ["Iz", 0, -1],
  ])("%s lies where its name says", (name, x, y) => {
    expect(electrodePosition(name)).toEqual([expect.closeTo(x, 9), expect.closeTo(y, 9)]);
  });

  test.each(["T5", "p7..", "EEG P7-REF", "EEG.P7", "P7-A2", "P7 (µV)"])("“%s” is P7", (label) => {
    expect(electrodePosition(label)).toEqual(electrodePosition("P7"));
    expect(electrodePosition(label)).toBeDefined();
  });

  test("make a scalp map on a headset, but not when bipolar or merely numbered", () => {
    expect(scalpPositions(["TP9", "AF7", "AF8", "TP10", "Right AUX"])).toHaveLength(5);
    expect(scalpPositions(["Fp1-F7", "F7-T7", "T7-P7", "P7-O1"])).toBeUndefined();
    expect(scalpPositions(["P1", "P2", "P3", "P4"])).toBeUndefined();
  });
});
