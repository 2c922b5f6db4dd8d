import { describe, expect, test } from "vitest";
import { findEncoding } from "../../../demo/files/encoding.ts";
import { annotationText, readEdf } from "../../../demo/files/read-edf.ts";
import { writeEdf } from "../../../demo/files/write-edf.ts";
import * as la from "../../support/algebra.js";
import { edfFile } from "./edf-file.js";

const range = { physical: [-100, 100], digital: [-200, 200] };
const signals = [
  {
    label: "Fp1.",
    unit: "µV",
    ...range,
    records: [
      [-200, 0, 1, 200],
      [2, 4, 6, 8],
    ],
  },
  { label: "Unscaled", digital: [5, 5], records: [[7], [-7]] },
  { label: "Upside down", physical: [40, 30], digital: [0, 10], records: [[1], [10]] },
];
const annotations = ["+0\x14\x14\0+0.25\x150.1\x14Tür +1\x14\0", "+7.5\x14\x14\0"];

const written = async (edf, changes) =>
  Buffer.from(await writeEdf(edf, { signals: [], ...changes }).arrayBuffer());

describe.each([false, true])("with 24 bits: %s", (isBdf) => {
  const file = edfFile({ signals, annotations, isBdf, recordSeconds: 0.5 });
  const edf = readEdf(file);

  test("the same samples give the same bytes", async () => {
    expect((await written(edf, { signals: edf.signals })).equals(file)).toBe(true);
  });

  test.each([
    [0, [-1234.5678, 0, 0.001, 250, 1, 2, 3, 4]],
    [1, [41, 12]],
  ])("samples past the range of signal %i are not clipped", async (j, values) => {
    const back = readEdf(
      await written(edf, { signals: [{ ...edf.signals[j], values: Float64Array.from(values) }] }),
    );
    la.expectClose(back.signals[j].values, values, isBdf ? 1e-4 : 0.02);
    expect(back.signals[1 - j]).toEqual(edf.signals[1 - j]);
  });

  test("a corrected clock moves the rates, the records and the annotations together", async () => {
    const bytes = await written(edf, { stretch: 2 });
    const back = readEdf(bytes);
    expect([back.signals[0].sampleRate, ...back.recordStarts]).toEqual([4, 0, 15]);
    expect(bytes.includes("+0.5\x150.2\x14Tür +1\x14\0")).toBe(true);
  });
});

test("Latin-1 annotations are read, and come back as UTF-8 even where that needs more room", async () => {
  const text = `Yeux fermés ${"é".repeat(36)}`;
  const lists = [Buffer.from(`+0\x14\x14\0+0\x14${text}\x14\0`, "latin1"), "+1\x14\x14\0"];
  const file = edfFile({ signals, annotations: lists });
  const edf = readEdf(file, (await findEncoding(annotationText(file))).encoding);
  const back = readEdf(await written(edf));
  expect([edf.annotations, back.annotations]).toEqual(Array(2).fill([{ onset: 0, text }]));
  expect(back.signals).toEqual(edf.signals);
});

test("a file that was never closed comes back with its count of records", async () => {
  const unclosed = Buffer.concat([edfFile({ signals, recordCount: -1 }), Buffer.alloc(3)]);
  expect((await written(readEdf(unclosed))).equals(edfFile({ signals }))).toBe(true);
});
