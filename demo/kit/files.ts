import { button } from "./controls.ts";
import { el } from "./dom.ts";

export interface DropZoneOptions {
  /** The text of the button, such as "Open an image". */
  label: string;
  /** Shown beside the button, such as "or drop one here". */
  hint: string;
  /** Filters the file picker only: a dropped file may be anything. */
  accept: string;
  multiple?: boolean;
  onFiles: (files: File[]) => unknown;
  /** Also takes text pasted outside any text field. */
  onText?: (text: string) => unknown;
}

/** A file picker. While it is visible, it also takes files dropped or pasted anywhere on the page. */
export function dropZone(options: DropZoneOptions): HTMLElement {
  const { accept, multiple } = options;
  const input = el("input", { type: "file", accept, multiple, hidden: true });
  const zone = el(
    "div",
    { class: "drop-zone" },
    button(options.label, () => input.click()),
    el("span", { class: "hint" }, options.hint),
    input,
  );
  const isVisible = () => zone.offsetParent !== null;

  function take(list: FileList | null | undefined): void {
    const files = [...(list ?? [])];
    if (files.length > 0) options.onFiles(multiple ? files : files.slice(0, 1));
  }

  input.addEventListener("change", () => {
    take(input.files);
    input.value = ""; // so that the same file can be chosen again
  });
  for (const type of ["dragover", "dragleave", "drop"] as const) {
    document.addEventListener(type, (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault(); // or the browser leaves the page to show the file
      zone.classList.toggle("dragging", type === "dragover");
      if (type === "drop" && isVisible()) take(event.dataTransfer.files);
    });
  }
  document.addEventListener("paste", ({ clipboardData, target }) => {
    const isTyping = target instanceof Element && target.matches("textarea, input:read-write");
    if (!clipboardData || isTyping || !isVisible()) return;
    // A spreadsheet copies its cells both as text and as a picture.
    const text = clipboardData.getData("text/plain");
    if (text && options.onText) options.onText(text);
    else take(clipboardData.files);
  });
  return zone;
}

export function download(name: string, content: Blob): void {
  const href = URL.createObjectURL(content);
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** One of the site's own files, such as a sample, in the form of a visitor's. */
export async function fetchFile(url: string, name: string): Promise<File> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${name} could not be loaded (HTTP ${response.status}).`);
  const content = await response.blob();
  return new File([content], name, { type: content.type });
}
