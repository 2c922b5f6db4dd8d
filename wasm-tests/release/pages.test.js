// Each page's main path, in the two engines that the site's own tests do not use.
import { readdirSync, readFileSync } from "node:fs";
import { afterAll, afterEach, beforeAll, describe, expect, test } from "vitest";
import { samplePath } from "../../support/files.js";
import { SITE_DIR, Visitor } from "./support/visitor.js";

describe.each(["WebKit", "Firefox"])("in %s", (browser) => {
  let page;
  beforeAll(async () => (page = await Visitor.start(browser)), 120_000);
  afterEach(async () => expect(await page.problems()).toEqual([]));
  afterAll(() => page?.close(), 120_000);

  test("the front page's ICA finds what PCA misses", async () => {
    await page.open("");
    await page.number("ICA misses W by").toBeLessThan(3);
    await page.number("PCA misses W by").toBeGreaterThan(15);
  });

  test("every figure of the lesson starts and draws", async () => {
    await page.open("lesson/");
    for (const id of readdirSync(`${SITE_DIR}/lesson/embed`)) {
      const isDrawn = (id) => {
        const figure = document.querySelector(`figure#${id}`);
        figure.scrollIntoView({ behavior: "instant" });
        const hasInk = (canvas) =>
          canvas.width > 0 &&
          canvas
            .getContext("2d")
            .getImageData(0, 0, canvas.width, canvas.height)
            .data.some(Boolean);
        return figure.matches(".ready") && [...figure.querySelectorAll("canvas")].some(hasInk);
      };
      await page.eventually(isDrawn, id).toBe(true);
    }
  });

  test("the audio page removes an echo, unmixes its voices, saves one, and separates a room", async () => {
    await page.open("audio/");
    await page.press("Try a simulated room");
    await page.number("At best, in a pause").toBeGreaterThan(25);
    await page.openTab("Mixed by the page");
    await page.press("Unmix");
    await page.number("Separation").toBeGreaterThan(35);
    expect(await page.download("Download Output 1 as WAV")).toMatch(/^RIFF.{1,4}WAVE/s);
    await page.openTab("Two microphones");
    await page.press("Try a simulated room");
    await page.readout("Treated as").toContain("room");
  });

  test("the audio page separates two voices live", async () => {
    await page.open("audio/");
    await page.openTab("Live");
    await page.choose("Listen to", "samples");
    await page.press("Start");
    await page.number("Separation").toBeGreaterThan(20);
  });

  test("the image page denoises its sample, mends a scratched one, and saves both", async () => {
    await page.open("image/");
    await page.number("Noise σ").toBeGreaterThan(3);
    expect(await page.download("Download PNG")).toMatch(/^\x89PNG/);
    await page.openTab("Inpaint");
    await page.press("Cat");
    await page
      .eventually(() => document.querySelector(".current").textContent)
      .toContain("cat.png");
    expect(await page.download("Download PNG")).toMatch(/^\x89PNG/);
    await page.number("PSNR").toBeGreaterThan(35);
  });

  test("the table page finds the questionnaire's traits, and reads a file", async () => {
    await page.open("table/");
    await page.press("Questionnaire (simulated)");
    await page.number("Dimensions kept").toBe(3);
    await page.number("SRMR").toBeLessThan(0.05);
    await page.open("table/");
    await page.upload("wine.csv", readFileSync(samplePath("wine.csv")));
    await page.number("Variance explained").toBe(66.5);
  });

  test("the signals page takes the blinks out of its EEG, and saves it", async () => {
    await page.open("signals/");
    await page.press("EEG with blinks (simulated)");
    await page.number("Components removed").toBeGreaterThan(0);
    expect(await page.download("Download the cleaned CSV")).toMatch(/^\W*time \(s\),Fp1,Fp2/);
  });
});
