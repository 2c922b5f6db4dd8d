import type { Matrix } from "linear-factors";
import { copyText } from "../kit/clipboard.ts";
import { button } from "../kit/controls.ts";
import { el } from "../kit/dom.ts";
import { derivedName, downloadJson } from "../kit/files.ts";
import type { Job } from "../kit/status.ts";
import { uniqueNames } from "../files/names.ts";
import { Saver } from "../files/saver.ts";
import { styleFor } from "../files/table.ts";
import type { CsvColumn } from "../files/write-csv.ts";
import type { Analysis } from "./analysis.ts";
import { codeFor, dataFileName } from "./code.ts";
import { otherColumns } from "./dataset.ts";

const columnOf = (matrix: Matrix, j: number) => matrix.column(j) as Float64Array;

/** Beside the columns that were not analysed, so that each row can be recognized. */
function scoreColumns({ dataset, names, scores }: Analysis): CsvColumn[] {
  const columns = [
    ...otherColumns(dataset),
    ...names.map((name, k) => ({ name, values: columnOf(scores, k) })),
  ];
  const distinct = uniqueNames(
    columns.map(({ name }) => name),
    "Column",
  );
  return columns.map((column, j) => ({ ...column, name: distinct.names[j] }));
}

function loadingColumns({ dataset, names, loadings, communalities }: Analysis): CsvColumn[] {
  return [
    { name: "column", words: dataset.columns.map(({ name }) => name) },
    ...names.map((name, k) => ({ name, values: columnOf(loadings, k) })),
    ...(communalities ? [{ name: "communality", values: Float64Array.from(communalities) }] : []),
  ];
}

async function imputedColumns({ dataset, impute }: Analysis, job: Job): Promise<CsvColumn[]> {
  const filled = await impute(job);
  return dataset.table.columns.map((column) => {
    const j = dataset.columns.indexOf(column);
    return j < 0 ? column : { name: column.name, values: columnOf(filled, j) };
  });
}

/** The downloads, and the code that reproduces the result. */
export function exportsView(container: HTMLElement): (analysis: Analysis) => void {
  let current: Analysis;
  const saver = new Saver();
  const code = el("code");
  const fileName = el("code");
  const named = (ending: string) => derivedName(current.dataset.fileName, ending);
  const csvButton = (
    text: string,
    ending: string,
    make: typeof imputedColumns | typeof scoreColumns,
  ) => button(text, () => saver.save(named(ending), (job) => make(current, job)));

  function saveData(): void {
    const columns = current.dataset.columns.map(({ name, values }) => ({ name, values }));
    saver.save(dataFileName(current), () => columns, { ...styleFor("."), missing: "NA" });
  }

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
  const imputed = csvButton("Imputed table (CSV)", "imputed.csv", imputedColumns);
  container.append(
    el(
      "div",
      { class: "row" },
      csvButton("Scores (CSV)", "scores.csv", scoreColumns),
      csvButton("Loadings (CSV)", "loadings.csv", loadingColumns),
      imputed,
      button("Model (JSON)", () => downloadJson(named("model.json"), current.model)),
      saver.style.element,
    ),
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
    el("div", { class: "row" }, copy, button("Data for the code (CSV)", saveData)),
    el("pre", { tabindex: 0, role: "region", "aria-label": "Code" }, code),
  );

  return (analysis) => {
    current = analysis;
    code.textContent = codeFor(analysis);
    fileName.textContent = dataFileName(analysis);
    copy.textContent = "Copy the code";
    imputed.disabled = analysis.dataset.missing === 0;
    imputed.title = imputed.disabled ? "No cell is missing." : "";
    saver.follow(analysis.dataset.table.style);
  };
}
