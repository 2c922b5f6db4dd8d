import { type Child, el } from "../kit/dom.ts";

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
