import fc from "fast-check";
import { expect, test } from "vitest";
import { readEdf } from "../../../demo/files/read-edf.ts";
import { ReadError } from "../../../demo/files/table.ts";
import { edfFile } from "./edf-file.js";

const SIGNALS = [
  {
    label: "Fp1.",
    unit: "µV",
    physical: [-100, 100],
    digital: [-200, 200],
    records: [
      [-200, 0, 1, 200],
      [2, 4, 6, 8],
    ],
  },
  { label: "Temp", unit: "degC", physical: [40, 30], digital: [0, 10], records: [[1], [10]] },
];
const ANNOTATIONS = ["+0\x14\x14\0+0.25\x150.1\x14Augen zu\x14Tür\x14\0", "+7.5\x14\x14\0"];
const FILE = edfFile({ signals: SIGNALS, annotations: ANNOTATIONS, recordSeconds: 0.5 });

test("each signal has its own name, unit, rate and scale", () => {
  expect(readEdf(FILE).signals).toEqual([
    {
      index: 0,
      name: "Fp1",
      unit: "µV",
      sampleRate: 8,
      values: Float64Array.of(-100, 0, 0.5, 100, 1, 2, 3, 4),
    },
    { index: 1, name: "Temp", unit: "degC", sampleRate: 2, values: Float64Array.of(39, 30) },
  ]);
});

test("the annotation channel gives events and the start of each record, and is not a signal", () => {
  const { annotations, recordStarts, notes } = readEdf(FILE);
  expect(annotations).toEqual([
    { onset: 0.25, text: "Augen zu" },
    { onset: 0.25, text: "Tür" },
  ]);
  expect([...recordStarts]).toEqual([0, 7.5]);
  expect(notes).toEqual([]);
});

test("a file that was never closed is read, and one that is cut short says so", () => {
  const open = readEdf(edfFile({ signals: SIGNALS, recordCount: -1 }));
  expect([...open.recordStarts]).toEqual([0, 1]);
  expect(open.notes).toEqual([]);
  const cut = readEdf(FILE.subarray(0, -1));
  expect(cut.signals[0].values).toHaveLength(4);
  expect(cut.notes[0].message).toMatch(/states 2 records, but the file holds 1/);
});

test("a signal without a range is left out by name", () => {
  const signals = [SIGNALS[0], { ...SIGNALS[1], digital: [5, 5] }];
  const edf = readEdf(edfFile({ signals }));
  expect(edf.signals).toHaveLength(1);
  expect(edf.notes[0].message).toMatch(/“Temp” is left out/);
});

test.each([
  ["another format", Buffer.from("a,b\n1,2\n".repeat(50)), /not an EDF file/],
  ["half a header", FILE.subarray(0, 400), /ends inside its header/],
  ["no records", FILE.subarray(0, 1024), /ends before its first record/],
  ["only annotations", edfFile({ signals: [], annotations: ANNOTATIONS }), /no signals/],
  ["a word for a number", edfFile({ signals: SIGNALS, recordSeconds: "one" }), /“one” as a rec/],
])("a file with %s is refused with the cause", (_, bytes, cause) => {
  expect(() => readEdf(bytes)).toThrow(cause);
});

test("samples of 16 and 24 bits come back as written, whatever the layout", () => {
  const files = fc
    .record({ isBdf: fc.boolean(), length: fc.integer({ min: 1, max: 4 }) })
    .chain(({ isBdf, length }) => {
      const [min, max] = isBdf ? [-(2 ** 23), 2 ** 23 - 1] : [-32768, 32767];
      const exactly = (item, n) => fc.array(item, { minLength: n, maxLength: n });
      const signal = fc
        .integer({ min: 1, max: 9 })
        .chain((size) => exactly(exactly(fc.integer({ min, max }), size), length))
        .map((records) => ({ label: "x", records }));
      return fc.array(signal, { minLength: 1 }).map((signals) => ({ signals, isBdf }));
    });
  fc.assert(
    fc.property(files, (file) => {
      const read = readEdf(edfFile(file)).signals.map(({ values }) => [...values]);
      expect(read).toEqual(file.signals.map(({ records }) => records.flat()));
    }),
    { seed: 1 },
  );
});

test("a damaged file gives finite samples or a ReadError", () => {
  const patch = fc.tuple(
    fc.nat(FILE.length / 4 - 1).map((word) => 4 * word),
    fc.oneof(fc.constantFrom("0   ", "-1  ", "9999", "1e308", "    ", "0.5"), fc.string()),
  );
  const damage = fc.array(patch, { minLength: 1, maxLength: 6 });
  fc.assert(
    fc.property(damage, fc.option(fc.nat(FILE.length), { freq: 2 }), (patches, end) => {
      const bytes = Buffer.from(FILE);
      for (const [at, text] of patches) bytes.write(text, at, "latin1");
      try {
        return readEdf(bytes.subarray(0, end ?? undefined)).signals.every(
          ({ values, sampleRate }) => sampleRate > 0 && values.every(Number.isFinite),
        );
      } catch (error) {
        if (error instanceof ReadError) return true;
        throw error;
      }
    }),
    { seed: 1, numRuns: 3000 },
  );
});
