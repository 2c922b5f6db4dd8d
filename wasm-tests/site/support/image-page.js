// What a visitor does on the image page.
import { captureDownload } from "./checks.js";
import { decodePng } from "./images.js";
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
  await eventually(() => imageName(page)).toContain("camera.png");
  if (file) await upload(page, file);
  return page;
}

export async function downloadImage(page) {
  const { name, bytes } = await captureDownload(page, () => press(page, "Download PNG"));
  return { name, ...decodePng(bytes) };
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
