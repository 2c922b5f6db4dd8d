import { Saver } from "../files/saver.ts";
import { copyText } from "../kit/clipboard.ts";
import { button } from "../kit/controls.ts";
import { el } from "../kit/dom.ts";
import { derivedName, downloadJson } from "../kit/files.ts";
import type { Analysis } from "./analysis.ts";
import { codeFor, DATA_ENDING } from "./code.ts";
import { type CsvFile, dataFile, imputedFile, loadingsFile, scoresFile } from "./csv-files.ts";

/** The downloads, and the code that reproduces the result. */
export function exportsView(container: HTMLElement): {
  show(analysis: Analysis): void;
  /** Downloads a file in the chosen style, named after the visitor's. */
  save(ending: string, file: CsvFile): void;
} {
  let current: Analysis;
  const saver = new Saver();
  const code = el("code");
  const fileName = el("code");
  const named = (ending: string) => derivedName(current.dataset.fileName, ending);
  const save = (ending: string, { columns, options }: CsvFile) =>
    saver.save(named(ending), columns, options);
  const csvButton = (text: string, ending: string, file: (analysis: Analysis) => CsvFile) =>
    button(text, () => save(ending, file(current)));

  async function copyCode(): Promise<void> {
    saver.status.clear();
    if (await copyText(codeFor(current))) {
      copy.textContent = "Copied";
    } else {
      saver.status.show("warning", "The browser would not copy it. Copy the selected code below.");
      getSelection()?.selectAllChildren(code);
    }
  }

  const copy = button("Copy the code", copyCode);
  const imputed = csvButton("Imputed table (CSV)", "imputed.csv", imputedFile);
  const scores = csvButton("Scores (CSV)", "scores.csv", scoresFile);
  container.append(
    el(
      "div",
      { class: "row" },
      scores,
      csvButton("Loadings (CSV)", "loadings.csv", loadingsFile),
      imputed,
      button("Model (JSON)", () => downloadJson(named("model.json"), current.model)),
    ),
    el("div", { class: "controls" }, saver.style.element),
    saver.status.element,
    el("h3", {}, "Reproduce it in code"),
    el(
      "p",
      {},
      "Save the code as ",
      el("code", {}, "fit.mjs"),
      " beside ",
      fileName,
      ", which holds the ticked columns as they were read. With the linear-factors package installed, run ",
      el("code", {}, "node fit.mjs"),
      ".",
    ),
    el("div", { class: "row" }, copy, csvButton("Data for the code (CSV)", DATA_ENDING, dataFile)),
    el("pre", { tabindex: 0, role: "region", "aria-label": "Code" }, code),
  );

  function show(analysis: Analysis): void {
    const { table } = analysis.dataset;
    if (table !== current?.dataset.table) saver.follow(table.style);
    current = analysis;
    scores.hidden = imputed.hidden = !analysis.scores;
    code.textContent = codeFor(analysis);
    fileName.textContent = named(DATA_ENDING);
    copy.textContent = "Copy the code";
    imputed.disabled = analysis.dataset.missing === 0;
    imputed.title = imputed.disabled ? "No cell is missing." : "";
  }

  return { show, save };
}
