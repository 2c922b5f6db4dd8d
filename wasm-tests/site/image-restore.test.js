// Denoising and inpainting, judged by the pixels that are downloaded.
import { expect, test } from "vitest";
import { psnr, withNoise } from "../../support/images.js";
import { expectAccessible, expectNoOverflow, readNumber, touch } from "./support/checks.js";
import {
  downloadImage,
  onScreen,
  openImagePage,
  press,
  setSlider,
  stageOf,
} from "./support/image-page.js";
import { differences, makeImage, pixelAt, pngFile, sampleCrop } from "./support/images.js";
import { eventually, NARROW, useSite } from "./support/site.js";

const site = useSite();
const cat = sampleCrop("chelsea.png", 100, 60, 160, 120);
const man = sampleCrop("camera.png", 160, 80, 160, 160);

test("a noisy upload has its noise estimated, and downloads far closer to the clean image", async () => {
  const noisy = withNoise(cat, 25, { Storage: Uint8ClampedArray });
  const page = await openImagePage(site, "denoise", pngFile("noisy.png", noisy));
  await press(page, "Denoise");
  const saved = await downloadImage(page);
  expect(saved.name).toBe("noisy-denoised.png");
  expect(psnr(cat, saved)).toBeGreaterThan(psnr(cat, noisy) + 8);
  expect(Math.abs((await readNumber(page, "Noise σ")) - 25)).toBeLessThan(2.5);
  expect(await readNumber(page, "PSNR after"), "no clean image is known").toBeNaN();
});

test("noise added to a clean image is removed at a given level, with true PSNRs", async () => {
  const page = await openImagePage(site, "denoise", pngFile("man.png", man), { viewport: NARROW });
  await setSlider(page, "Add simulated noise", 20);
  await page.getByLabel("Estimate the noise level").uncheck();
  await setSlider(page, "Noise level to remove", 21);
  await page.getByRole("combobox", { name: "Quality" }).selectOption("Fast");
  const saved = await downloadImage(page);

  expect(await readNumber(page, "Noise σ")).toBe(21);
  // 20 log₁₀(255 / 20) = 22.1 dB, and clipping adds a little.
  expect(Math.abs((await readNumber(page, "PSNR before")) - 22.4)).toBeLessThan(0.5);
  expect(psnr(man, saved)).toBeGreaterThan(28.5);
  expect(Math.abs((await readNumber(page, "PSNR after")) - psnr(man, saved))).toBeLessThan(0.06);
  await expectAccessible(page);
  await expectNoOverflow(page);
});

test("the sample is denoised in one click, and again after a cancel", async () => {
  const page = await openImagePage(site, "denoise");
  await press(page, "Denoise");
  await page.locator("progress[value]:visible").waitFor();
  await press(page, "Cancel");
  await page.getByText("Cancelled.").waitFor();
  expect(await readNumber(page, "PSNR after")).toBeNaN();
  await page.getByRole("combobox", { name: "Quality" }).selectOption("Fast");
  await press(page, "Denoise");
  await eventually(() => readNumber(page, "PSNR after")).toBeGreaterThan(28.5);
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
});

test("a mask that covers everything is refused", async () => {
  const corner = sampleCrop("camera.png", 200, 100, 24, 24);
  const page = await openImagePage(site, "inpaint", pngFile("small.png", corner));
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

test.each([
  ["Scratches", 3, 15],
  ["Text", 3, 20],
  ["Half the pixels", 48, 52],
])(
  "simulated damage (%s) needs no pointer, and is mended with a true PSNR",
  async (damage, least, most) => {
    const page = await openImagePage(site, "inpaint", pngFile("man.png", man), {
      viewport: NARROW,
    });
    await page.getByRole("button", { name: damage }).press("Enter");
    await page.getByRole("combobox", { name: "Quality" }).selectOption("Fast");
    const saved = await downloadImage(page);
    expect(await readNumber(page, "Pixels filled")).toSatisfy(
      (share) => share > least && share < most,
    );
    expect(psnr(man, saved)).toBeGreaterThan(26);
    expect(Math.abs((await readNumber(page, "PSNR")) - psnr(man, saved))).toBeLessThan(0.06);
    await expectNoOverflow(page);
  },
);
