// For the pages that read and write tables.
import Papa from "papaparse";
import { captureDownload } from "./checks.js";

export function upload(page, name, content) {
  const file = { name, mimeType: "application/octet-stream", buffer: Buffer.from(content) };
  return page.locator("input[type=file]").setInputFiles(file);
}

export const press = (page, name) => page.getByRole("button", { name }).click();

export const choose = (page, name, value) =>
  page.getByRole("combobox", { name, exact: true }).selectOption(value);

/** Waits for results that match the controls. */
export const settled = (page) => page.locator('#results[aria-busy="false"]').waitFor();

/** Presses a button, and gives the CSV that comes: `{ name, bytes, text, names, rows, column(name) }`. */
export async function downloadCsv(page, button) {
  const { name, bytes } = await captureDownload(page, () => press(page, button));
  const text = new TextDecoder().decode(bytes);
  const [names, ...rows] = Papa.parse(text, { dynamicTyping: true, skipEmptyLines: true }).data;
  const column = (wanted) => rows.map((row) => row[names.indexOf(wanted)]);
  return { name, bytes, text, names, rows, column };
}

export { toCsv } from "../../support/surveys.js";
