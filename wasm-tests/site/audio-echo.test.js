// No real loudspeaker is at hand, so the page's output reaches its microphone through a simulated one.
import { expect, test } from "vitest";
import { sparseResponse } from "../../support/echo.js";
import { samplePath } from "../../support/files.js";
import { openAudio } from "./support/audio-page.js";
import { expectAccessible, expectNoOverflow } from "./support/checks.js";
import { eventually, NARROW, useSite } from "./support/site.js";
import { gainOverTalker, hiss, RATE, voice } from "./support/sounds.js";

const site = useSite();
const open = (options) => openAudio(site, "One microphone", options);
const talker = voice("english").map((sample) => 0.3 * sample);

test("a visitor who talks over the loudspeaker gets their voice back, and does not lose it", async () => {
  const { page, record, read, track, download, save, microphoneStates, asksBeforeLeaving } =
    await open({
      microphone: [talker],
      room: sparseResponse(RATE, 1),
    });
  expect(await page.getByRole("tab").first().textContent()).toBe("One microphone");
  expect(await asksBeforeLeaving()).toBe(false);
  await record("Play and record", 4);
  await track("You alone").waitFor();
  expect(Math.abs((await read("Loudspeaker to microphone")) - 90)).toBeLessThan(20);
  expect(await microphoneStates()).toEqual(["ended"]);
  expect(await asksBeforeLeaving()).toBe(true);

  const [heard, alone] = [await download("Microphone"), await download("You alone")];
  expect(gainOverTalker(talker, heard, alone)).toBeGreaterThan(25);
  expect((await save("You alone")).name).toBe("Take-1-you-alone.wav");
  expect(await asksBeforeLeaving()).toBe(false);
});

test("with headphones on, the page says so, shows no figure, and takes the voice to the mixer", async () => {
  const { panel, record, message, click, track } = await open();
  await panel.getByLabel("The loudspeaker plays").selectOption("music");
  await record("Play and record", 1.5);
  await message("did not hear the loudspeaker").waitFor();
  expect(await panel.getByText("quieter by").isVisible()).toBe(false);
  await click("Let the page do the mixing instead");
  await track("Take 1").waitFor();
});

test("a microphone that gives only hiss is pointed out, over a sound of the visitor's own", async () => {
  const { panel, record, message } = await open({ microphone: [hiss(2 * RATE, 1)] });
  await panel.locator('[data-slot="sound"] input').setInputFiles(samplePath("english.wav"));
  await eventually(() => panel.getByLabel("The loudspeaker plays").inputValue()).toBe("own");
  await record("Play and record", 1.2);
  await message("silence or faint hiss").waitFor();
});

/** Runs in the page: an iPhone's audio session, and a note of the rates that each buffer plays at. */
function watchPlayback() {
  navigator.audioSession = { type: "auto" };
  const { start } = AudioBufferSourceNode.prototype;
  AudioBufferSourceNode.prototype.start = function (...times) {
    window.played = [this.buffer.sampleRate, this.context.sampleRate, navigator.audioSession.type];
    start.apply(this, times);
  };
}

test("the simulated room needs no microphone, fits a phone, and plays at its own rate", async () => {
  const { page, click, read } = await open({ viewport: NARROW, initScript: watchPlayback });
  await click("Try a simulated room");
  await eventually(() => read("At best, in a pause")).toBeGreaterThan(25);
  await click("Play The talker alone");
  expect(await page.evaluate(() => window.played)).toEqual([16_000, 16_000, "playback"]);
  await click("Stop The talker alone");
  await expectNoOverflow(page);
  await expectAccessible(page);
});
