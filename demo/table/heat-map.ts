import { checkbox } from "../kit/controls.ts";
import { el } from "../kit/dom.ts";
import { fixed, percent } from "../kit/format.ts";
import { dataTable } from "../files/data-table.ts";
import { type Analysis, nounOf, totalShare } from "./analysis.ts";

/** The size from which a standardized loading is usually taken to matter. */
export const SALIENT = 0.3;
const MOST_ROWS = 200;

/** `strength` is from 0 to 1. */
function heatCell(text: string, value: number, strength: number): HTMLElement {
  const style = `--sign: var(${value < 0 ? "--c1" : "--c0"}); --strength: ${Math.min(1, strength)}`;
  return el("td", { style, class: strength >= SALIENT && "salient" }, text);
}

function heatTable(...args: Parameters<typeof dataTable>): HTMLElement {
  const element = dataTable(...args);
  element.classList.add("heat-map");
  return element;
}

function loadingsTable(analysis: Analysis, isGrouped: boolean): HTMLElement {
  const { dataset, names, loadings, shares, communalities } = analysis;
  const rows = loadings.toArray().map((values, j) => {
    const sizes = values.map(Math.abs);
    const size = Math.max(...sizes);
    return { j, values, size, strongest: sizes.indexOf(size) };
  });
  const unit = communalities ? 1 : Math.max(...rows.map(({ size }) => size));
  const format = (value: number) =>
    unit < 0.1 ? value.toExponential(1) : fixed(value, unit < 100 ? 2 : 0);

  const shown = rows.sort((a, b) => b.size - a.size).slice(0, MOST_ROWS);
  shown.sort((a, b) => (isGrouped ? a.strongest - b.strongest : a.j - b.j));
  const ifScaled = (text: () => string) => (communalities ? [text()] : []);
  const element = heatTable(
    "Loadings",
    ["Column", ...names, ...ifScaled(() => "Explained")],
    [
      ...shown.map(({ j, values }) => [
        dataset.columns[j].name,
        ...values.map((value) => heatCell(format(value), value, Math.abs(value) / unit)),
        ...ifScaled(() => percent(communalities?.[j] ?? 0)),
      ]),
      [
        "Variance",
        ...shares.map((share) => percent(share)),
        ...ifScaled(() => percent(totalShare(analysis))),
      ],
    ],
  );
  element.querySelector("tbody > :last-child")?.classList.add("totals");
  return element;
}

/** Nothing unless the rotation is oblique. */
function correlationTable(analysis: Analysis): HTMLElement[] {
  const rows = analysis.factorCorrelation.toArray();
  if (rows.every((row, i) => row.every((r, j) => i === j || Math.abs(r) < 1e-8))) return [];
  const title = `Correlations between the ${nounOf(analysis)}s`;
  const cells = rows.map((row, i) => [
    analysis.names[i],
    ...row.map((r, j) => (i === j ? "1" : heatCell(fixed(r), r, Math.abs(r)))),
  ]);
  return [el("h3", {}, title), heatTable(title, ["With", ...analysis.names], cells)];
}

function explain(analysis: Analysis): string {
  const noun = nounOf(analysis);
  const meaning = analysis.communalities
    ? `A loading says how strongly a column follows a ${noun}, in standard deviations; those of ` +
      `${SALIENT} or more are bold. “Explained” is the column's communality: the part of its ` +
      `variance that the ${noun}s account for.`
    : `A loading says how far a column moves, in its own units, when a ${noun} moves by one ` +
      "standard deviation.";
  const isCut = analysis.loadings.rows > MOST_ROWS;
  return isCut ? `${meaning} The ${MOST_ROWS} strongest are shown; the download has all.` : meaning;
}

export function heatMapView(container: HTMLElement): (analysis: Analysis) => void {
  let current: Analysis;
  const grouped = checkbox({ label: "Group by strongest loading", value: true, onChange: update });
  const hint = el("p", { class: "hint" });
  const tables = el("div", { class: "stack" });
  container.append(hint, grouped.element, tables);

  function update(): void {
    hint.textContent = explain(current);
    tables.replaceChildren(loadingsTable(current, grouped.value), ...correlationTable(current));
  }

  return (analysis) => {
    current = analysis;
    update();
  };
}
