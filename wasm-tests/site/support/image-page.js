// What a visitor does on the image page.
import { captureDownload } from "./checks.js";
import { decodePng, readFile } from "./images.js";
import { eventually } from "./site.js";

export const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
export const openTab = (page, name) => page.getByRole("tab", { name }).click();
export const stageOf = (page) => page.getByRole("application", { name: "Photograph" });
export const imageName = (page) => page.getByRole("status", { name: "Open image" }).textContent();
export const chooseImage = (page, file) => page.locator(".drop-zone input").setInputFiles(file);

export function setSlider(page, name, value) {
  return page.getByRole("slider", { name, exact: true }).fill(String(value));
}

export async function upload(page, file) {
  await chooseImage(page, file);
  await eventually(() => imageName(page)).toContain(file.name);
}

/** Opens the page on a tab, with `file` in place of the sample if one is given. */
export async function openImagePage(site, tab, file, options) {
  const page = await site.open(`image/#${tab}`, options);
  await eventually(() => imageName(page)).toMatch(/ × /);
  if (file) await upload(page, file);
  return page;
}

export async function downloadImage(page) {
  const { name, bytes } = await captureDownload(page, () => press(page, "Download PNG"));
  return { name, ...decodePng(bytes) };
}

/** The download's own channels, depth and profile. */
export async function downloadFile(page) {
  const { name, bytes } = await captureDownload(page, () => press(page, "Download PNG"));
  return { name, ...(await readFile(bytes)) };
}

/** Waits until no work is under way. */
export const idle = (page) =>
  eventually(() => page.locator(".status-work:not([hidden])").count()).toBe(0);

/** Keeps back all that the page sends to its workers. Gives the function that lets it go. */
export async function holdWork(page) {
  await page.evaluate(() => {
    const { postMessage } = Worker.prototype;
    const released = new Promise((resolve) => (window.release = resolve));
    Worker.prototype.postMessage = function (...message) {
      released.then(() => postMessage.apply(this, message));
    };
    released.then(() => (Worker.prototype.postMessage = postMessage));
  });
  return () => page.evaluate(() => window.release());
}

/** One side of the viewer at its middle, as RGBA in `colorSpace`. */
export function shownPixels(page, side, { width = 1, height = 1, colorSpace = "srgb" } = {}) {
  return stageOf(page)
    .locator(`.${side}`)
    .evaluate(
      (canvas, [width, height, colorSpace]) => {
        const [x, y] = [(canvas.width - width) >> 1, (canvas.height - height) >> 1];
        return [...canvas.getContext("2d").getImageData(x, y, width, height, { colorSpace }).data];
      },
      [width, height, colorSpace],
    );
}

/** Where a point of the image is in the window, while the whole image fits the frame. */
export async function onScreen(page, { width, height }, x, y) {
  await stageOf(page).scrollIntoViewIfNeeded();
  const frame = await stageOf(page).boundingBox();
  const scale = Math.min(frame.width / width, frame.height / height);
  return [
    frame.x + frame.width / 2 + (x - width / 2) * scale,
    frame.y + frame.height / 2 + (y - height / 2) * scale,
  ];
}
