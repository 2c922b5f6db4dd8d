import { expect, test } from "vitest";
import { samplePath } from "../../support/files.js";
import { meanGain } from "../../support/signals.js";
import { openAudio } from "./support/audio-page.js";
import { captureDownload, expectAccessible, expectNoOverflow } from "./support/checks.js";
import { eventually, NARROW, useSite } from "./support/site.js";
import { blend, gainOverMicrophone, simulatedRoom, useWavFiles, voice } from "./support/sounds.js";

const site = useSite();
const writeWav = useWavFiles();
const open = (options) => openAudio(site, "Two microphones", options);

const treatedAs = (panel) => panel.getByRole("status", { name: "Treated as" }).textContent();
const sourcesOf = async (download) => [await download("Source 1"), await download("Source 2")];

test("one click separates the simulated room, which instantaneous unmixing cannot", async () => {
  const { page, panel, click, read } = await open({ viewport: NARROW });
  await click("Try a simulated room");
  await eventually(() => treatedAs(panel)).toContain("room");
  expect((await read("Separation")) - (await read("At microphone 1"))).toBeGreaterThan(6);
  await expectNoOverflow(page);
  await expectAccessible(page);

  await panel.getByLabel("Kind of mixing").selectOption("instantaneous");
  await eventually(() => treatedAs(panel)).toBe("Instantaneous");
  expect(await read("Separation")).toBeLessThan(3);
});

test("an uploaded stereo file of panned voices is told from a room, and separated", async () => {
  const { panel, upload, download } = await open();
  const [a, b] = [voice("english"), voice("italian")];
  const channels = [blend(a, 0.6, b, 0.3), blend(a, 0.25, b, 0.6)];
  await upload(writeWav("panned.wav", channels));
  await eventually(() => treatedAs(panel)).toBe("Instantaneous");
  expect(meanGain(await sourcesOf(download), [a, b], channels[0])).toBeGreaterThan(35);
});

test("all channels download as one file, which opens again", async () => {
  const { page, panel, click, upload, track } = await open();
  await click("Try a simulated room");
  await track("Source 2").waitFor();
  const { name, bytes } = await captureDownload(page, () => click("Download all channels"));
  await upload({ name, mimeType: "audio/wav", buffer: bytes });
  await panel.getByRole("heading", { name }).waitFor();
  await eventually(() => treatedAs(panel)).toContain("room");
});

test("files that two microphones cannot have made are explained, and the last result stays", async () => {
  const { upload, click, message, track } = await open();
  const speech = voice("italian");
  await click("Try a simulated room");
  await track("Source 2").waitFor();

  await upload(samplePath("italian.wav"));
  await message("has only one channel").waitFor();
  await upload(writeWav("left-only.wav", [speech, speech.map(() => 0)]));
  await message("sound on only one of its channels").waitFor();
  await upload(writeWav("surround.wav", Array(6).fill(speech)));
  await message("has 6 channels, and the most is 4").waitFor();
  expect(await track("Source 2").count()).toBe(1);
});

test("a room that comes in through the microphone is separated", async () => {
  const scene = simulatedRoom();
  const { panel, record, download, microphoneStates } = await open({
    microphone: writeWav("room.wav", scene.channels),
  });
  await record("Record in stereo", 8);
  await eventually(() => treatedAs(panel)).toContain("room");
  expect(await microphoneStates()).toEqual(["ended"]);
  expect(
    gainOverMicrophone(scene, await download("Microphone 1"), await sourcesOf(download)),
  ).toBeGreaterThan(6);
});

test("a microphone with the same channel twice is explained, and its take goes to the mono path", async () => {
  const speech = voice("italian");
  const { record, message, click, read, track } = await open({
    microphone: writeWav("twice.wav", [speech, speech]),
  });
  await record("Record in stereo", 3);
  await message("the same sound on both channels").waitFor();
  await click("Mix it with another voice instead");
  await track("Take 1").waitFor();
  await click("Unmix");
  await eventually(() => read("Separation")).toBeGreaterThan(20);
});
