import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { samplePath } from "../../support/files.js";
import { meanGain } from "../../support/signals.js";
import { openAudio } from "./support/audio-page.js";
import { captureDownload, expectAccessible, expectNoOverflow } from "./support/checks.js";
import { eventually, NARROW, useSite } from "./support/site.js";
import {
  blend,
  gainOverMicrophone,
  hiss,
  RATE,
  simulatedRoom,
  useWavFiles,
  voice,
} from "./support/sounds.js";

const site = useSite();
const writeWav = useWavFiles();
const open = (options) => openAudio(site, "Two microphones", options);

const treatedAs = (panel) => panel.getByRole("status", { name: "Treated as" }).textContent();
const sourcesOf = async (download) => [await download("Source 1"), await download("Source 2")];

test("one click separates the simulated room, which instantaneous unmixing cannot", async () => {
  const { page, panel, click, read, upload } = await open({ viewport: NARROW });
  await click("Try a simulated room");
  await eventually(() => treatedAs(panel)).toContain("room");
  expect((await read("Separation")) - (await read("At microphone 1"))).toBeGreaterThan(6);
  await expectNoOverflow(page);
  await expectAccessible(page);

  await panel.getByLabel("Kind of mixing").selectOption("instantaneous");
  await eventually(() => treatedAs(panel)).toBe("Instantaneous");
  expect(await read("Separation")).toBeLessThan(3);

  // All channels download as one file, for which the page decides afresh.
  const { name, bytes } = await captureDownload(page, () => click("Download all channels"));
  await upload({ name, mimeType: "audio/wav", buffer: bytes });
  await panel.getByRole("heading", { name }).waitFor();
  await eventually(() => treatedAs(panel)).toContain("room");
});

const [a, b] = [voice("english"), voice("italian")].map((one) => one.slice(0, 4 * RATE));
const panned = [blend(a, 0.6, b, 0.3), blend(a, 0.25, b, 0.6)];

test("a file for each microphone is one recording, and panned voices are told from a room", async () => {
  const { panel, upload, download } = await open();
  await upload([writeWav("left.wav", [panned[0]]), writeWav("right.wav", [panned[1]])]);
  await eventually(() => treatedAs(panel)).toBe("Instantaneous");
  expect(meanGain(await sourcesOf(download), [a, b], panned[0])).toBeGreaterThan(30);
});

test("a stereo file need be dropped only once, on whichever tab", async () => {
  const { page, panel, drop, click } = await open();
  const bytes = readFileSync(writeWav("panned.wav", panned));
  for (const tab of ["One microphone", "Live", "Mixed by the page"]) {
    await page.getByRole("tab", { name: tab }).click();
    await drop(`${tab}.wav`, bytes);
    if (tab === "Mixed by the page") await click("Separate its channels instead");
    await panel.getByRole("heading", { name: `${tab}.wav` }).waitFor();
  }
});

test("a long file can be cancelled and run again, and comes back whole under its own name", async () => {
  const { page, panel, upload, click, save, track } = await open();
  // Past ten minutes, so that it is decoded as it is read. A low rate keeps the test quick.
  const [rate, length] = [4000, 601 * 4000];
  const looped = (samples) =>
    Float32Array.from({ length }, (_, t) => samples[(2 * t) % samples.length]);
  await upload(writeWav("long talk.wav", panned.map(looped), rate));
  await panel.getByText("Separating…").waitFor();
  await click("Cancel");
  await click("Separate");
  const { name, bytes } = await save("Source 1");
  expect([name, bytes.length]).toEqual(["long-talk-source-1.wav", 44 + 2 * length]);

  const pictures = track("Source 1").locator(".track-pictures");
  await pictures.click();
  const played = () =>
    pictures.locator(".playhead").evaluate(({ style }) => parseFloat(style.left));
  await eventually(played).toBeCloseTo(50, -1);
  await page.getByRole("button", { name: "Stop Source 1" }).click();
});

test("files that two microphones cannot have made are explained, and the last result stays", async () => {
  const { upload, click, message, track } = await open();
  const speech = voice("italian").slice(0, 3 * RATE);
  await click("Try a simulated room");
  await track("Source 2").waitFor();

  await upload(samplePath("italian.wav"));
  await message("has only one channel").waitFor();
  await upload(writeWav("left-only.wav", [speech, speech.map(() => 0)]));
  await message("“left-only.wav” is mono").waitFor();
  const noisy = (seed) => blend(speech, 1 / seed, hiss(speech.length, seed), 1);
  await upload(writeWav("off-centre.wav", [1, 2].map(noisy)));
  await message("“off-centre.wav” is mono").waitFor();
  await upload(writeWav("surround.wav", Array(6).fill(speech)));
  await message("has 6 channels, and the most is 4").waitFor();
  expect(await track("Source 2").count()).toBe(1);
});

test("a room that comes in through the microphone is separated", async () => {
  const scene = simulatedRoom();
  const { panel, record, download, microphoneStates } = await open({
    microphone: scene.channels,
  });
  await record("Record in stereo", 5);
  await eventually(() => treatedAs(panel)).toContain("room");
  expect(await microphoneStates()).toEqual(["ended"]);
  expect(
    gainOverMicrophone(scene, await download("Microphone 1"), await sourcesOf(download)),
  ).toBeGreaterThan(6);
});

test("a microphone with the same channel twice is explained, and its take goes to the mono path", async () => {
  const speech = voice("italian");
  const { record, message, click, read, track } = await open({
    microphone: [speech, speech],
  });
  await record("Record in stereo", 2);
  await message("the same sound on both channels").waitFor();
  await click("Mix it with another voice instead");
  await track("Take 1").waitFor();
  expect(await message("Separate its channels").count()).toBe(0);
  await click("Unmix");
  await eventually(() => read("Separation")).toBeGreaterThan(20);
});
