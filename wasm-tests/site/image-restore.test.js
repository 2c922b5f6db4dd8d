// Denoising and inpainting, judged by the pixels that are downloaded.
import { readFileSync } from "node:fs";
import sharp from "sharp";
import { expect, test } from "vitest";
import { throughCamera } from "../../support/camera.js";
import { samplePath } from "../../support/files.js";
import { psnr } from "../../support/images.js";
import { expectAccessible, expectNoOverflow, readNumber, touch } from "./support/checks.js";
import {
  chooseImage,
  downloadImage,
  imageName,
  onScreen,
  openImagePage,
  openTab,
  press,
  setSlider,
  stageOf,
  upload,
} from "./support/image-page.js";
import {
  differences,
  makeImage,
  pixelAt,
  pngFile,
  readFile,
  sampleCrop,
} from "./support/images.js";
import { eventually, NARROW, useSite } from "./support/site.js";

const site = useSite();
const cat = sampleCrop("chelsea.png", 100, 60, 160, 120);
const man = sampleCrop("camera.png", 160, 80, 160, 160);

test("the sample with a camera's noise is cleaned without a click", async () => {
  const page = await site.open("image/");
  await eventually(() => readNumber(page, "Noise σ")).toBeGreaterThan(3);
  expect(await imageName(page)).toContain("simulated");
  const saved = await downloadImage(page);
  expect(saved.name).toBe("cat-simulated-noise-denoised.png");
  const enlarged = sharp(samplePath("chelsea.png")).resize(saved.width);
  const { clean } = await throughCamera(await readFile(await enlarged.toBuffer()));
  const noisy = await readFile(readFileSync(samplePath("noisy-cat.jpg")));
  expect(psnr(clean, saved)).toBeGreaterThan(psnr(clean, noisy) + 3);
  expect(await page.getByText("PSNR after").isVisible(), "no clean image is known").toBe(false);
});

test("noise added to a clean image is removed at a given level, with true PSNRs", async () => {
  const page = await openImagePage(site, "denoise", pngFile("man.png", man), { viewport: NARROW });
  await setSlider(page, "Add simulated noise", 20);
  await page.getByLabel("Estimate the noise level").uncheck();
  await setSlider(page, "Noise level to remove", 21);
  const saved = await downloadImage(page);

  expect(await readNumber(page, "Noise σ")).toBe(21);
  // 20 log₁₀(255 / 20) = 22.1 dB, and clipping adds a little.
  expect(Math.abs((await readNumber(page, "PSNR before")) - 22.4)).toBeLessThan(0.5);
  expect(psnr(man, saved)).toBeGreaterThan(28.5);
  expect(Math.abs((await readNumber(page, "PSNR after")) - psnr(man, saved))).toBeLessThan(0.06);
  await expectAccessible(page);
  await expectNoOverflow(page);
});

test("a scratch painted over with the brush is mended, and no other pixel changes", async () => {
  const isScratch = (x, y) => x >= 20 && x < 140 && y >= 39 && y < 41;
  const scratched = makeImage(160, 120, (x, y) =>
    isScratch(x, y) ? [0, 255, 255] : pixelAt(cat, x, y),
  );
  const page = await openImagePage(site, "inpaint", pngFile("scratched.png", scratched));
  await setSlider(page, "Brush size", 4);
  await page.mouse.move(...(await onScreen(page, cat, 19, 40)));
  await page.mouse.down();
  await page.mouse.move(...(await onScreen(page, cat, 141, 40)), { steps: 5 });
  await page.mouse.up();
  await press(page, "Inpaint");

  const saved = await downloadImage(page);
  expect(saved.name).toBe("scratched-inpainted.png");
  expect(psnr(cat, scratched)).toBeLessThan(24);
  expect(psnr(cat, saved)).toBeGreaterThan(37);
  expect(differences(scratched, saved).filter(([, y]) => y < 38 || y > 41)).toEqual([]);
  await expectAccessible(page);
});

test("the keyboard paints and erases, and undoing a change brings the result back", async () => {
  const page = await openImagePage(site, "inpaint", pngFile("man.png", man));
  await press(page, "Inpaint");
  await page.getByText("Nothing is masked yet").waitFor();

  // The brush starts in the middle, is 8 wide, and steps by 4.
  for (let step = 0; step < 6; step++) await stageOf(page).press("Shift+ArrowRight");
  await press(page, "Erase");
  await setSlider(page, "Brush size", 24);
  await stageOf(page).press("Space");
  const changed = differences(man, await downloadImage(page));
  expect(changed.length).toBeGreaterThan(80);
  expect(changed.filter(([x, y]) => x < 76 || x > 92 || y < 76 || y > 83)).toEqual([]);

  const filled = await readNumber(page, "Pixels filled");
  expect(filled).toBeGreaterThan(0);
  await press(page, "Clear");
  expect(await readNumber(page, "Pixels filled")).toBeNaN();
  await press(page, "Undo");
  expect(await readNumber(page, "Pixels filled")).toBe(filled);

  await upload(page, pngFile("small.png", sampleCrop("camera.png", 200, 100, 24, 24)));
  await setSlider(page, "Brush size", 64);
  await stageOf(page).press("Space");
  await press(page, "Inpaint");
  expect(await page.locator(".notice.error").textContent()).toContain("Every pixel is masked");
});

test("two fingers zoom the view, and leave no paint", async () => {
  const options = { viewport: NARROW, hasTouch: true };
  const page = await openImagePage(site, "inpaint", pngFile("man.png", man), options);
  const [x, y] = await onScreen(page, man, 80, 80);
  await eventually(() => readNumber(page, "Zoom")).toBeGreaterThan(100);
  const zoom = await readNumber(page, "Zoom");
  const fingers = (spread) => [-spread, spread].map((offset) => ({ x: x + offset, y }));
  await touch(page, fingers(30), fingers(90));
  await eventually(async () => (await readNumber(page, "Zoom")) / zoom).toBeCloseTo(3, 1);
  await press(page, "Inpaint");
  await page.getByText("Nothing is masked yet").waitFor();
});

test("simulated damage needs no pointer, and is mended with a true PSNR", async () => {
  const page = await openImagePage(site, "inpaint", pngFile("man.png", man));
  await page.getByRole("combobox", { name: "Quality" }).selectOption("Fast");
  for (const [damage, least, most] of [
    ["Scratches", 3, 15],
    ["Text", 3, 20],
    ["Half the pixels", 48, 52],
  ]) {
    await press(page, "Clear");
    await page.getByRole("button", { name: damage }).press("Enter");
    const saved = await downloadImage(page);
    expect(await readNumber(page, "Pixels filled")).toSatisfy(
      (share) => share > least && share < most,
    );
    expect(psnr(man, saved)).toBeGreaterThan(26);
    expect(Math.abs((await readNumber(page, "PSNR")) - psnr(man, saved))).toBeLessThan(0.06);
  }
});

test("on a phone, a long name fits everywhere, and the picture stays in view of its button", async () => {
  const name = `${"IMG_20240101_".repeat(12)}.png`;
  const tall = pngFile(name, sampleCrop("camera.png", 200, 80, 48, 96));
  const page = await openImagePage(site, "learn", tall, { viewport: NARROW });
  await expectNoOverflow(page);
  await chooseImage(page, { ...tall, buffer: Buffer.from("no image") });
  await page.getByText("cannot decode").waitFor();
  await expectNoOverflow(page);

  await openTab(page, "Inpaint");
  await press(page, "Scratches");
  await press(page, "Inpaint");
  const picture = await stageOf(page).boundingBox();
  const button = await page.getByRole("button", { name: "Inpaint", exact: true }).boundingBox();
  expect(picture.y).toBeGreaterThan(-1);
  expect(button.y).toBeGreaterThan(picture.y);
  expect(button.y + button.height).toBeLessThan(NARROW.height);
});
