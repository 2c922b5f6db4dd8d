import { dataTable } from "../files/data-table.ts";
import { readTableFile, TABLE_FILES } from "../files/read-file.ts";
import { button } from "../kit/controls.ts";
import { el } from "../kit/dom.ts";
import { fixed } from "../kit/format.ts";
import { Results } from "../kit/results.ts";
import type { Job } from "../kit/status.ts";
import type { Analysis } from "./analysis.ts";
import { type Confirmation, confirmOnHalf, confirmOnTable } from "./confirmation.ts";
import { factorIndices, indexList } from "./indices.ts";
import type { Meanings } from "./variables.ts";

/** The head and the rows of a table of the free loadings. */
export function estimatesOf({ model, pattern }: Confirmation): [string[], string[][]] {
  const {
    loadings,
    standardErrors,
    standardizedLoadings,
    standardizedErrors,
    featureNames = [],
  } = model;
  const rows = Object.entries(pattern).flatMap(([factor, items], k) =>
    items.map((item) => {
      const j = featureNames.indexOf(item);
      const figures = [loadings, standardErrors, standardizedLoadings, standardizedErrors].map(
        (m) => m?.get(j, k),
      );
      return [item, factor, ...figures.map((x) => (Number.isFinite(x) ? fixed(x ?? NaN, 3) : "–"))];
    }),
  );
  return [["Item", "Factor", "Estimate", "SE", "Standardized", "SE"], rows];
}

export interface ConfirmationView {
  show(analysis: Analysis): void;
  /** Of the analysis on the page, if it has been made. */
  current(): Confirmation | undefined;
}

export function confirmationView(
  container: HTMLElement,
  meanings: () => Meanings,
  onChange: () => void,
): ConfirmationView {
  let analysis: Analysis;
  let file: File | undefined;
  let shown: Confirmation | undefined;
  const output = el("div", { class: "stack", hidden: true });

  async function make(asked: { analysis: Analysis; file?: File }, job: Job) {
    if (!asked.file) return confirmOnHalf(asked.analysis, job);
    const { missingCodes, style } = asked.analysis.dataset.table;
    const options = { missingCodes, decimalMark: style.decimalMark };
    const table = await readTableFile(asked.file, options, job.signal);
    return confirmOnTable(asked.analysis, asked.file.name, table, meanings(), job);
  }

  function render(): void {
    const confirmation = results.current;
    if (confirmation === shown) return;
    shown = confirmation;
    output.hidden = !confirmation;
    onChange();
    if (!confirmation) return;
    output.replaceChildren(
      el("p", {}, confirmation.design),
      indexList(factorIndices(confirmation.model), "Confirmatory "),
      dataTable("Confirmatory estimates", ...estimatesOf(confirmation)),
    );
  }

  const results: Results<{ analysis: Analysis; file?: File }, Confirmation> = new Results({
    controls: container,
    settings: () => ({ analysis, file }),
    describe: () => "Confirming…",
    make,
    onChange: render,
  });

  function start(second?: File): void {
    file = second;
    results.start();
  }

  function chooseFile(): void {
    const input = el("input", { type: "file", accept: TABLE_FILES });
    input.addEventListener("change", () => input.files?.[0] && start(input.files[0]));
    input.click();
  }

  const onHalf = button("Confirm on a held-out half", () => start());
  const hint =
    "Confirmatory analysis lets each item load on its own factor only, and asks how well that fits. " +
    "It is a fair test only on rows that had no part in finding the structure.";
  container.append(
    el("p", { class: "hint" }, hint),
    el("div", { class: "row" }, onHalf, button("Confirm on a second file…", chooseFile)),
    results.element,
    output,
  );

  return {
    show(latest) {
      analysis = latest;
      container.hidden = analysis.settings.model !== "FactorAnalysis";
      onHalf.hidden = !analysis.dataset.cases;
      results.update();
    },
    current: () => results.current,
  };
}
