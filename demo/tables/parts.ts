// Pieces of interface that the table and signals pages share.
import { button, checkbox } from "../kit/controls.ts";
import { type Attributes, type Child, el, uniqueId } from "../kit/dom.ts";
import { notice } from "../kit/status.ts";
import type { Note } from "./table.ts";

const NOTES_SHOWN = 4;

export function textField(
  label: string,
  attributes: Attributes,
  onChange: (text: string) => void,
): { element: HTMLElement; input: HTMLInputElement } {
  const input = el("input", { id: uniqueId(), type: "text", ...attributes });
  input.addEventListener("change", () => onChange(input.value.trim()));
  return {
    element: el("div", { class: "field" }, el("label", { for: input.id }, label), input),
    input,
  };
}

/** A table that scrolls sideways. Each row's first cell heads it; a `td` is taken as it is. */
export function dataTable(label: string, head: string[], rows: Child[][]): HTMLElement {
  const toCell = (content: Child, index: number) => {
    if (content instanceof HTMLTableCellElement) return content;
    return index === 0 ? el("th", { scope: "row" }, content) : el("td", {}, content);
  };
  return el(
    "div",
    { class: "scroll-x data-table", tabindex: 0, role: "region", "aria-label": label },
    el(
      "table",
      {},
      el("thead", {}, el("tr", {}, ...head.map((text) => el("th", { scope: "col" }, text)))),
      el("tbody", {}, ...rows.map((row) => el("tr", {}, ...row.map(toCell)))),
    ),
  );
}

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

export interface Candidate {
  name: string;
  /** Shown after the name, such as "3 missing". */
  remark?: string;
  isTicked: boolean;
}

/** Tick boxes for columns or channels. They keep each candidate's `isTicked` up to date. */
export function picker(title: string, candidates: Candidate[], onChange: () => void): HTMLElement {
  const summary = el("summary");
  const boxes = candidates.map(({ name, remark, isTicked }) => {
    const box = checkbox({ label: name, value: isTicked, onChange: changed });
    if (remark) box.element.append(el("span", { class: "hint" }, remark));
    return box;
  });

  function update(): void {
    candidates.forEach((candidate, i) => (candidate.isTicked = boxes[i].value));
    const left = candidates.filter(({ isTicked }) => !isTicked).map(({ name }) => name);
    const without = left.length > 0 ? `, without ${listNames(left)}` : "";
    summary.textContent = `${title}: ${boxes.length - left.length} of ${boxes.length}${without}`;
  }

  function changed(): void {
    update();
    onChange();
  }

  const tickAll = (text: string, value: boolean) => {
    const tick = () => {
      for (const box of boxes) box.value = value;
      changed();
    };
    return button(text, tick, { small: true });
  };

  update();
  return el(
    "details",
    { class: "picker" },
    summary,
    el("div", { class: "row" }, tickAll("Tick all", true), tickAll("Tick none", false)),
    el("fieldset", { "aria-label": title }, ...boxes.map(({ element }) => element)),
  );
}

/** "a, b, c and 4 more". */
export function listNames(names: string[]): string {
  const shown = names.length > 4 ? [...names.slice(0, 3), `${names.length - 3} more`] : names;
  return new Intl.ListFormat("en-GB").format(shown);
}

/** Gives a select other options, each a value and its text. */
export function setOptions(
  { input }: { input: HTMLSelectElement },
  options: [value: string, text: string][],
  selected: string,
): void {
  input.replaceChildren(...options.map(([value, text]) => new Option(text, value)));
  input.value = selected;
}
