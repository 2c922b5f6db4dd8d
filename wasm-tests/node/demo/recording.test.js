import { describe, expect, test } from "vitest";
import { refuseOtherFormats } from "../../../demo/signals/other-formats.ts";
import { stretchedTimes } from "../../../demo/signals/timing.ts";
import { generator } from "../../../support/generator.js";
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
    ["Clock", (i) => `12:00:0${(i / 8).toFixed(3)}`, 8],
    ["", (i) => i / 250, 250],
    ["time", (i) => Math.floor(i / 4) / 10, 40],
  ])("follows from a column “%s”, which is not a channel", (name, time, rate) => {
    const { sampleRate, channels, notes } = contentsOf(name, time);
    expect([sampleRate, channels.length, notes]).toEqual([rate, 2, ""]);
  });

  test("is not guessed from times without a unit, or that are out of order", () => {
    expect(contentsOf("time", (i) => 4 * i)).toMatchObject({
      sampleRate: undefined,
      notes: expect.stringMatching(/steps by 4 but does not say in what unit/),
    });
    expect(contentsOf("time", (i) => ((7 * i) % 41) / 100).notes).toMatch(
      /not run steadily forwards/,
    );
  });

  test("is not changed by a gap, which is named", () => {
    const { sampleRate, pauses, notes } = contentsOf("time", (i) => i / 100 + (i >= 20 ? 5 : 0));
    expect([sampleRate, pauses]).toEqual([100, [20]]);
    expect(notes).toMatch(/jumps on line 22/);
  });

  const { uniform } = generator(1);
  const packet = (i, size) => ((Math.floor(i / size) + 1) * size) / 256;
  test.each([
    ["in bursts", (i) => packet(i, 12) + 0.0004 * (i % 12), []],
    ["in bursts, with a pause", (i) => packet(i, 12) + (i < 1200 ? 0 : 30), [1200]],
    ["by the second", (i) => Math.floor(i / 256 + 0.3), []],
    ["a few milliseconds out of order", (i) => i / 256 + 0.012 * uniform(), []],
    ["late after a stall", (i) => (i >= 900 && i < 1000 ? 1000 : i) / 256, []],
    ["with a few samples lost", (i) => (i + 5 * Math.floor(i / 700)) / 256, []],
    ["in epochs that each start at 0", (i) => (i % 1024) / 256, [1024, 2048]],
    [
      "in short epochs",
      (i) => i / 256 + Math.floor(i / 256) / 2,
      Array.from({ length: 11 }, (_, i) => 256 * (i + 1)),
    ],
  ])("is 256 Hz for rows stamped %s", (_, time, pauses) => {
    const rows = Array.from({ length: 3072 }, (_, i) => [
      (1.7e9 + time(i)).toFixed(6),
      i % 7,
      i % 5,
    ]);
    const { recordings } = fromTable(readTable([["timestamp", "a", "b"], ...rows].join("\n")));
    expect(recordings[0]).toMatchObject({ sampleRate: 256, pauses });
  });

  test.each(["%Sample Rate = 250 Hz", "title:x, sampling rate:eeg_250;pow_8"])(
    "is read from “%s”",
    (title) => {
      const rows = Array.from({ length: 40 }, (_, i) => [i % 7, i % 5, i % 3]);
      expect(
        fromTable(readTable([title, "a,b,c", ...rows].join("\n"))).recordings[0].sampleRate,
      ).toBe(250);
    },
  );

  test("once corrected, moves dates as it does numbers", () => {
    const { columns } = readTable(
      "at,s,b\n2024-01-01 23:59:59.500,7,1\n2024-01-01 23:59:59.900,7.4,2",
    );
    expect(stretchedTimes(columns[0], 2).words[1]).toBe("2024-01-02 00:00:00.300");
    expect([...stretchedTimes(columns[1], 2).values]).toEqual([7, 7.8]);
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
  expect([...recordings[0].origin.times.subarray(4, 7)]).toEqual([0.8, 60, 60.2]);
  expect(recordings[0].pauses).toEqual([5]);
  expect(notes.at(-1).message).toMatch(/paused, first before 60 s/);
});

describe("the channels that start ticked", () => {
  const words = (text) => text.split(/, ?/);
  const each = (names, spell) => names.flatMap(spell);
  const MUSE = words("TP9, AF7, AF8, TP10");
  const EMOTIV = words("AF3, F7, F3, FC5, T7, P7, O1, O2, P8, T8, FC6, F4, F8, AF4");
  const numbered = (stem, length) => Array.from({ length }, (_, i) => stem + (i + 1));
  const { normal } = generator(1);

  test.each([
    [
      "Mind Monitor",
      each(MUSE, (name) => `RAW_${name}`),
      [...each(MUSE, (name) => [`Delta_${name}`, `HSI_${name}`]), "AUX_RIGHT", "Gyro_X"],
    ],
    [
      "EmotivPRO",
      each(EMOTIV, (name) => `EEG.${name}`),
      [...each(EMOTIV, (name) => [`CQ.${name}`, `POW.${name}.Alpha`]), "EEG.RawCq", "EEG.Battery"],
    ],
    ["Emotiv's EDF", EMOTIV, [...each(EMOTIV, (name) => `CQ_${name}`), "TIME_STAMP_ms", "GYROX"]],
    ["OpenBCI", numbered("EXG Channel ", 8), words("Accel Channel 0, Other, Analog Channel 0")],
    ["MNE", words("Fp1, Cz, FCC3h, O1"), words("STI 014, EOG 061, ECG")],
    [
      "a clinic",
      words("EEG FP1-REF, EEG T3-REF, EEG O1-REF"),
      words("EEG EKG1-REF, EEG ROC-REF, PHOTIC-REF"),
    ],
    [
      "BioSemi",
      [...numbered("A", 32), ...numbered("B", 32)].map((name) => `${name} (uV)`),
      ["Status"],
    ],
  ])("from %s are the electrodes", (_, electrodes, others) => {
    const names = [...others, ...electrodes];
    const rows = Array.from({ length: 12 }, () => names.map(() => normal().toFixed(2)));
    const { channels, isEeg } = fromTable(readTable([names, ...rows].join("\n"))).recordings[0];
    expect(channels.filter(({ isTicked }) => isTicked).map(({ name }) => name)).toEqual(electrodes);
    expect(isEeg).toBe(true);
  });

  test("from other sensors are all but the trigger line", () => {
    const rows = Array.from({ length: 200 }, (_, i) => [
      normal(),
      normal(),
      normal(),
      i === 50 ? 7 : 0,
    ]);
    const table = readTable(["accel x,P1,T1,line 4", ...rows].join("\n"));
    const { channels, isEeg } = fromTable(table).recordings[0];
    expect([isEeg, ...channels.map(({ isTicked }) => isTicked)]).toEqual([
      false,
      true,
      true,
      true,
      false,
    ]);
  });
});

test("a row that holds only an event is a marker, and no sample", () => {
  const rows = Array.from({ length: 40 }, (_, i) => [i / 100, i % 7, i % 5, ""]);
  const text = ["time,a,b,Elements", ...rows.toSpliced(10, 0, [0.095, "", "", "/muse/blink"])].join(
    "\n",
  );
  const { recordings, notes } = fromTable(readTable(text));
  expect(recordings[0]).toMatchObject({
    sampleRate: 100,
    markers: [{ sample: 10, text: "/muse/blink" }],
  });
  expect(recordings[0].channels[0].values).toHaveLength(40);
  expect(notes.filter(({ tone }) => tone === "warning")).toEqual([]);
});

describe("signals at several rates", () => {
  const signal = (label, rate, unit) => ({
    label,
    unit,
    records: Array.from({ length: 12 }, (_, r) =>
      Array.from({ length: rate }, (_, i) => (7 * (i + r) ** 2) % 101),
    ),
  });

  test("of a night's sleep open on the EEG", () => {
    const slow = ["Resp oro-nasal", "EMG submental", "Temp rectal", "Event marker"].map((label) =>
      signal(label, 1, ""),
    );
    const fast = ["EEG Fpz-Cz", "EEG Pz-Oz", "EOG horizontal"].map((label) => signal(label, 100));
    const [first, second] = fromEdf(readEdf(edfFile({ signals: [...slow, ...fast] }))).recordings;
    expect([first.sampleRate, first.isEeg, second.sampleRate]).toEqual([100, true, 1]);
  });

  test("are refused with their rates if no two share one", () => {
    const edf = readEdf(edfFile({ signals: [signal("EEG", 100), signal("ECG", 200)] }));
    expect(() => fromEdf(edf)).toThrow(
      /No two signals share a sample rate.*EEG \(100 Hz\) and ECG \(200 Hz\)/,
    );
  });
});

test.each([
  ["a.vhdr", "", /BrainVision.*export\("name.edf"\)/],
  ["renamed.txt", "Brain Vision Data Exchange Header File Version 1.0", /BrainVision/],
  ["a.SET", "MATLAB 5.0 MAT-file", /EEGLAB.*File > Export/],
  ["a_raw.fif", "", /FIF/],
])("%s is named, with the way to an EDF", async (name, start, message) => {
  await expect(refuseOtherFormats(new File([start], name))).rejects.toThrow(message);
});
