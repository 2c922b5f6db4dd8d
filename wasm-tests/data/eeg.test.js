// Marking and cleaning on real recordings, and the signals page's files as edfio reads them.
import { cleanEeg, filterSignals, Matrix, powerSpectrum } from "linear-factors";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { readEdf } from "../../demo/files/read-edf.ts";
import { readTable } from "../../demo/files/read-table.ts";
import { writeEdf } from "../../demo/files/write-edf.ts";
import { firstChoices, removalsOf } from "../../demo/signals/choices.ts";
import { edfChanges } from "../../demo/signals/downloads.ts";
import { fromEdf, fromTable } from "../../demo/signals/recording.ts";
import { remove, separate } from "../../demo/signals/separation.ts";
import { environment } from "../../scripts/lib/environments.js";
import { averaged, MONTAGES, plus, remounted, sourceFor, unnamed } from "../../support/eeg.js";
import { dataPath, readCsv } from "../../support/files.js";
import { edfFile } from "../node/demo/edf-file.js";
import * as la from "../support/algebra.js";
import { quiet } from "../support/calls.js";

const sampleRate = 160;
const KINDS = ["blink", "eye-movement", "heart", "line", "muscle"];
const eeg = readCsv(dataPath("eeg", "S001R03.csv"));
const clean = (data, options) => cleanEeg(data, { sampleRate, ...quiet, ...options });
const highPassed = (data) => filterSignals(data, { sampleRate, highPass: 1 });
const channel = (data, name) => data.column(data.featureNames.indexOf(name));
const whole = clean(eeg);

const forehead = channel(highPassed(eeg), "Fp1");
const BLINKS = [...forehead.keys()].filter(
  (t) =>
    forehead[t] > 200 &&
    forehead.subarray(Math.max(0, t - 30), t + 30).every((v) => v <= forehead[t]),
);

function blinkSize(values) {
  const mean = averaged(values, BLINKS, 80);
  return mean[80] - (mean[0] + mean[160]) / 2;
}

describe("the recording's own blinks", () => {
  const forms = Object.entries({ all: eeg.featureNames, ...MONTAGES }).flatMap(
    ([montage, names]) => [
      [montage, "with", names],
      [montage, "without", names],
    ],
  );

  test.each(forms)("fall to a fifth on the %s channels, %s names", (_, naming, names) => {
    const data = naming === "with" ? remounted(eeg, names) : unnamed(remounted(eeg, names));
    const result = clean(data);
    const front = names.findIndex((name) => /^(Fp1|AF3)/.test(name));
    expect(result.removed.filter(({ kind }) => kind === "blink")).toHaveLength(1);
    expect(
      Math.abs(blinkSize(result.data.column(front)) / blinkSize(data.column(front))),
    ).toBeLessThan(0.2);
  });
});

test("a P300 and a slow wave that are planted in it keep their size, and the P300 its latency", () => {
  const [evoked, slow] = ["evoked", "slow"].map((kind) => sourceFor(kind, eeg, sampleRate));
  const { data } = clean(plus(eeg, evoked, slow));
  const j = eeg.featureNames.indexOf("Pz");
  const added = data.column(j).map((value, t) => value - whole.data.get(t, j));
  const response = averaged(
    added.map((value, t) => value - slow.weights[j] * slow.course[t]),
    evoked.onsets,
    40,
  );
  la.expectRelative(Math.max(...response), 15 * evoked.weights[j], 0.1);
  la.expectClose(response.indexOf(Math.max(...response)), 40, 1);
  la.expectRelative(
    la.dot(added, slow.course) / la.dot(slow.course, slow.course),
    slow.weights[j],
    0.05,
  );
});

// The background is the recording less its own marked components. It is run backwards, so that
// what is left of their events has another shape than the planted ones.
test("artefacts that are planted in it are marked, and the brain's components are not", () => {
  const rest = whole.model.remove(
    eeg,
    whole.artifacts.map(({ component }) => component),
  );
  const background = Matrix.from(rest.toArray().reverse(), rest);
  const [tally, falseMarks] = [{}, []];
  const count = (naming, what) =>
    (tally[`${naming}: ${what}`] = (tally[`${naming}: ${what}`] ?? 0) + 1);
  for (const [i, names] of Object.values(MONTAGES).entries()) {
    for (const seed of [0, 1, 2, 3]) {
      const planted = seed
        ? KINDS.map((kind, k) => sourceFor(kind, eeg, sampleRate, 100 * seed + 10 * i + k))
        : [];
      // This recording is three times the size of the simulated brain, and so is its own heartbeat.
      const enlarged = planted.filter((_, k) => ["heart", "muscle"].includes(KINDS[k]));
      const named = remounted(plus(background, ...planted, ...enlarged, ...enlarged), names);
      const filtered = highPassed(named);
      for (const [naming, data] of [
        ["named", named],
        ["unnamed", unnamed(named)],
      ]) {
        const { model, artifacts } = clean(data, { kinds: [] });
        const holders = planted.map(({ course }) => {
          const likeness = model.correlate(filtered, course).map(Math.abs);
          return likeness.indexOf(Math.max(...likeness));
        });
        for (const { component, kind } of artifacts) {
          // The recording has a tense muscle of its own, under T8.
          const isOwn =
            kind === "muscle" && names[model.topFeatures(component, 1)[0].index].includes("T8");
          if (holders[KINDS.indexOf(kind)] === component) count(naming, kind);
          else if (!isOwn) falseMarks.push(`${naming} ${kind} on ${names}`);
        }
      }
    }
  }
  expect(falseMarks).toEqual([]);
  const leastOfNine = { named: [9, 6, 9, 9, 9], unnamed: [6, 7, 9, 9, 9] };
  for (const [naming, least] of Object.entries(leastOfNine)) {
    KINDS.forEach((kind, k) =>
      expect(tally[`${naming}: ${kind}`], `${naming} ${kind}`).toBeGreaterThanOrEqual(least[k]),
    );
  }
});

test("OpenBCI's recording loses its hum and its blinks, and keeps its alpha rhythm", () => {
  const { channels } = fromTable(readTable(readFileSync(dataPath("eeg", "openbci-v6.txt"), "utf8")))
    .recordings[0];
  const raw = Matrix.fromColumns(
    channels.filter(({ isTicked }) => isTicked).map(({ values }) => values),
  );
  const { data, removed } = clean(raw, { sampleRate: 250 });
  const shareLeft = (column, [from, to], [low, high]) => {
    const [after, before] = [data, raw].map((signals) => {
      const part = Matrix.fromColumns([signals.column(column).slice(250 * from, 250 * to)]);
      const { frequencies, density } = powerSpectrum(part, { sampleRate: 250 });
      return la.sum(
        [...density.data].filter((_, i) => frequencies[i] >= low && frequencies[i] <= high),
      );
    });
    return after / before;
  };
  expect(removed.filter(({ kind }) => kind === "blink")).toHaveLength(1);
  expect(shareLeft(0, [5, 85], [59, 61])).toBeLessThan(0.001);
  expect(shareLeft(0, [14, 18], [2, 6])).toBeLessThan(0.05);
  la.expectClose(shareLeft(6, [25, 70], [8, 13]), 1, 0.1);
});

describe("edfio reads the page's download", () => {
  const READER = `
import json, sys, edfio
data = sys.stdin.buffer.read()
edf = (edfio.read_bdf if data[0] == 255 else edfio.read_edf)(data)
print(json.dumps({
    "start": str(edf.startdate) + " " + str(edf.starttime),
    "isContinuous": edf.is_continuous,
    "annotations": [list(one) for one in edf.annotations],
    "signals": [[one.label, one.physical_dimension, one.sampling_frequency] for one in edf.signals],
    "samples": [one.data.tolist() for one in edf.signals],
}))`;
  const byEdfio = (input) =>
    JSON.parse(
      execFileSync(join(environment("edf"), "bin", "python"), ["-c", READER], {
        input,
        maxBuffer: 2 ** 28,
      }),
    );

  /** With the page's defaults. */
  async function throughThePage(bytes) {
    const edf = readEdf(bytes);
    const [recording] = fromEdf(edf).recordings;
    const channels = recording.channels.filter(({ isTicked }) => isTicked);
    const separation = await separate(
      recording,
      channels,
      { method: "ICA", isEeg: true, sampleRate, cutoff: 1 },
      quiet,
    );
    const changes = edfChanges(
      separation,
      await remove(separation, removalsOf(firstChoices(separation))),
    );
    return { changes, bytes: Buffer.from(await writeEdf(edf, changes).arrayBuffer()) };
  }

  function pausedBdf() {
    const records = (values, size) =>
      Array.from({ length: 120 }, (_, r) => [...values.slice(r * size, (r + 1) * size)]);
    // Each range is just that of its samples, so the cleaned ones pass it.
    const electrodes = MONTAGES.clinical.map((label) => {
      const values = channel(eeg, label);
      const physical = [Math.min(...values), Math.max(...values)];
      const digital = physical.map((end) => 1000 * end);
      return {
        label,
        physical,
        digital,
        records: records(
          values.map((value) => 1000 * value),
          sampleRate,
        ),
      };
    });
    const others = [
      {
        label: "Status",
        unit: "",
        records: records(
          forehead.map((_, t) => (t % 800 ? 0 : 254)),
          sampleRate,
        ),
      },
      { label: "SpO2", unit: "%", records: records(channel(eeg, "Cz"), 1) },
    ];
    const annotations = Array.from(
      { length: 120 },
      (_, r) => `+${r < 60 ? r : r + 30}\x14\x14\0${r === 70 ? "+100.5\x152\x14Tür\x14\0" : ""}`,
    );
    return edfFile({ signals: [...electrodes, ...others], annotations, isBdf: true });
  }

  test.each([
    ["the real EDF+", () => readFileSync(dataPath("eeg", "S001R03.edf")), 64],
    ["a BDF+ with a pause, a trigger line and a second rate", pausedBdf, 19],
  ])("of %s as the original, but for the cleaned samples", async (_, make, electrodes) => {
    const original = make();
    const { bytes, changes } = await throughThePage(original);
    const [{ samples: given, ...header }, { samples, ...written }] = [original, bytes].map(byEdfio);
    expect(written).toEqual(header);
    expect(header.annotations.length).toBeGreaterThan(0);
    expect(samples.slice(electrodes)).toEqual(given.slice(electrodes));
    const step = electrodes === 64 ? 1 : 0.001;
    const isKept = ({ index, values }) =>
      values.every((value, t) => Math.abs(samples[index][t] - value) <= 0.6 * step);
    expect(changes.signals.filter(isKept).length).toBe(electrodes);
    const front = header.signals.findIndex(([label]) => label.startsWith("Fp1"));
    expect(Math.abs(blinkSize(samples[front]) / blinkSize(given[front]))).toBeLessThan(0.2);
  });
});
