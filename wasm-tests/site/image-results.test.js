// What is shown and saved belongs to the settings, whatever the visitor does meanwhile.
import { expect, test } from "vitest";
import { crop, psnr, withNoise } from "../../support/images.js";
import { captureDownload, readNumber } from "./support/checks.js";
import {
  downloadImage,
  holdWork,
  idle,
  imageName,
  openImagePage,
  openTab,
  press,
  setSlider,
  shownPixels,
  stageOf,
  upload,
} from "./support/image-page.js";
import {
  decodePng,
  differences,
  fromRgba,
  makeImage,
  pixelAt,
  pngFile,
  sampleCrop,
  writtenFile,
} from "./support/images.js";
import { eventually, useSite } from "./support/site.js";

const site = useSite();
const cat = sampleCrop("chelsea.png", 100, 60, 96, 64);
const noisy = withNoise(cat, 20, { Storage: Uint8ClampedArray });
const noisyFile = pngFile("noisy.png", noisy);

const setQuality = (page, quality) =>
  page.getByRole("combobox", { name: "Quality" }).selectOption(quality);

/** Presses Download, and lets no work finish until `meanwhile` is over. */
async function downloadDespite(page, meanwhile) {
  const release = await holdWork(page);
  const { bytes } = await captureDownload(page, async () => {
    await press(page, "Download PNG");
    await meanwhile();
    // Longer than work gets to finish once nothing wants it.
    await page.waitForTimeout(400);
    await release();
  });
  return decodePng(bytes);
}

test("in each tab, a download straight after a change has that change", async () => {
  const page = await openImagePage(site, "denoise", noisyFile);
  const changes = {
    Denoise: [
      () => setSlider(page, "Strength", 0.5),
      () => setQuality(page, "Best"),
      () => page.getByLabel("Estimate the noise level").uncheck(),
      () => setSlider(page, "Noise level to remove", 30),
    ],
    Inpaint: [() => setQuality(page, "Fast"), () => press(page, "Text")],
    Approximate: [() => setSlider(page, "Atoms per patch", 9)],
  };
  for (const [tab, steps] of Object.entries(changes)) {
    await openTab(page, tab);
    if (tab === "Inpaint") await press(page, "Scratches");
    let before = await downloadImage(page);
    for (const change of steps) {
      const release = await holdWork(page);
      await change();
      const { bytes } = await captureDownload(page, () =>
        press(page, "Download PNG").then(release),
      );
      expect(psnr(before, decodePng(bytes)), `${tab}: ${change}`).toBeLessThan(Infinity);
      before = decodePng(bytes);
    }
  }
});

test("a download comes as it was asked for, whatever is done while it is made", async () => {
  const page = await openImagePage(site, "denoise", noisyFile);
  const usual = await downloadImage(page);
  expect(psnr(cat, usual)).toBeGreaterThan(psnr(cat, noisy) + 5);
  const whileWriting = await downloadDespite(page, () => setSlider(page, "Strength", 0));
  expect(psnr(usual, whileWriting)).toBe(Infinity);
  await page.getByText("as they were when you pressed Download").waitFor();
  await idle(page);
  expect(psnr(noisy, await downloadImage(page)), "a strength of 0").toBeGreaterThan(50);

  await openTab(page, "Inpaint");
  await stageOf(page).press("Space");
  const dabbed = await downloadDespite(page, () =>
    stageOf(page).click({ position: { x: 99, y: 99 } }),
  );
  const changed = differences(noisy, dabbed);
  expect(changed.length).toBeGreaterThan(30);
  expect(changed.filter(([x, y]) => Math.hypot(x - 48, y - 32) > 5)).toEqual([]);

  // Before there are atoms, and though other atoms are asked for.
  const release = await holdWork(page);
  await openTab(page, "Approximate");
  const { bytes } = await captureDownload(page, async () => {
    await press(page, "Download PNG");
    await openTab(page, "Learn");
    await page.getByLabel("Atoms", { exact: true }).selectOption("64");
    await page.waitForTimeout(400);
    await release();
  });
  expect(psnr(noisy, decodePng(bytes))).toSatisfy((level) => level > 20 && level < 30);
});

test("a stale result is labelled, and goes if its successor is cancelled", async () => {
  const page = await openImagePage(site, "denoise", noisyFile);
  await idle(page);
  const release = await holdWork(page);
  await setSlider(page, "Strength", 2);
  await page.getByText("Updating…").waitFor();
  await press(page, "Download PNG");
  await press(page, "Cancel");
  await page.getByText("Nothing was downloaded").waitFor();
  expect(await stageOf(page).locator(".after").isVisible()).toBe(false);
  expect(await readNumber(page, "Noise σ")).toBeNaN();
  await release();
  await press(page, "Denoise");
  await eventually(() => readNumber(page, "Noise σ")).toBeGreaterThan(15);

  await upload(
    page,
    pngFile(
      "flat.png",
      makeImage(40, 40, () => [90, 120, 150]),
    ),
  );
  await downloadImage(page);
  expect(await page.getByText("Hardly any noise").isVisible(), "a warning stays").toBe(true);
});

test("a result is carried into the next tab, and there is a way back", async () => {
  const page = await openImagePage(site, "denoise", noisyFile);
  const denoised = await downloadImage(page);
  await press(page, "Continue in Inpaint");
  await eventually(() => imageName(page)).toContain("noisy-denoised.png");
  await stageOf(page).press("Space");
  const both = await downloadImage(page);
  expect(both.name).toBe("noisy-denoised-inpainted.png");
  expect(differences(denoised, both).length).toSatisfy((count) => count > 20 && count < 60);
  await press(page, "Go back to noisy.png");
  expect(await imageName(page)).toContain("noisy.png");
});

/** Refuses a canvas of 3 megapixels, as iOS does one of 17. */
function capCanvases() {
  for (const type of [globalThis.HTMLCanvasElement, OffscreenCanvas].filter(Boolean)) {
    const { getContext } = type.prototype;
    type.prototype.getContext = function (...settings) {
      return this.width * this.height > 3e6 ? null : getContext.apply(this, settings);
    };
  }
}

test("a large photograph needs no large canvas, and its preview is a part of its download", async () => {
  const [width, height] = [2000, 1504];
  const tile = withNoise(sampleCrop("camera.png", 0, 0, 512, 512), 15, {
    Storage: Uint8ClampedArray,
  });
  const large = makeImage(width, height, (x, y) =>
    Array(3).fill(pixelAt(tile, x % 512, y % 512)[0]),
  );
  const page = await openImagePage(site, "denoise", undefined, { initScript: capCanvases });
  await page.route("**/pixel-worker*", async (route) => {
    const response = await route.fetch();
    await route.fulfill({ response, body: `(${capCanvases})();${await response.text()}` });
  });
  await upload(page, await writtenFile("large.jpg", large, (file) => file.jpeg({ quality: 98 })));
  await page.getByText("The full 2000 × 1504 is ready").waitFor();
  const saved = await downloadImage(page);
  expect(psnr(crop(large, 0, 1400, 99, 99), crop(saved, 0, 1400, 99, 99))).toSatisfy(
    (level) => level > 20 && level < 30,
  );

  const middle = { width: 100, height: 100 };
  const shownLevel = async (image) => {
    const shown = fromRgba({ data: await shownPixels(page, "after", middle), ...middle });
    return psnr(crop(image, width / 2 - 50, height / 2 - 50, 100, 100), shown);
  };
  await eventually(() => shownLevel(saved)).toBeGreaterThan(50);

  // Neither a move of the view nor a setting that is tried and put back costs the result.
  await stageOf(page).press("ArrowLeft");
  await stageOf(page).press("ArrowRight");
  await setSlider(page, "Strength", 0.3);
  await idle(page);
  expect(await stageOf(page).locator(".preview-area").isVisible()).toBe(true);
  await eventually(() => shownLevel(saved)).toBeLessThan(40);
  const release = await holdWork(page);
  await setSlider(page, "Strength", 1);
  await page.getByText("The full 2000 × 1504 is ready").waitFor();
  await release();

  await setSlider(page, "Strength", 0.3);
  await idle(page);
  const preview = fromRgba({ data: await shownPixels(page, "after", middle), ...middle });
  const gentle = crop(await downloadImage(page), width / 2 - 50, height / 2 - 50, 100, 100);
  expect(psnr(gentle, preview)).toBeGreaterThan(50);

  await openTab(page, "Inpaint");
  await stageOf(page).press("Space");
  await press(page, "Inpaint");
  await eventually(() => page.getByRole("slider", { name: "Divider" }).isVisible()).toBe(true);
});
