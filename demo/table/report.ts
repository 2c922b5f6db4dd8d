// A report in APA style. Its styles are inline, since a word processor keeps no others on pasting.
import { FactorAnalysis, type FitIndices } from "linear-factors";
import { type Child, el } from "../kit/dom.ts";
import { fixed } from "../kit/format.ts";
import { type Analysis, nounOf } from "./analysis.ts";
import { type Chart, svgOf } from "./chart.ts";
import { estimatesOf } from "./confirmation-view.ts";
import type { Confirmation } from "./confirmation.ts";
import { intervalOf, loadingFormat } from "./heat-map.ts";
import { apa, apaP, methodOf } from "./method.ts";
import { isOblique } from "./settings.ts";
import { byStrongestLoading, SALIENT } from "./subscales.ts";

const RULE = "1px solid #000";
const PAPER = "color: #000; background: #fff; font: 11pt/1.4 'Times New Roman', Times, serif";
const ESTIMATORS = {
  pearson: "maximum likelihood, with all observed cells",
  polychoric:
    "diagonally weighted least squares on pairwise polychoric correlations, with robust standard " +
    "errors and a χ² corrected in mean and variance (WLSMV)",
};

interface PaperTable {
  title: string;
  head: string[];
  /** A rule stands below each part. */
  parts: Child[][][];
  note?: string;
}

function tableOf({ title, head, parts, note }: PaperTable, index: number): HTMLElement[] {
  const rowOf = (cells: Child[], tag: "th" | "td", isLast: boolean) =>
    el(
      "tr",
      {},
      ...head.map((_, j) => {
        const look = `padding: 2pt 8pt; font-weight: normal; text-align: ${j > 0 ? "right" : "left"}`;
        const nowrap = j > 0 ? "; white-space: nowrap" : "";
        return el(
          tag,
          { style: `${look}${nowrap}; border: 0; border-bottom: ${isLast ? RULE : 0}` },
          cells[j],
        );
      }),
    );
  const body = parts.flatMap((rows) =>
    rows.map((row, i) => rowOf(row, "td", i === rows.length - 1)),
  );
  return [
    el(
      "p",
      { style: "break-after: avoid" },
      el("b", {}, `Table ${index + 1}`),
      el("br"),
      el("i", {}, title),
    ),
    el(
      "table",
      { style: `border-collapse: collapse; border-top: ${RULE}; font: inherit` },
      el("thead", {}, rowOf(head, "th", true)),
      el("tbody", {}, ...body),
    ),
    ...(note ? [el("p", {}, el("i", {}, "Note."), ` ${note}`)] : []),
  ];
}

function loadingsTable(analysis: Analysis): PaperTable {
  const { dataset, names, loadings, communalities, shares, subscales } = analysis;
  const noun = nounOf(analysis);
  const format = communalities ? (value: number) => apa(value) : loadingFormat(analysis);
  const reversed = subscales.flatMap((subscale) => subscale.reversed);
  const rows = byStrongestLoading(loadings).map(({ index: j }) => {
    const [name, wording] = [dataset.names[j], dataset.cases?.variables[j].column.label];
    const cells = names.map((_, k) => {
      const value = loadings.get(j, k);
      const isBold = communalities && Math.abs(value) >= SALIENT;
      const interval = intervalOf(analysis, j, k, format);
      return el(
        "span",
        {},
        el(isBold ? "b" : "span", {}, format(value)),
        interval && ` ${interval}`,
      );
    });
    const item = [name, wording && `(${wording})`, reversed.includes(name) && "(R)"];
    return [item.filter(Boolean).join(" "), ...cells, communalities && apa(communalities[j])];
  });
  const reliabilities = (kind: "alpha" | "omega") =>
    subscales.map(({ reliability }) => {
      const value = typeof reliability === "string" ? NaN : (reliability[kind] ?? NaN);
      return Number.isFinite(value) ? apa(value) : "—";
    });
  const summary = [
    shares && ["% of variance", ...shares.map((share) => fixed(100 * share, 1))],
    subscales.length > 0 && ["Cronbach's α", ...reliabilities("alpha")],
    subscales.length > 0 && ["McDonald's ω", ...reliabilities("omega")],
  ].filter((row) => Array.isArray(row));
  const notes = [
    `N = ${dataset.nSamples}.`,
    communalities
      ? `Loadings are standardized, and those of ${apa(SALIENT)} or more in size are bold. h² = communality.`
      : "Loadings are in the variables' own units.",
    analysis.settings.hasIntervals && "Brackets hold 95% bootstrap intervals.",
    reversed.length > 0 && "(R) = reversed for α and ω.",
  ];
  return {
    title: `Loadings of the ${noun}s`,
    head: [dataset.isOrdinal ? "Item" : "Variable", ...names, ...(communalities ? ["h²"] : [])],
    parts: [rows, summary],
    note: notes.filter(Boolean).join(" "),
  };
}

function correlationTables(analysis: Analysis): PaperTable[] {
  const { names, factorCorrelation, settings } = analysis;
  if (!factorCorrelation || !isOblique(settings.rotation) || names.length < 2) return [];
  const rows = factorCorrelation
    .toArray()
    .map((row, i) => [names[i], ...row.slice(0, i).map((r) => apa(r)), "—"]);
  const title = `Correlations between the ${nounOf(analysis)}s`;
  return [{ title, head: ["", ...names], parts: [rows] }];
}

function fitOf(indices: FitIndices): string {
  const { chiSquare, dof, pValue, rmsea, rmseaInterval, cfi, tli, srmr } = indices;
  const stated = (name: string, value?: number) =>
    value !== undefined && `${name} = ${apa(value, 3)}`;
  const interval = rmseaInterval?.map((end) => apa(end, 3)).join(", ");
  const figures = [
    chiSquare !== undefined &&
      pValue !== undefined &&
      `χ²(${dof}) = ${fixed(chiSquare, 1)}, ${apaP(pValue)}`,
    rmsea !== undefined && `${stated("RMSEA", rmsea)}, 90% CI [${interval}]`,
    stated("CFI", cfi),
    stated("TLI", tli),
    stated("SRMR", srmr),
  ].filter(Boolean);
  return figures.length > 0 ? `The fit was ${figures.join("; ")}.` : "";
}

/** The paragraphs on the method and the fit. */
function proseOf(analysis: Analysis, confirmation?: Confirmation): string[] {
  const { model } = analysis;
  const fit = model instanceof FactorAnalysis ? fitOf(model.fitIndices) : "";
  const isCorrected = model instanceof FactorAnalysis && model.fitIndices.chiSquare !== undefined;
  return [
    methodOf(analysis),
    fit + (isCorrected ? " The χ² has Bartlett's correction." : ""),
    confirmation &&
      `${confirmation.design} The confirmatory model had correlated factors of unit variance and no ` +
        `cross-loadings, and was fitted by ${ESTIMATORS[analysis.settings.correlation]}. ` +
        fitOf(confirmation.model.fitIndices),
  ].filter((paragraph): paragraph is string => Boolean(paragraph));
}

export function reportOf(
  analysis: Analysis,
  confirmation?: Confirmation,
  charts: Chart[] = [],
): HTMLElement {
  const tables = [loadingsTable(analysis), ...correlationTables(analysis)];
  if (confirmation) {
    const [head, rows] = estimatesOf(confirmation);
    tables.push({ title: "Confirmatory factor analysis", head, parts: [rows] });
  }
  const figures = charts.map((chart, i) =>
    el(
      "div",
      { style: "break-inside: avoid" },
      el("p", {}, el("b", {}, `Figure ${i + 1}`), el("br"), el("i", {}, chart.title)),
      svgOf(chart),
      el("p", {}, el("i", {}, "Note."), ` ${chart.caption}`),
    ),
  );
  const prose = proseOf(analysis, confirmation).map((text) => el("p", {}, text));
  return el("article", { style: PAPER }, ...prose, ...tables.flatMap(tableOf), ...figures);
}
