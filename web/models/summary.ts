// A model as a labelled table of text.
import type { Matrix } from "../data/matrix.js";
import type { Declaration } from "./kind.js";
import type { LinearModel } from "./model.js";

const MOST_FEATURES = 100;
const MOST_COMPONENTS = 12;

/** The members of some models that the table shows, beside those with a value for each component. */
interface Extras {
  factorNames?: readonly string[];
  factorCorrelation?: Matrix;
  communalities?: Float64Array;
  uniquenesses?: Float64Array;
  fitIndices?: object;
  standardizedErrors?: Matrix;
  loadingIntervals?: { lower: Matrix; upper: Matrix };
}

/** Three decimals, or an exponent for numbers of a `size` that those would not suit. */
function written(value: number, size = Math.abs(value)): string {
  if (size >= 1e6 || (size > 0 && size < 0.01)) return value.toExponential(2);
  return value.toFixed(3).replace("-0.000", "0.000");
}

/** The first column is set left, and the others right. */
function inColumns(rows: string[][]): string[] {
  const widths = rows[0].map((_, j) => Math.max(...rows.map((row) => row[j]?.length ?? 0)));
  return rows.map((row) =>
    row.map((cell, j) => (j ? cell.padStart(widths[j]) : cell.padEnd(widths[j]))).join("  "),
  );
}

const range = (length: number): number[] => Array.from({ length }, (_, i) => i);

/** `shown` names the member that holds the loadings to show, and `names` are those of its rows. */
export function summaryOf(
  model: LinearModel,
  { fields }: Declaration,
  shown: string,
  names: readonly string[] | undefined,
): string {
  const members = model as unknown as Record<string, Float64Array>;
  const {
    factorNames,
    factorCorrelation,
    fitIndices = {},
    standardizedErrors,
    loadingIntervals,
  } = model as Extras;
  const loadings = members[shown] as unknown as Matrix;
  const { rows: d, cols: k } = loadings;
  const features = range(Math.min(d, MOST_FEATURES)).map((j) => names?.[j] ?? `${j}`);
  const components = range(Math.min(k, MOST_COMPONENTS));
  const labels = components.map((c) => factorNames?.[c] ?? `h${c}`);
  const shares = ["communalities", "uniquenesses"].filter((name) => members[name]);
  let size = 0;
  for (const value of loadings.data) size = Math.max(size, Math.abs(value));

  const table = [
    [shown, ...labels, ...shares],
    ...features.map((label, j) => [
      label,
      ...components.map((c) => written(loadings.get(j, c), size)),
      ...shares.map((name) => written(members[name][j], 1)),
    ]),
    [],
  ];
  for (const [name, { axes }] of Object.entries(fields)) {
    const values = axes?.join() === "k" && members[name];
    if (values) table.push([name, ...components.map((c) => written(values[c]))]);
  }
  /** Each cell has one entry of every matrix. */
  const block = (title: string, rowLabels: string[], ...matrices: Matrix[]): string[] => {
    const cell = (i: number, c: number): string =>
      matrices.map((one) => written(one.get(i, c), 1)).join(" to ");
    const rows = rowLabels.map((label, i) => [label, ...components.map((c) => cell(i, c))]);
    return ["", ...inColumns([[title, ...labels], ...rows])];
  };
  const isOblique = factorCorrelation?.data.some((value, i) => value !== 0 && i % (k + 1) !== 0);
  const indices = Object.entries(fitIndices).map(([name, value]) => {
    const numbers = [value].flat().map((one) => (Number.isInteger(one) ? one : written(one)));
    return `${name} ${numbers.join(" to ")}`;
  });
  const isCut = d > MOST_FEATURES || k > MOST_COMPONENTS;
  return [
    `${model.type}: ${d} features × ${k} component${k > 1 ? "s" : ""}` +
      (model.nSamples ? `, fitted to ${model.nSamples} rows` : "") +
      (isCut ? `. The first ${features.length} × ${components.length} are shown` : ""),
    "",
    ...inColumns(table),
    ...(factorCorrelation && isOblique
      ? block("factorCorrelation", labels, factorCorrelation)
      : []),
    ...(standardizedErrors ? block("standardizedErrors", features, standardizedErrors) : []),
    ...(loadingIntervals
      ? block("loadingIntervals", features, loadingIntervals.lower, loadingIntervals.upper)
      : []),
    ...(indices.length ? ["", indices.join(", ")] : []),
    ...model.report.warnings.map(({ code, message }) => `\nWarning (${code}): ${message}`),
  ]
    .join("\n")
    .replace(/\n{3,}/g, "\n\n")
    .trimEnd();
}
