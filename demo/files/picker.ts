import { button, checkbox } from "../kit/controls.ts";
import { el } from "../kit/dom.ts";
import { listNames } from "../kit/format.ts";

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
