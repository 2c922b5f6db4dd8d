// The files that people bring, and the ways in which they bring them.
import { expect, test } from "vitest";
import { crop, psnr } from "../../support/images.js";
import { readNumber } from "./support/checks.js";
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
  encodedFile,
  fromRgba,
  heldUpright,
  makeImage,
  pixelAt,
  pngFile,
  sampleCrop,
} from "./support/images.js";
import { eventually, useSite } from "./support/site.js";

const site = useSite();
const cat = sampleCrop("chelsea.png", 100, 60, 96, 64);

async function closeApproximation(page) {
  await setSlider(page, "Atoms per patch", 24);
  await eventually(() => readNumber(page, "Nonzeros per patch")).toBeGreaterThan(10);
  return downloadImage(page);
}

test("a phone's rotated JPEG comes out upright", async () => {
  const page = await openImagePage(site, "approximate");
  await upload(page, heldUpright(await encodedFile(page, "phone.jpg", "image/jpeg", cat)));
  const upright = makeImage(cat.height, cat.width, (x, y) => pixelAt(cat, y, cat.height - 1 - x));
  expect(psnr(upright, await closeApproximation(page))).toBeGreaterThan(32);
});

test("a WebP is read", async () => {
  const page = await openImagePage(site, "approximate");
  const webp = await encodedFile(page, "cat.webp", "image/webp", cat);
  expect(webp.buffer.toString("latin1", 8, 12)).toBe("WEBP");
  await upload(page, webp);
  expect(psnr(cat, await closeApproximation(page))).toBeGreaterThan(32);
});

test("a transparent PNG keeps its alpha, and the colours beneath it", async () => {
  const alphaAt = (x) => [0, 128, 255][Math.floor(x / 32)];
  const cutOut = makeImage(cat.width, cat.height, (x, y) => [...pixelAt(cat, x, y), alphaAt(x)]);
  const page = await openImagePage(site, "approximate", pngFile("cut-out.png", cutOut));
  const saved = await closeApproximation(page);
  const visiblePart = (image) => crop(image, 32, 0, 64, 64);
  expect(saved.alpha).toEqual(fromRgba(cutOut).alpha);
  expect(psnr(visiblePart(cat), visiblePart(saved))).toBeGreaterThan(35);
});

test.each(["drop", "paste"])("an image arrives by a %s", async (type) => {
  const page = await openImagePage(site, "denoise");
  await page.evaluate(
    ({ type, bytes }) => {
      const data = new DataTransfer();
      data.items.add(new File([Uint8Array.from(bytes)], "brought.png", { type: "image/png" }));
      const Event = type === "drop" ? DragEvent : ClipboardEvent;
      document.body.dispatchEvent(
        new Event(type, { dataTransfer: data, clipboardData: data, bubbles: true }),
      );
    },
    { type, bytes: [...pngFile("", cat).buffer] },
  );
  await eventually(() => imageName(page)).toBe("brought.png 96 × 64, colour");
});

test("a file that cannot be used is explained, and the open image and its result stay", async () => {
  const page = await openImagePage(site, "approximate", pngFile("cat.png", cat));
  await eventually(() => readNumber(page, "PSNR")).toBeGreaterThan(25);
  const grey = (width, height) => makeImage(width, height, () => [9, 9, 9]);
  const drawing = '<svg xmlns="http://www.w3.org/2000/svg" width="40" height="40" />';
  const refusals = [
    [
      { name: "logo.svg", mimeType: "image/svg+xml", buffer: Buffer.from(drawing) },
      "cannot decode logo.svg",
    ],
    [
      { name: "<b>.heic", mimeType: "image/heic", buffer: Buffer.from("no image") },
      "cannot decode <b>.heic",
    ],
    [
      { name: "empty.png", mimeType: "image/png", buffer: Buffer.alloc(0) },
      "cannot decode empty.png",
    ],
    [pngFile("tiny.png", grey(5, 40)), "tiny.png is 5 × 40 pixels. Each side must be at least 16"],
    [pngFile("strip.png", grey(17_000, 16)), "16384 pixels a side"],
  ];
  for (const [file, message] of refusals) {
    await chooseImage(page, file);
    await page.getByText(message).waitFor();
  }
  expect(await imageName(page)).toContain("cat.png");
  expect(psnr(cat, await downloadImage(page))).toBeGreaterThan(25);
});

test("a worker that does not start is not blamed on the image", async () => {
  function failWorkers() {
    Worker.prototype.postMessage = function () {
      this.dispatchEvent(new Event("error"));
    };
  }
  const page = await site.open("image/", { initScript: failWorkers });
  expect(await page.locator(".notice.error").textContent()).toContain("worker did not start");
});

test("a large photograph is previewed on a crop, and downloads at full size", async () => {
  const tile = sampleCrop("camera.png", 0, 0, 512, 512);
  const large = makeImage(1603, 1001, (x, y) => pixelAt(tile, x % 512, y % 512));
  const page = await openImagePage(site, "learn", pngFile("large.png", large));
  await page.getByText("a reduced copy of large.png").waitFor();

  await openTab(page, "Approximate");
  await eventually(() => readNumber(page, "PSNR")).toBeGreaterThan(26);
  expect(await stageOf(page).locator(".preview-area").isVisible()).toBe(true);
  const saved = await downloadImage(page);
  expect(Math.abs((await readNumber(page, "PSNR")) - psnr(large, saved))).toBeLessThan(0.06);
  const corner = (image) => crop(image, 1539, 937, 64, 64);
  expect(differences(corner(large), corner(saved)).length).toBeGreaterThan(1000);

  await openTab(page, "Denoise");
  await setSlider(page, "Add simulated noise", 25);
  await page.getByRole("combobox", { name: "Quality" }).selectOption("Fast");
  await press(page, "Denoise the preview area");
  await eventually(() => readNumber(page, "PSNR after")).toBeGreaterThan(27);
  await press(page, "Denoise the full size");
  await page.getByText("Denoising the full size…").waitFor();
  await press(page, "Cancel");
  expect(await readNumber(page, "PSNR after"), "the preview stays").toBeGreaterThan(27);

  await openTab(page, "Inpaint");
  await press(page, "Text");
  await page.getByRole("combobox", { name: "Quality" }).selectOption("Fast");
  await press(page, "Inpaint the preview area");
  await eventually(() => readNumber(page, "PSNR")).toBeGreaterThan(28);

  // The preview goes to a fresh stroke, though that is far from the middle.
  await press(page, "Clear");
  await press(page, "Fit");
  await page.mouse.click(...(await onScreen(page, large, 150, 150)));
  await press(page, "Inpaint the preview area");
  await eventually(() => readNumber(page, "Pixels filled")).toBeGreaterThan(0);
});
