// The figures of the chapters on ICA, slow features, sparse coding and the whole family.
import sharp from "sharp";
import { expect, test } from "vitest";
import { samplePath } from "../../support/files.js";
import { LiveFigure } from "./lesson/figure.js";
import { drag } from "./support/checks.js";
import { eventually, fakeMicrophone, useSite } from "./support/site.js";

const site = useSite();
const open = (address, options) => LiveFigure.open(site, address, options);

test("mixing takes the kurtosis of spiky and of flat sources towards zero", async () => {
  const figure = await open("mixtures");
  expect(await figure.number("Excess kurtosis")).toBeGreaterThan(2.5);
  await figure.slide("Sources added together", 12);
  expect(await figure.number("Excess kurtosis")).toBeLessThan(0.4);
  await figure.choose("Each source is", "Uniform (flat)");
  expect(await figure.number("Excess kurtosis")).toBeGreaterThan(-0.2);
  await figure.slide("Sources added together", 1);
  expect(await figure.number("Excess kurtosis")).toBeCloseTo(-1.2, 1);
});

test("after whitening a source can be found by turning, unless the sources are Gaussian", async () => {
  const figure = await open("whiten-and-turn");
  expect(await figure.number("Variance")).toBeGreaterThan(2);
  await figure.tick("Whiten first");
  const mixed = await figure.number("Negentropy");
  await figure.press("Direction to look along", "Shift+ArrowUp", 7);
  expect(await figure.number("Variance")).toBe(1);
  expect(await figure.number("Excess kurtosis")).toBeCloseTo(-1.2, 1);
  expect(await figure.number("Negentropy")).toBeGreaterThan(3 * mixed);

  const range = await figure.number("Range of kurtosis");
  await figure.choose("Sources", "Gaussian");
  expect(await figure.number("Range of kurtosis")).toBeLessThan(range / 3);
  expect(await figure.number("Negentropy")).toBeLessThan(0.001);
});

test("FastICA takes x = (3, 3) back to h = (2, 1), but not with Gaussian sources", async () => {
  const figure = await open("fastica");
  expect(await figure.number("Amari distance")).toBeGreaterThan(0.5);
  await figure.press("Iteration", "End");
  expect(await figure.number("Amari distance")).toBeLessThan(0.03);
  expect(await figure.numbers("h for x = (3, 3)")).toEqual([
    expect.closeTo(2, 1),
    expect.closeTo(1, 1),
  ]);
  await figure.choose("Sources", "Gaussian");
  expect(await figure.number("Amari distance")).toBeGreaterThan(0.15);
});

test("ICA separates the two voices wherever they stand, until sound takes time to travel", async () => {
  const figure = await open("cocktail-party");
  await eventually(() => figure.number("Separation after ICA")).toBeGreaterThan(30);
  const before = await figure.number("Separation at the microphones");
  expect(before).toBeLessThan(6);
  await figure.press("English speaker", "Shift+ArrowDown", 2);
  await eventually(() => figure.number("Separation at the microphones")).not.toBe(before);
  await figure.settle();
  expect(await figure.number("Separation after ICA")).toBeGreaterThan(30);
  await figure.tick("Sound takes time to travel");
  await eventually(() => figure.number("Separation after ICA")).toBeLessThan(10);
});

test("the party is silent until Play is pressed, and then plays the chosen sound", async () => {
  function noteSounds() {
    const { start } = AudioBufferSourceNode.prototype;
    window.played = [];
    AudioBufferSourceNode.prototype.start = function (...times) {
      window.played.push(this.buffer.getChannelData(0)[20_000]);
      start.apply(this, times);
    };
  }
  const figure = await open("cocktail-party", { initScript: noteSounds });
  const played = () => figure.page.evaluate(() => window.played);
  await eventually(() => figure.number("Separation after ICA")).toBeGreaterThan(30);
  expect(await played()).toEqual([]);
  await figure.click("Play the chosen sound");
  await figure.choose("Listen to", "ICA’s source 2");
  await figure.click("Play the chosen sound");
  expect(new Set(await played()).size).toBe(2);
});

test("ICA takes the blinks and the heartbeat out of the EEG, and PCA cannot", async () => {
  const figure = await open("eeg");
  const distance = () => figure.number("Distance from the brain’s own signal");
  const raw = await distance();
  await figure.tick("Remove the blinks");
  expect(await distance()).toBeLessThan(raw / 2);
  await figure.tick("Remove the heartbeat");
  expect(await distance()).toBeLessThan(raw / 10);
  await figure.choose("Components from", "PCA");
  expect(await distance()).toBeGreaterThan(raw / 3);
});

test("the slowest direction by hand is SFA's, and equal speeds leave no choice", async () => {
  const figure = await open("slow-by-hand?angle=45");
  await figure.tick("Show SFA’s answer");
  const [slowness, angle] = await figure.numbers("SFA’s");
  expect(await figure.number("Your mean squared step")).toBeGreaterThan(3 * slowness);
  await figure.press("Direction to look along", "ArrowUp", angle - 45);
  expect(await figure.number("Your mean squared step")).toBeCloseTo(slowness, 3);

  await figure.choose("The two sources", "Equally fast");
  const step = await figure.number("Your mean squared step");
  await figure.press("Direction to look along", "Shift+ArrowUp", 9);
  expect(await figure.number("Your mean squared step")).toBeCloseTo(step, 3);
});

test("the slow feature follows the striped shape, unless time is shuffled", async () => {
  const figure = await open("stripes");
  await eventually(() => figure.number("Correlation with position")).toBeGreaterThan(0.95);
  expect(await figure.number("Feature’s")).toBeLessThan(
    (await figure.number("Pixel’s mean squared step")) / 20,
  );
  const start = await figure.number("Position now");
  await figure.click("Play");
  await eventually(() => figure.number("Position now")).toBeGreaterThan(start + 1);
  await figure.tick("Shuffle the frames before learning");
  await eventually(() => figure.number("Correlation with position")).toBeLessThan(0.3);
});

test("a figure's error goes away once its work succeeds", async () => {
  function failOnce() {
    const { postMessage } = Worker.prototype;
    Worker.prototype.postMessage = () => {
      Worker.prototype.postMessage = postMessage;
      throw new Error("no room");
    };
  }
  const figure = await open("stripes", { initScript: failOnce });
  const errors = figure.element.locator(".notice.error");
  expect(await errors.textContent()).toContain("The calculation stopped");
  await figure.tick("Shuffle the frames before learning");
  await eventually(() => errors.count()).toBe(0);
});

test("the slowness penalty trades variance for slowness, and ends at SFA's direction", async () => {
  const figure = await open("slowness-penalty");
  expect(await figure.number("Variance kept")).toBeGreaterThan(75);
  expect(await figure.number("Angle to SFA")).toBeGreaterThan(60);
  await figure.press("Slowness penalty λ", "End");
  expect(await figure.number("Variance kept")).toBeLessThan(30);
  expect(await figure.number("Mean squared step")).toBeLessThan(0.01);
  expect(await figure.number("Angle to SFA")).toBeLessThan(2);
});

test("the Laplace prior gives exact zeros, and the Gaussian prior none", async () => {
  const figure = await open("exact-zeros");
  expect(await figure.text("Exact zeros")).toBe("2 of 4");
  const code = await figure.text("Code");
  await drag(figure.role("slider", "The point x"), -90, 0);
  expect(await figure.text("Code")).not.toBe(code);
  await figure.slide("Weight of the prior, λ", 2);
  expect(await figure.text("Exact zeros")).toBe("4 of 4");
  await figure.choose("Prior", "Gaussian");
  expect(await figure.text("Exact zeros")).toBe("0 of 4");
});

test("more atoms explain more of a patch, and an edge needs fewer than grass", async () => {
  const figure = await open("patch-sum");
  await eventually(() => figure.text("Atoms used")).toBe("3 of 200");
  const edge = await figure.number("Energy explained");
  expect(edge).toBeGreaterThan(75);
  await figure.press("Centre of the patch", "Shift+ArrowRight", 4);
  const grass = await figure.number("Energy explained");
  expect(grass).toBeLessThan(edge - 25);
  await figure.slide("Atoms", 12);
  expect(await figure.text("Atoms used")).toBe("12 of 200");
  expect(await figure.number("Energy explained")).toBeGreaterThan(grass + 10);
});

test("atoms become localized on photographs, and not on noise", async () => {
  const figure = await open("dictionary");
  const extent = () => figure.number("Mean extent of an atom");
  await eventually(extent).toBeGreaterThan(40);
  await figure.click("Play");
  await eventually(() => figure.number("Rounds done")).toBeGreaterThan(1);
  await figure.press("Round of learning", "End");
  await eventually(() => figure.number("Rounds done")).toBe(50);
  expect(await extent()).toBeLessThan(30);
  await figure.choose("Learn from", "Noise");
  expect(await extent(), "of the photographs' atoms, under the new label").not.toBeLessThan(30);
  await figure.element.getByText("Learning…").filter({ visible: true }).waitFor();
  await eventually(extent).toBeGreaterThan(40);
});

test("the reader's own voice joins the party, and ICA finds it", async () => {
  const args = fakeMicrophone(samplePath("russian.wav"));
  const figure = await open("cocktail-party", {
    args,
    permissions: ["microphone", "clipboard-write"],
  });
  const waveforms = async () => (await figure.state()).pictures[1];
  const bundled = await waveforms();
  await figure.click("Record your own voice");
  await figure.element.getByText("Recording.").waitFor();
  await figure.click("Stop recording");
  await figure.element.getByText("That was too short").waitFor();

  await figure.click("Record your own voice");
  await figure.role("button", "Forget my voice").waitFor();
  expect(await waveforms()).not.toBe(bundled);
  expect(await figure.number("Separation after ICA")).toBeGreaterThan(25);
  await figure.click("Copy embed code");
  await figure.element.getByText("but without your voice").waitFor();
  await figure.click("Forget my voice");
  expect(await waveforms()).toBe(bundled);
});

test("the dictionary learns from the reader's photograph, and says why another file will not do", async () => {
  const figure = await open("dictionary?step=3");
  const bundled = await figure.state();
  const choose = (name, buffer) =>
    figure.element.locator("[type=file]").setInputFiles({ name, mimeType: "", buffer });
  const flat = (side) =>
    sharp({ create: { width: side, height: side, channels: 3, background: "teal" } })
      .png()
      .toBuffer();
  for (const [name, content, message] of [
    ["notes.txt", Buffer.from("text"), "cannot read “notes.txt” as a picture"],
    ["icon.png", await flat(16), "“icon.png” is too small"],
    ["wall.png", await flat(100), "too plain to learn from"],
  ]) {
    await choose(name, content);
    await figure.element.getByText(message).waitFor();
  }

  await choose("cat.jpg", await sharp(samplePath("chelsea.png")).resize(1500).jpeg().toBuffer());
  await figure.element.getByText("“cat.jpg” stays on this device").waitFor();
  expect((await figure.state()).pictures).not.toEqual(bundled.pictures);
  expect(await figure.number("Rounds done")).toBe(3);
  expect(await figure.element.locator(".notice:visible").count()).toBe(0);
  await figure.choose("Learn from", "Photographs");
  expect(await figure.state()).toEqual(bundled);
});
