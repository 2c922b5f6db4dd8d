import { button } from "./controls.ts";
import { el } from "./dom.ts";

export interface PickerOptions {
  /** The text of the button, such as "Open an image". */
  label: string;
  /** Filters the file picker only: a dropped file may be anything. */
  accept: string;
  multiple?: boolean;
  onFiles: (files: File[]) => unknown;
}

export interface DropZoneOptions extends PickerOptions {
  /** Shown beside the button, such as "or drop one here". */
  hint: string;
  /** Also takes text pasted outside any text field. */
  onText?: (text: string) => unknown;
}

function handOver(list: FileList | null, { multiple, onFiles }: PickerOptions): void {
  const files = [...(list ?? [])];
  if (files.length > 0) onFiles(multiple ? files : files.slice(0, 1));
}

/** A button that opens the browser's file picker, and the hidden input behind it. */
export function filePicker(options: PickerOptions): HTMLElement[] {
  const { label, accept, multiple } = options;
  const input = el("input", { type: "file", accept, multiple, hidden: true });
  input.addEventListener("change", () => {
    handOver(input.files, options);
    input.value = ""; // so that the same file can be chosen again
  });
  return [button(label, () => input.click()), input];
}

/** A file picker. While it is visible, it also takes files dropped or pasted anywhere on the page. */
export function dropZone(options: DropZoneOptions): HTMLElement {
  const hint = el("span", { class: "hint" }, options.hint);
  const zone = el("div", { class: "drop-zone" }, ...filePicker(options), hint);
  const isVisible = () => zone.offsetParent !== null;

  for (const type of ["dragover", "dragleave", "drop"] as const) {
    document.addEventListener(type, (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault(); // or the browser leaves the page to show the file
      zone.classList.toggle("dragging", type === "dragover");
      if (type === "drop" && isVisible()) handOver(event.dataTransfer.files, options);
    });
  }
  document.addEventListener("paste", ({ clipboardData, target }) => {
    const isTyping = target instanceof Element && target.matches("textarea, input:read-write");
    if (!clipboardData || isTyping || !isVisible()) return;
    // A spreadsheet copies its cells both as text and as a picture.
    const text = clipboardData.getData("text/plain");
    if (text && options.onText) options.onText(text);
    else handOver(clipboardData.files, options);
  });
  return zone;
}

export function download(name: string, content: Blob): void {
  const href = URL.createObjectURL(content);
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export function downloadJson(name: string, value: unknown): void {
  download(name, new Blob([JSON.stringify(value)], { type: "application/json" }));
}

/** ("my wine.csv", "scores.csv") → "my-wine-scores.csv", in characters that no browser will change. */
export function derivedName(fileName: string, ending: string): string {
  const stem = fileName.replace(/\.[^.]*$/, "").match(/[\p{L}\p{M}\p{N}_]+/gu) ?? [];
  return [...stem, ending].join("-");
}

/** One of the site's own files, such as a sample, in the form of a visitor's. */
export async function fetchFile(url: string, name: string): Promise<File> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${name} could not be loaded (HTTP ${response.status}).`);
  const content = await response.blob();
  return new File([content], name, { type: content.type });
}
