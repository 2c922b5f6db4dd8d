import { expect, test } from "vitest";
import { readEdf } from "../../demo/files/read-edf.ts";
import { Random } from "../../demo/kit/random.ts";
import { eegSources, simulateEeg } from "../../demo/samples/simulations.ts";
import { edfFile } from "../node/demo/edf-file.js";
import { correlation, mean } from "../support/algebra.js";
import {
  captureDownload,
  drag,
  expectAccessible,
  expectNoOverflow,
  readNumber,
} from "./support/checks.js";
import { eventually, NARROW, useSite } from "./support/site.js";
import { choose, downloadCsv, press, settled, toCsv, upload } from "./support/tables.js";

const site = useSite();

const RATE = 100;
const random = new Random();
const series = (value) => Array.from({ length: 20 * RATE }, (_, i) => value(i / RATE));
/** The strongest source is also the slowest, so it is the first component of every method. */
const SWAY = series((time) => 400 * Math.sin(2 * Math.PI * 0.25 * time));
const WANTED = [series(() => 30 * random.laplace()), series(() => 30 * random.laplace())];
const MIXING = [
  [1, 1, 0],
  [1, 0, 1],
  [1, -1, -1],
];
const CHANNELS = MIXING.map(([sway, first, second]) =>
  SWAY.map((value, i) => Math.round(sway * value + first * WANTED[0][i] + second * WANTED[1][i])),
);
const ROWS = SWAY.map((_, i) => CHANNELS.map((channel) => channel[i]));

async function openWith(name, content) {
  const page = await site.open("signals/");
  await upload(page, name, content);
  await settled(page);
  return page;
}

async function openEeg(options) {
  const page = await site.open("signals/", options);
  await press(page, "EEG with blinks");
  await settled(page);
  return page;
}

async function tick(page, name) {
  await page.getByRole("checkbox", { name, exact: true }).check();
  await eventually(() => readNumber(page, "Components removed")).toBe(1);
}

async function varianceChange(page, channel) {
  const text = await page.locator(".channel", { hasText: channel }).locator(".hint").textContent();
  return parseFloat(text.replace("−", "-"));
}

const picture = (page, name) =>
  page.getByRole("img", { name }).evaluate((canvas) => canvas.toDataURL());

const BLINKS = [...eegSources()[0].course];
const blinkLikeness = (values) => Math.abs(correlation([...values], BLINKS));

test("the artefacts open marked and ticked, and the ticks outlive a refit", async () => {
  const page = await openEeg();
  const row = (text) => page.locator(".component", { hasText: text });
  const isTicked = (text) => row(text).getByRole("checkbox").isChecked();
  const blinks = /Blinks: large bumps.*strongest at Fp/;
  expect(
    await row(blinks)
      .getByRole("img", { name: /^Scalp map.*Strongest: Fp. [\d.]+, Fp/ })
      .count(),
  ).toBe(1);
  expect(
    await row(blinks)
      .getByRole("img", { name: /^Spectrum/ })
      .count(),
  ).toBe(1);
  const marks = [blinks, "Eye movements:", "Heartbeat:", "Mains hum:", "Muscle:"];
  expect(await Promise.all(marks.map(isTicked))).toEqual([true, true, true, true, false]);
  await eventually(() => varianceChange(page, "Fp1")).toBeLessThan(-70);
  await expectAccessible(page);

  await row("Heartbeat:").getByRole("checkbox").uncheck();
  await row("Muscle:").getByRole("checkbox").check();
  await page.getByText("Choose channels").click();
  await page.getByRole("checkbox", { name: "Pz", exact: true }).uncheck();
  await choose(page, "High-pass for the fit", "2");
  await settled(page);
  expect(await Promise.all(marks.map(isTicked))).toEqual([true, true, false, true, true]);
  const cleaned = await downloadCsv(page, "Download");
  expect(cleaned.name).toBe("simulated-eeg-cleaned.csv");
  expect(blinkLikeness(cleaned.column("Fp1"))).toBeLessThan(0.2);

  await choose(page, "Method", "PCA");
  await page.getByText(/none is like the former IC .*which had been ticked/).waitFor();
});

test("an EEG in EDF+ comes back as one, less its blinks and with all else", async () => {
  const records = (values, size) =>
    Array.from({ length: 60 }, (_, r) => [...values.slice(r * size, (r + 1) * size)]);
  const electrodes = simulateEeg()
    .slice(1)
    .map(({ name, values }) => ({
      label: `EEG ${name}-REF`,
      physical: [-3276.8, 3276.7],
      records: records(
        values.map((value) => Math.round(10 * value) + 5000),
        200,
      ),
    }));
  const others = [
    {
      label: "STI 014",
      unit: "",
      records: records(
        BLINKS.map((_, i) => (i % 900 ? 0 : 255)),
        200,
      ),
    },
    { label: "SpO2", unit: "%", records: records(SWAY.map(Math.round), 1) },
  ];
  const annotations = Array.from({ length: 60 }, (_, r) =>
    Buffer.from(
      `+${r < 30 ? r : r + 100}\x14\x14\0${r === 2 ? "+2.5\x14Yeux fermés\x14\0" : ""}`,
      "latin1",
    ),
  );
  const file = edfFile({ signals: [...electrodes, ...others], annotations });
  const page = await site.open("signals/", { viewport: NARROW });
  await upload(page, "ward.edf", file);
  await settled(page);
  await page.getByText("19 EEG channels at 200 Hz, 60.0 s, 1 annotation.").waitFor();
  const isCut = (name) => name.scrollWidth > name.clientWidth;
  expect(await page.locator(".channel-name").getByText("EEG Fp1-REF").evaluate(isCut)).toBe(false);
  await expectNoOverflow(page);

  const { name, bytes } = await captureDownload(page, () =>
    press(page, "Download the cleaned EDF"),
  );
  const [given, cleaned] = [readEdf(file), readEdf(bytes)];
  expect(name).toBe("ward-cleaned.edf");
  expect(bytes.subarray(0, 256 * 23).equals(file.subarray(0, 256 * 23))).toBe(true);
  expect(cleaned.annotations).toEqual([{ onset: 2.5, text: "Yeux fermés" }]);
  expect(cleaned.recordStarts).toEqual(given.recordStarts);
  expect(cleaned.signals.slice(19)).toEqual(given.signals.slice(19));
  expect(blinkLikeness(cleaned.signals[0].values)).toBeLessThan(0.2);
  expect(mean(cleaned.signals[0].values)).toBeCloseTo(500, -1);

  await upload(page, "ward.vhdr", "Brain Vision Data Exchange Header File Version 1.0");
  await page.getByText("This is a BrainVision file. Convert it to EDF").waitFor();
});

test("the traces scroll by keyboard and by dragging, on a narrow, dark screen", async () => {
  const page = await openEeg({ viewport: NARROW, colorScheme: "dark", reducedMotion: "reduce" });
  const position = page.getByRole("slider", { name: "Position" });
  const trace = page.getByRole("img", { name: "Course of IC 1", exact: true });
  await trace.hover();
  const inked = (canvas) => canvas.getContext("2d").getImageData(0, 0, 99, 48).data.some(Boolean);
  await eventually(() => trace.evaluate(inked)).toBe(true);
  const before = await picture(page, /^Course of IC 1$/);

  await position.press("ArrowRight");
  expect(await position.getAttribute("aria-valuetext")).toBe("2.5 s of 60.0 s");
  await eventually(() => picture(page, /^Course of IC 1$/)).not.toBe(before);
  await drag(trace, -(await trace.boundingBox()).width / 2, 0);
  expect(parseFloat(await position.getAttribute("aria-valuetext"))).toBeCloseTo(7.5, 0);
  await expectNoOverflow(page);
  await expectAccessible(page);
});

test.each([
  ["ICA", "IC 1"],
  ["PCA", "PC 1"],
  ["SFA", "SF 1"],
])("%s takes the sway out of a sensor log, and keeps its other columns", async (method, first) => {
  const rows = ROWS.map((row, i) => [10 * i, ...row, i === 5 ? "=start" : ""]);
  const page = await openWith(
    "log.csv",
    toCsv([["time_ms", "x", "y", "z", "note"], ...rows], "\t"),
  );
  await page.getByText("3 channels at 100 Hz, 20.0 s.").waitFor();
  await choose(page, "Method", method);
  await settled(page);
  expect(await page.getByRole("img", { name: /^Weights of/ }).count()).toBe(3);
  expect((await downloadCsv(page, "Download")).column("y")).toEqual(CHANNELS[1]);

  await tick(page, first);
  const cleaned = await downloadCsv(page, "Download");
  expect(cleaned.names).toEqual(["time_ms", "x", "y", "z", "note"]);
  expect(cleaned.rows[5]).toMatchObject({ 0: 50, 4: "'=start" });
  expect(correlation(cleaned.column("x"), WANTED[0])).toBeGreaterThan(0.95);
});

test("a file with no times asks for its rate, and can come back high-passed, with its gaps", async () => {
  const page = await openWith("bare.txt", toCsv(ROWS.with(7, ["NA", ...ROWS[7].slice(1)]), " "));
  await page.getByText("Straight lines bridge 1 missing sample in Column 1.").waitFor();
  await page.getByText("The file does not give its sample rate.").waitFor();
  expect(await page.getByLabel("High-pass for the fit").isDisabled()).toBe(true);

  await page.getByLabel("Sample rate").fill("3");
  await page.keyboard.press("Enter");
  await choose(page, "High-pass for the fit", "2");
  await page.getByText(/high-pass must be below 1.5/).waitFor();
  await page.getByLabel("Sample rate").fill(String(RATE));
  await page.keyboard.press("Enter");
  await settled(page);
  expect((await downloadCsv(page, "Download")).text).toContain(`\nNA,${ROWS[7].slice(1)}\n`);
  await page.getByLabel("High-pass the download too").check();
  const filtered = await downloadCsv(page, "Download");
  expect(filtered.rows[6][0]).toBe("NA");
  expect(
    correlation(
      filtered.rows.map((row) => row[1]),
      WANTED[1].slice(1),
    ),
  ).toBeGreaterThan(0.95);
});

test("an EDF+ file brings its units, annotations and rates", async () => {
  const records = (values, size) =>
    Array.from({ length: 20 }, (_, r) => values.slice(r * size, (r + 1) * size));
  const range = { physical: [-100, 100], digital: [-1000, 1000] };
  const file = edfFile({
    signals: [
      ...CHANNELS.map((values, j) => ({
        label: `Lead ${j + 1}`,
        unit: "mV",
        ...range,
        records: records(values, RATE),
      })),
      ...["Chest", "Belly"].map((label, j) => ({
        label,
        unit: "mm",
        records: records(CHANNELS[j], 10),
      })),
    ],
    annotations: Array.from(
      { length: 20 },
      (_, r) => `+${r}\x14\x14\0${r === 2 ? "+2.5\x14Cough\x14\0" : ""}`,
    ),
  });
  const page = await openWith("night.EDF", file);
  await page.getByText("3 channels at 100 Hz, 20.0 s, 1 annotation.").waitFor();
  await page.getByText("At other rates: Chest (10 Hz) and Belly (10 Hz).").waitFor();
  await page.getByLabel("Sample rate").fill("50");
  await page.keyboard.press("Enter");
  await settled(page);
  const leads = await downloadCsv(page, "Export");
  expect(leads.names).toEqual(["time (s)", "Lead 1", "Lead 2", "Lead 3", "annotation"]);
  expect(leads.rows[250]).toEqual([
    5,
    ...ROWS[250].map((value) => expect.closeTo(value / 10)),
    "Cough",
  ]);
  const slowed = readEdf((await captureDownload(page, () => press(page, "Download"))).bytes);
  expect([slowed.signals[0].sampleRate, slowed.annotations[0].onset]).toEqual([50, 5]);

  await choose(page, "Signals", "2 channels at 10 Hz");
  await settled(page);
  await tick(page, "IC 1");
  await upload(page, "cut.edf", file.subarray(0, 700));
  await page.getByText("cut.edf: The EDF file ends inside its header.").waitFor();
  expect(await readNumber(page, "Components removed")).toBe(1);
  expect((await downloadCsv(page, "Export")).names).toContain("Belly");
});
