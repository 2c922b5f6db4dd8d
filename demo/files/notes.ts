import { el } from "../kit/dom.ts";
import { notice } from "../kit/status.ts";
import type { Note } from "./table.ts";

const NOTES_SHOWN = 4;

/** Warnings come first, and a long list folds away. */
export function showNotes(container: HTMLElement, notes: Note[]): void {
  const notices = notes
    .toSorted((a, b) => Number(a.tone === "info") - Number(b.tone === "info"))
    .map(({ tone, message }) => notice(tone, message));
  const rest = notices.length > NOTES_SHOWN + 1 ? notices.splice(NOTES_SHOWN) : [];
  container.replaceChildren(...notices);
  container.hidden = notes.length === 0;
  if (rest.length === 0) return;
  const summary = el("summary", {}, `${rest.length} more notes`);
  container.append(el("details", {}, summary, el("div", { class: "notes" }, ...rest)));
}
