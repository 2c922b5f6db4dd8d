// The files that people bring, and the ways in which they bring them.
import { expect, test } from "vitest";
import { psnr } from "../../support/images.js";
import { readNumber } from "./support/checks.js";
import {
  chooseImage,
  downloadFile,
  downloadImage,
  imageName,
  openImagePage,
  openTab,
  setSlider,
  shownPixels,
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
  writtenFile,
} from "./support/images.js";
import { eventually, useSite } from "./support/site.js";

const site = useSite();
const cat = sampleCrop("chelsea.png", 100, 60, 48, 32);
const likeCat = (pixel, Storage) =>
  makeImage(cat.width, cat.height, (x, y) => pixel(pixelAt(cat, x, y), x, y), Storage);
const fading = likeCat((rgb, x) => [...rgb, 1 + 5 * x]);
const deep = likeCat((rgb, x, y) => [...rgb.map((v) => 256 * v + x + y), 999 * x], Uint16Array);
const twelveBits = likeCat(([, green], x) => [16 * green + (x % 16)], Uint16Array);

const turned = (file, orientation) => file.withMetadata({ orientation });
const as16Bits = (space) => (file) => file.pipelineColourspace(space).toColourspace(space).png();

/** Each has a name, an image, and how libvips is to write it. */
const FORMS = [
  ["iphone.jpg", cat, (file) => turned(file, 6).withIccProfile("p3").jpeg()],
  ["grey.jpg", cat, (file) => file.toColourspace("b-w").jpeg()],
  ["grey-in-p3.png", likeCat(([v]) => [v, v, v]), (file) => file.withIccProfile("p3").png()],
  ["fading.png", fading, (file) => file.png()],
  ["fading.webp", fading, (file) => file.withIccProfile("p3").webp({ lossless: true })],
  ["p3.avif", cat, (file) => file.withIccProfile("p3").avif({ lossless: true, effort: 0 })],
  ["palette.png", cat, (file) => file.png({ colours: 16, progressive: true })],
  ["deep.png", deep, as16Bits("rgb16")],
  ["12-bits.png", twelveBits, as16Bits("grey16")],
  ...[2, 5, 7, 8].map((turn) => [`turn-${turn}.png`, cat, (file) => turned(file, turn).png()]),
];

/** Inpaints one dab of the brush, which is 8 pixels wide and starts in the middle. */
async function inpaintMiddle(page) {
  await stageOf(page).press("Space");
  return downloadFile(page);
}

test("a dab of inpainting leaves a file's other pixels, depth and profile as they were", async () => {
  const page = await openImagePage(site, "inpaint");
  for (const [name, image, prepare] of FORMS) {
    const file = await writtenFile(name, image, prepare);
    const original = await readFile(file.buffer);
    await upload(page, file);
    const saved = await inpaintMiddle(page);
    const formOf = ({ data, width, height, channels, icc }) => [
      data.byteLength,
      width,
      height,
      channels,
      icc,
    ];
    expect(formOf(saved), name).toEqual(formOf(original));
    expect(saved.orientation, name).toBeUndefined();
    const changed = differences(original, saved);
    const isOutside = ([x, y]) => Math.hypot(x - saved.width / 2, y - saved.height / 2) > 5;
    expect(changed.filter(isOutside), name).toEqual([]);
    expect(changed.length, name).toBeGreaterThan(20);
  }
});

test("the picture on the screen has the file's colours", async () => {
  const page = await openImagePage(site, "inpaint");
  const flat = (values, Storage) => makeImage(32, 32, () => values, Storage);
  const expectShown = (colorSpace, expected) =>
    eventually(async () => {
      const shown = await shownPixels(page, "before", { colorSpace });
      return Math.max(...expected.map((value, c) => Math.abs(value - shown[c])));
    }).toBeLessThan(3);

  // A green that sRGB does not have. libvips converts to a profile, so it is attached afterwards.
  const plain = await writtenFile("green.jpg", flat([0, 230, 40]), (file) => file.jpeg());
  const { icc } = await readFile((await writtenFile(...FORMS[0])).buffer);
  const segment = Buffer.concat([Buffer.from("\xff\xe2..ICC_PROFILE\0\x01\x01", "latin1"), icc]);
  segment.writeUInt16BE(segment.length - 2, 2);
  const buffer = Buffer.concat([plain.buffer.subarray(0, 2), segment, plain.buffer.subarray(2)]);
  await upload(page, { ...plain, buffer });
  await expectShown("display-p3", [0, 230, 40]);

  await upload(page, await writtenFile("12.png", flat([3000], Uint16Array), as16Bits("grey16")));
  expect(await imageName(page)).toContain("12 of 16 bits");
  await expectShown("srgb", Array(3).fill((255 * 3000) / 4095));
});

test("a transparent hole that is painted over is filled, and opaque", async () => {
  const isHole = (x, y) => Math.abs(x - 23.5) < 2 && Math.abs(y - 15.5) < 2;
  const holed = likeCat((rgb, x, y) => (isHole(x, y) ? [0, 0, 0, 0] : [...rgb, 255]));
  const page = await openImagePage(site, "inpaint", pngFile("hole.png", holed));
  await stageOf(page).press("Space");
  const saved = await downloadImage(page);
  expect(new Set(saved.alpha)).toEqual(new Set([255]));
  expect(psnr(cat, saved)).toBeGreaterThan(35);
});

test("every tab takes 12 bits, and gives 12 bits", async () => {
  const file = await writtenFile("12-bits.png", twelveBits, as16Bits("grey16"));
  const page = await openImagePage(site, "denoise", file);
  await setSlider(page, "Add simulated noise", 10);
  await page.getByLabel("Estimate the noise level").uncheck();
  await setSlider(page, "Noise level to remove", 10);
  const inBytes = ({ data }) => ({
    data: Float32Array.from(data, (value) => (value * 255) / 4095),
  });
  for (const [tab, figure] of [
    ["Denoise", "PSNR after"],
    ["Approximate", "PSNR"],
  ]) {
    await openTab(page, tab);
    const level = psnr(inBytes(twelveBits), inBytes(await downloadFile(page)));
    expect(level, tab).toBeGreaterThan(29);
    expect(Math.abs((await readNumber(page, figure)) - level), tab).toBeLessThan(0.06);
  }
});

test("an image arrives by a drop or a paste", async () => {
  const page = await openImagePage(site, "inpaint");
  for (const type of ["drop", "paste"]) {
    await page.evaluate(
      ({ type, bytes }) => {
        const data = new DataTransfer();
        data.items.add(new File([Uint8Array.from(bytes)], `${type}.png`, { type: "image/png" }));
        const Event = type === "drop" ? DragEvent : ClipboardEvent;
        document.body.dispatchEvent(
          new Event(type, { dataTransfer: data, clipboardData: data, bubbles: true }),
        );
      },
      { type, bytes: [...pngFile("", cat).buffer] },
    );
    await eventually(() => imageName(page)).toBe(`${type}.png 48 × 32, colour`);
  }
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
