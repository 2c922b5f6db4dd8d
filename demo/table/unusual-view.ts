import { dataTable } from "../files/data-table.ts";
import { writtenText } from "../files/table.ts";
import { button, checkbox } from "../kit/controls.ts";
import { el } from "../kit/dom.ts";
import { count, fixed, grouped, percent, shortened } from "../kit/format.ts";
import { Results } from "../kit/results.ts";
import type { Analysis } from "./analysis.ts";
import { type CsvFile, fileOfCases } from "./csv-files.ts";
import { otherColumns } from "./dataset.ts";
import { FALSE_ALARMS, findUnusual, type Unusual } from "./unusual.ts";

const LONGEST_NAME = 28;

function summaryOf({ count: found, rows, nComponents, t2 }: Unusual): string {
  const expected = grouped(Math.round(FALSE_ALARMS * t2.length));
  return (
    `${found > 0 ? count(found, "row is", "rows are") : "No row is"} unusual at the ${percent(FALSE_ALARMS)} level, where chance ` +
    `alone would give about ${expected}.${found > rows.length ? ` These are the ${rows.length} most unusual.` : ""} ` +
    `They are judged by PCA with ${count(nComponents, "component")}: an extreme row follows the ` +
    "usual pattern a long way (T²), and a row off the pattern has values that seldom go together (Q)."
  );
}

function listOf({ rows }: Unusual, { dataset }: Analysis): HTMLElement | false {
  const { table, cases } = dataset;
  if (!cases || rows.length === 0) return false;
  const places = rows.map(({ index }) => cases.rows[index]);
  const tellsApart = (texts: string[]) =>
    texts.every(Boolean) && new Set(texts).size === texts.length;
  const label = otherColumns(dataset).find(({ written }) =>
    tellsApart(places.map((row) => writtenText(written, row))),
  );
  const cells = rows.map(({ kind, pValue, blamed }, i) => {
    const culprits = blamed.map(({ column, share }) => {
      const {
        name,
        column: { written },
      } = cases.variables[column];
      const cell = writtenText(written, places[i]) || "missing";
      return `${shortened(name, LONGEST_NAME)} = ${cell} (${percent(share)})`;
    });
    return [
      String(table.lines[places[i]]),
      ...(label ? [writtenText(label.written, places[i])] : []),
      el("td", { class: "blamed" }, culprits.join(", ")),
      kind,
      pValue < 1e-4 ? "< 0.0001" : fixed(pValue, 4),
    ];
  });
  const head = ["Line", ...(label ? [label.name] : []), "Columns to blame", "Why", "Chance"];
  return dataTable("The most unusual rows", head, cells);
}

/** The unusual rows. They are found after the rest of the results, and do not hold those up. */
export function unusualView(
  container: HTMLElement,
  save: (ending: string, file: CsvFile) => void,
): (analysis: Analysis) => void {
  let analysis: Analysis;
  let shown: Unusual | undefined;
  const output = el("div", { class: "stack" });
  const robust = checkbox({
    label: "Judge against the bulk of the rows, so that wild ones cannot hide each other",
    onChange: () => results.start(),
  });

  function render(): void {
    const unusual = results.current;
    if (unusual === shown) return;
    shown = unusual;
    if (!unusual) return output.replaceChildren();
    const { t2, q, t2PValue, qPValue } = unusual;
    const figures = Object.entries({ T2: t2, "T2 p": t2PValue, Q: q, "Q p": qPValue });
    const download = () => save("unusual.csv", fileOfCases(analysis.dataset, figures));
    output.replaceChildren(
      el("p", { class: "hint" }, summaryOf(unusual)),
      listOf(unusual, analysis) || "",
      el("div", { class: "row" }, button("T² and Q of every row (CSV)", download)),
    );
  }

  const results: Results<{ analysis: Analysis; robust: boolean }, Unusual> = new Results({
    controls: container,
    settings: () => ({ analysis, robust: robust.value }),
    describe: () => "Looking for unusual rows…",
    make: (asked, job) => findUnusual(asked.analysis, asked.robust, job),
    onChange: render,
  });
  container.append(robust.element, results.element, output);

  return (latest) => {
    // Wild rows hide each other from plain PCA. Answers on a scale cannot be wild.
    if (latest.dataset.fileName !== analysis?.dataset.fileName)
      robust.value = !latest.dataset.isOrdinal;
    analysis = latest;
    container.hidden = !analysis.dataset.cases;
    if (container.hidden) results.update();
    else results.start();
  };
}
