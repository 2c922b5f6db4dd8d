// Learning atoms, and approximating with them.
import { init } from "linear-factors";
import { atomMosaic } from "linear-factors/image";
import { expect, test } from "vitest";
import { crop, psnr } from "../../support/images.js";
import {
  captureDownload,
  drag,
  expectAccessible,
  expectNoOverflow,
  readNumber,
} from "./support/checks.js";
import {
  downloadImage,
  onScreen,
  openImagePage,
  openTab,
  press,
  setSlider,
  stageOf,
  upload,
} from "./support/image-page.js";
import { decodePng, fromRgba, makeImage, pixelAt, pngFile, sampleCrop } from "./support/images.js";
import { eventually, NARROW, useSite } from "./support/site.js";

const site = useSite();
const cat = sampleCrop("chelsea.png", 100, 60, 160, 120);
const man = sampleCrop("camera.png", 160, 80, 160, 160);

const mosaic = (page, title) =>
  page.locator("figure", { has: page.getByRole("heading", { name: title }) });
const patchText = (page) => page.getByRole("status", { name: "Patch", exact: true }).textContent();
const loadDictionary = (page, name, content) =>
  page
    .locator("#learn input[type=file]")
    .setInputFiles({ name, mimeType: "application/json", buffer: Buffer.from(content) });

async function downloadDictionary(page) {
  const { bytes } = await captureDownload(page, () => press(page, "Download the dictionary"));
  return JSON.parse(bytes);
}

/** Notes each different picture that the sparse atoms' canvas shows. */
function recordMosaics() {
  window.mosaics = new Set();
  new MutationObserver(() => {
    const canvas = document.querySelector("canvas[aria-label='Sparse atoms']:not([hidden])");
    if (canvas) window.mosaics.add(canvas.toDataURL());
  }).observe(document, { childList: true, subtree: true });
}

test("a sample's atoms form live without a click, and the bases of PCA, ICA and NMF follow", async () => {
  const page = await site.open("image/#learn", { initScript: recordMosaics });
  await mosaic(page, "NMF").getByText("16 parts").waitFor();
  expect(await mosaic(page, "ICA").textContent()).toContain("63 components");
  expect(await mosaic(page, "Sparse atoms").textContent()).toContain("144 atoms");
  expect(await mosaic(page, "PCA").textContent()).toContain("63 components");
  expect(await page.evaluate(() => window.mosaics.size)).toBeGreaterThan(1);
  expect(await page.locator(".notice").count()).toBe(0);
  await expectAccessible(page);

  const { name, bytes } = await captureDownload(page, () =>
    press(page, "Download PNG of Sparse atoms"),
  );
  expect(name).toBe("camera-sparse-atoms-mosaic.png");
  const { loadings } = await downloadDictionary(page);
  await init();
  const expected = fromRgba(atomMosaic({ loadings }));
  const saved = decodePng(bytes);
  const scale = saved.width / expected.width;
  const enlarged = (x, y) => pixelAt(expected, Math.floor(x / scale), Math.floor(y / scale));
  expect(saved.width).toBeGreaterThanOrEqual(1000);
  expect(psnr(makeImage(saved.width, saved.height, enlarged), saved)).toBe(Infinity);
});

test("cancelled learning leaves the atoms so far, which approximate the image", async () => {
  const page = await openImagePage(site, "learn", pngFile("cat.png", cat));
  await page.getByLabel("Atoms", { exact: true }).selectOption("400");
  await page.getByLabel("Patch size").selectOption("16");
  await mosaic(page, "Sparse atoms")
    .getByText(/step \d/)
    .waitFor();
  await press(page, "Cancel");
  await page.getByText("Cancelled.").waitFor();
  expect(await downloadDictionary(page)).toMatchObject({
    loadings: { rows: 768, cols: 400 },
    report: { reason: "running" },
  });
  await openTab(page, "Approximate");
  await eventually(() => readNumber(page, "PSNR")).toBeGreaterThan(22);
});

test("the sparsity slider trades nonzeros for PSNR, and the download has the PSNR shown", async () => {
  const page = await openImagePage(site, "approximate", pngFile("cat.png", cat));
  const figures = [];
  for (const atoms of [1, 16]) {
    await setSlider(page, "Atoms per patch", atoms);
    await eventually(() => readNumber(page, "Nonzeros per patch")).toBe(atoms);
    figures.push(await readNumber(page, "PSNR"));
  }
  expect(figures[0]).toBeGreaterThan(24);
  expect(figures[1]).toBeGreaterThan(figures[0] + 6);

  const saved = await downloadImage(page);
  expect(saved.name).toBe("cat-approximated.png");
  expect(Math.abs(psnr(cat, saved) - figures[1])).toBeLessThan(0.06);

  await page.getByLabel("Method").selectOption("Lasso");
  await page.getByRole("slider", { name: "Sparsity penalty" }).press("End");
  await eventually(() => readNumber(page, "Nonzeros per patch")).toBeLessThan(0.5);
  expect(await readNumber(page, "PSNR")).toBeLessThan(figures[0]);
});

test("a patch picked by mouse, touch or keyboard is spelt out as a few atoms", async () => {
  const options = { hasTouch: true, viewport: NARROW, colorScheme: "dark" };
  const page = await openImagePage(site, "approximate", pngFile("man.png", man), options);
  await eventually(() => readNumber(page, "PSNR")).toBeGreaterThan(25);

  await page.mouse.move(...(await onScreen(page, man, 44, 60)));
  await eventually(() => patchText(page)).toBe("The patch at 40, 56 uses 3 atoms.");
  await page.touchscreen.tap(...(await onScreen(page, man, 108, 68)));
  await eventually(() => patchText(page)).toContain("at 104, 64");
  await stageOf(page).press("ArrowLeft");
  await stageOf(page).press("ArrowDown");
  await setSlider(page, "Atoms per patch", 8);
  await eventually(() => patchText(page)).toBe("The patch at 96, 72 uses 8 atoms.");
  expect(await page.locator(".patch-sum .atom").count()).toBe(8);

  const [patch, sum] = await page
    .locator(".patch canvas, .equals canvas")
    .evaluateAll((canvases) =>
      canvases.map((canvas) => [...canvas.getContext("2d").getImageData(0, 0, 8, 8).data]),
    )
    .then((pictures) => pictures.map((data) => fromRgba({ data })));
  const expected = sampleCrop("camera.png", 160 + 96, 80 + 72, 8, 8);
  expect(patch.data).toEqual(expected.data);
  const saved = await downloadImage(page);
  expect(psnr(crop(saved, 96, 72, 8, 8), sum)).toBeGreaterThan(55);
  await expectAccessible(page);
  await expectNoOverflow(page);
});

test("the divider follows a drag and the keys, and the view zooms", async () => {
  const page = await openImagePage(site, "approximate", pngFile("man.png", man));
  const divider = page.getByRole("slider", { name: "Divider" });
  await divider.press("ArrowLeft");
  expect(await divider.getAttribute("aria-valuenow")).toBe("45");
  await drag(divider, (await stageOf(page).boundingBox()).width / 4, 0);
  expect(await divider.getAttribute("aria-valuenow")).toBe("70");
  const clip = await stageOf(page)
    .locator(".after")
    .evaluate((canvas) => getComputedStyle(canvas).clipPath);
  expect(parseFloat(clip.split(" ").at(-1))).toBeCloseTo(70, 0);

  const picture = () =>
    stageOf(page)
      .locator(".before")
      .evaluate((canvas) => canvas.toDataURL());
  const [zoom, fitted] = [await readNumber(page, "Zoom"), await picture()];
  await press(page, "Zoom in");
  await stageOf(page).press("+");
  await eventually(async () => (await readNumber(page, "Zoom")) / zoom).toBeCloseTo(2, 1);
  expect(await picture()).not.toBe(fitted);
  await press(page, "Fit");
  await eventually(() => readNumber(page, "Zoom")).toBe(zoom);
});

test("a saved dictionary loads again, and serves the next image", async () => {
  const first = await openImagePage(site, "learn", pngFile("man.png", man));
  await first.getByLabel("Atoms", { exact: true }).selectOption("64");
  await first.getByText("64 atoms").waitFor();
  const saved = await downloadDictionary(first);
  await first.close();

  const page = await openImagePage(site, "learn");
  await loadDictionary(page, "saved.json", JSON.stringify(saved));
  await page.getByText("Loaded from saved.json").waitFor();
  await upload(page, pngFile("cat.png", cat));
  expect(await downloadDictionary(page)).toEqual(saved);
  await openTab(page, "Approximate");
  await eventually(() => readNumber(page, "PSNR")).toBeGreaterThan(27);
  expect(await patchText(page)).toContain("The brightness of the patch");
});

test("a file that is no dictionary of patches is refused, and the atoms stay", async () => {
  const page = await openImagePage(site, "learn", pngFile("man.png", man));
  await page.getByText("144 atoms").waitFor();
  const learnt = await downloadDictionary(page);
  const ofSevens = {
    ...learnt,
    mean: Array(7).fill(0),
    loadings: { rows: 7, cols: 1, data: Array(7).fill(1) },
  };

  await loadDictionary(page, "notes.json", "not JSON");
  await page.getByText("notes.json cannot be used as a dictionary").waitFor();
  await loadDictionary(page, "sevens.json", JSON.stringify(ofSevens));
  await page.getByText("7 entries, which is not a square patch").waitFor();
  expect(await downloadDictionary(page)).toEqual(learnt);
});

test("a flat image gets an explanation in place of bases, and a flat approximation", async () => {
  const flat = makeImage(40, 30, () => [90, 90, 90]);
  const page = await openImagePage(site, "learn", pngFile("flat.png", flat));
  await page.getByText("The patches are all alike").waitFor();
  await openTab(page, "Approximate");
  await eventually(() => readNumber(page, "Nonzeros per patch")).toBe(0);
  expect(psnr(flat, await downloadImage(page))).toBe(Infinity);
});
