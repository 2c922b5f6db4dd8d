import { expect, test } from "vitest";
import { Random } from "../../demo/kit/random.ts";
import { eegSources } from "../../demo/samples/simulations.ts";
import { edfFile } from "../node/demo/edf-file.js";
import { correlation } from "../support/algebra.js";
import { drag, expectAccessible, expectNoOverflow, readNumber } from "./support/checks.js";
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

test("the simulated blinks are found on the forehead, and leave the download when ticked", async () => {
  const page = await openEeg();
  const blinks = page.locator(".component", { hasText: "Blinks?" });
  expect(
    await blinks.getByRole("img", { name: /^Scalp map.*Strongest: Fp. [\d.]+, Fp/ }).count(),
  ).toBe(1);
  const truth = [...eegSources()[0].course];
  expect(correlation((await downloadCsv(page, "Download")).column("Fp1"), truth)).toBeGreaterThan(
    0.6,
  );

  await press(page, "Tick the blinks");
  await eventually(() => varianceChange(page, "Fp1")).toBeLessThan(-70);
  expect(await varianceChange(page, "O1")).toBeGreaterThan(-2);
  const cleaned = await downloadCsv(page, "Download");
  expect(cleaned.name).toBe("simulated-eeg-cleaned.csv");
  expect(Math.abs(correlation(cleaned.column("Fp1"), truth))).toBeLessThan(0.1);
  await expectAccessible(page);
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
  const page = await openWith("log.csv", toCsv([["time_ms", "x", "y", "z", "note"], ...rows], ";"));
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

test("a file with no times asks for its rate, and the high-pass then removes the sway in place", async () => {
  const page = await openWith("bare.txt", toCsv(ROWS.with(7, ["NA", ...ROWS[7].slice(1)]), " "));
  await page.getByText("Straight lines bridge 1 missing sample in Column 1.").waitFor();
  await page.getByText("The file does not give its sample rate.").waitFor();
  expect(await page.getByLabel("High-pass").isDisabled()).toBe(true);

  await page.getByLabel("Sample rate").fill("3");
  await page.keyboard.press("Enter");
  await choose(page, "High-pass", "2");
  await page.getByText(/cutoff.*below 1.5/).waitFor();
  await page.getByLabel("Sample rate").fill(String(RATE));
  await page.keyboard.press("Enter");
  await settled(page);
  const filtered = await downloadCsv(page, "Download");
  expect(correlation(filtered.column("Column 2"), WANTED[1])).toBeGreaterThan(0.95);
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
  const leads = await downloadCsv(page, "Download");
  expect(leads.names).toEqual(["time (s)", "Lead 1 (mV)", "Lead 2 (mV)", "Lead 3 (mV)"]);
  expect(leads.rows[150]).toEqual([1.5, ...ROWS[150].map((value) => value / 10)]);

  await choose(page, "Signals", "2 channels at 10 Hz");
  await settled(page);
  await tick(page, "IC 1");
  await upload(page, "cut.edf", file.subarray(0, 700));
  await page.getByText("cut.edf: The EDF file ends inside its header.").waitFor();
  expect(await readNumber(page, "Components removed")).toBe(1);
  expect((await downloadCsv(page, "Download")).names).toEqual([
    "time (s)",
    "Chest (mm)",
    "Belly (mm)",
  ]);
});
