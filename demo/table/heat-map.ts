import { FactorAnalysis } from "linear-factors";
import { checkbox } from "../kit/controls.ts";
import { el } from "../kit/dom.ts";
import { fixed, percent } from "../kit/format.ts";
import { peak } from "../kit/numbers.ts";
import { dataTable } from "../files/data-table.ts";
import { type Analysis, nounOf, totalShare } from "./analysis.ts";
import { byStrongestLoading, SALIENT } from "./subscales.ts";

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

/** What fills a cell's colour: 1 for standardized loadings, and otherwise the largest. */
const unitOf = ({ communalities, loadings }: Analysis) => (communalities ? 1 : peak(loadings.data));

export function loadingFormat(analysis: Analysis): (value: number) => string {
  const unit = unitOf(analysis);
  return (value) => (unit < 0.1 ? value.toExponential(1) : fixed(value, unit < 100 ? 2 : 0));
}

/** "[0.61, 0.74]", if the model has intervals. */
export function intervalOf(
  { model }: Analysis,
  j: number,
  k: number,
  format: (value: number) => string,
): string | undefined {
  const intervals = model instanceof FactorAnalysis ? model.loadingIntervals : undefined;
  return (
    intervals && `[${format(intervals.lower.get(j, k))}, ${format(intervals.upper.get(j, k))}]`
  );
}

function loadingsTable(analysis: Analysis, isGrouped: boolean): HTMLElement {
  const { dataset, names, loadings, shares, communalities } = analysis;
  const [unit, format] = [unitOf(analysis), loadingFormat(analysis)];
  const shown = byStrongestLoading(loadings)
    .sort((a, b) => Math.abs(b.loading) - Math.abs(a.loading))
    .slice(0, MOST_ROWS)
    .sort((a, b) => (isGrouped ? a.component - b.component : a.index - b.index));

  function cellAt(j: number, k: number): HTMLElement {
    const value = loadings.get(j, k);
    const cell = heatCell(format(value), value, Math.abs(value) / unit);
    const interval = intervalOf(analysis, j, k, format);
    if (interval) cell.append(" ", el("small", {}, interval));
    return cell;
  }

  const ifScaled = (text: string) => (communalities ? [text] : []);
  const rows = shown.map(({ index: j }) => [
    dataset.names[j],
    ...names.map((_, k) => cellAt(j, k)),
    ...ifScaled(percent(communalities?.[j] ?? 0)),
  ]);
  if (shares) {
    const total = ifScaled(percent(totalShare(analysis)));
    rows.push(["Variance", ...shares.map((share) => percent(share)), ...total]);
  }
  const element = heatTable("Loadings", ["Column", ...names, ...ifScaled("Explained")], rows);
  if (shares) element.querySelector("tbody > :last-child")?.classList.add("totals");
  return element;
}

/** Nothing unless the rotation is oblique. */
function correlationTable(analysis: Analysis): HTMLElement[] {
  const rows = analysis.factorCorrelation?.toArray() ?? [];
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
    : "A loading says how much of a column one unit of a part holds. A row is a sum of parts.";
  const isCut = analysis.loadings.rows > MOST_ROWS;
  return isCut ? `${meaning} The ${MOST_ROWS} strongest are shown; the download has all.` : meaning;
}

export function heatMapView(
  container: HTMLElement,
  intervals: HTMLElement,
): (analysis: Analysis) => void {
  let current: Analysis;
  const grouped = checkbox({ label: "Group by strongest loading", value: true, onChange: update });
  const hint = el("p", { class: "hint" });
  const tables = el("div", { class: "stack" });
  container.append(hint, el("div", { class: "controls" }, grouped.element, intervals), tables);

  function update(): void {
    hint.textContent = explain(current);
    tables.replaceChildren(loadingsTable(current, grouped.value), ...correlationTable(current));
  }

  return (analysis) => {
    current = analysis;
    update();
  };
}
