import { expect, test } from "vitest";
import { openAudio } from "./support/audio-page.js";
import { drag, expectAccessible, expectNoOverflow } from "./support/checks.js";
import { eventually, NARROW, useSite } from "./support/site.js";
import { blend, gainOverMicrophone, hiss, RATE, simulatedRoom, voice } from "./support/sounds.js";

const site = useSite();

async function start(source, options) {
  const audio = await openAudio(site, "Live", options);
  await audio.panel.getByLabel("Listen to").selectOption(source);
  await audio.click("Start");
  return audio;
}

test("a live microphone is unmixed from a bundled voice, and again after a drag", async () => {
  const { panel, click, read, microphoneStates } = await start("voice", {
    microphone: [voice("italian")],
  });
  await eventually(() => read("Separation")).toBeGreaterThan(25);
  expect(await read("In the mixtures")).toBeLessThan(10);
  expect(await microphoneStates()).toEqual(["live"]);

  await drag(panel.getByRole("slider", { name: "Weights of You" }), -20, 140);
  const draggedAt = await read("Running for");
  // The readout covers the last two seconds.
  await eventually(() => read("Running for")).toBeGreaterThan(draggedAt + 3);
  await eventually(() => read("Separation")).toBeGreaterThan(20);

  await click("Stop");
  expect(await microphoneStates()).toEqual(["ended"]);
});

/** Runs in the page: `loudness()` gives the peak of what is going to the loudspeakers. */
function listenToLoudspeakers() {
  const connect = AudioNode.prototype.connect;
  let analyser;
  AudioNode.prototype.connect = function (target, ...ports) {
    if (target instanceof AudioDestinationNode)
      connect.call(this, (analyser ??= new AnalyserNode(this.context)));
    return connect.call(this, target, ...ports);
  };
  window.loudness = () => {
    const samples = new Float32Array(analyser.fftSize);
    analyser.getFloatTimeDomainData(samples);
    return Math.max(...samples);
  };
}

test("nothing can be monitored until headphones are confirmed, and then one signal at a time", async () => {
  const { page, panel, click, read, track } = await start("samples", {
    viewport: NARROW,
    initScript: listenToLoudspeakers,
  });
  const loudness = () => page.evaluate(() => window.loudness());
  const soloed = () =>
    panel
      .getByRole("button", { pressed: true })
      .evaluateAll((all) => all.map((one) => one.ariaLabel));
  await eventually(() => read("Separation")).toBeGreaterThan(20);
  expect(await panel.getByRole("button", { name: "Solo", disabled: true }).count()).toBe(4);
  expect(await loudness()).toBe(0);

  await panel.getByLabel("I am wearing headphones").check();
  await click("Solo Mixture 1");
  await click("Solo Output 2");
  expect(await soloed()).toEqual(["Solo Output 2"]);
  await eventually(loudness).toBeGreaterThan(0.01);
  await panel.getByLabel("I am wearing headphones").uncheck();
  expect(await soloed()).toEqual([]);
  await eventually(loudness).toBeLessThan(1e-6);

  const top = async (locator) => (await locator.boundingBox()).y;
  const stop = panel.getByRole("button", { name: "Stop", exact: true });
  expect((await top(track("Output 2"))) - (await top(stop))).toBeLessThan(NARROW.height / 2);

  await click("Stop");
  await expectNoOverflow(page);
  await expectAccessible(page);
});

test("two live microphones in a room are separated", async () => {
  const scene = simulatedRoom();
  const { click, read, download } = await start("microphones", {
    microphone: scene.channels,
  });
  await eventually(() => read("Running for")).toBeGreaterThan(9);
  await click("Stop");
  const outputs = [await download("Output 1"), await download("Output 2")];
  expect(gainOverMicrophone(scene, await download("Microphone 1"), outputs)).toBeGreaterThan(3);
});

test("a live microphone that is mono but for its hiss is released, and the mono path offered", async () => {
  const speech = voice("italian");
  const { click, read, message, microphoneStates } = await start("microphones", {
    microphone: [1, 2].map((seed) => blend(speech, 1 / seed, hiss(speech.length, seed), 1)),
  });
  await message("the same sound on both channels").waitFor();
  expect(await microphoneStates()).toEqual(["ended"]);
  await click("Mix it with a bundled voice instead");
  await eventually(() => read("Separation")).toBeGreaterThan(10);
});

test("a hissing live microphone is pointed out, and another can be chosen at once", async () => {
  const { page, read, message, microphoneStates } = await start("voice", {
    microphone: [hiss(2 * RATE, 1)],
  });
  await message("heard only silence").waitFor();
  expect(await read("Separation")).toBeNaN();
  await page.getByRole("combobox", { name: "Microphone" }).selectOption({ index: 2 });
  await eventually(microphoneStates).toEqual(["ended", "live"]);
});

test("a refused microphone is explained, and the page can be started again", async () => {
  const initScript = () => {
    navigator.mediaDevices.getUserMedia = () =>
      Promise.reject(new DOMException("Permission denied", "NotAllowedError"));
  };
  const { panel, message } = await start("voice", { initScript });
  await message("The microphone was refused").waitFor();
  expect(await panel.getByRole("button", { name: "Start" }).count()).toBe(1);
});
