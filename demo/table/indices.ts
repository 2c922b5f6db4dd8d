import { FactorAnalysis, PPCA } from "linear-factors";
import { readout } from "../kit/controls.ts";
import { el } from "../kit/dom.ts";
import { fixed } from "../kit/format.ts";
import { type Analysis, nounOf } from "./analysis.ts";
import type { Diagnosis } from "./diagnosis.ts";

type Index = [name: string, value: string, meaning: string];

const pValue = (p: number) => (p < 0.001 ? "p < 0.001" : `p = ${fixed(p, 3)}`);
const chiSquare = (value: number, dof: number, p: number) =>
  `${fixed(value, 1)} on ${dof} df, ${pValue(p)}`;

/** `good` and `fair` are the customary cut-offs; the better side is that of `good`. */
function judge(value: number, good: number, fair: number): string {
  const passes = (cut: number) => (good < fair ? value <= cut : value >= cut);
  const verdict = passes(good) ? "Good" : passes(fair) ? "Fair" : "Poor";
  return `${verdict} (aim for ${good} or ${good < fair ? "less" : "more"}).`;
}

export function factorIndices({ fitIndices }: FactorAnalysis): Index[] {
  const {
    chiSquare: statistic,
    dof,
    pValue: p,
    rmsea,
    rmseaInterval,
    tli,
    cfi,
    srmr,
    bic,
  } = fitIndices;
  const indices: Index[] = [];
  const add = (name: string, value: number | undefined, meaning: (value: number) => string) => {
    if (value !== undefined)
      indices.push([name, fixed(value, name === "BIC" ? 1 : 3), meaning(value)]);
  };
  const interval = rmseaInterval?.map((end) => fixed(end, 3)).join(" to ");
  add(
    "RMSEA",
    rmsea,
    (value) =>
      `${judge(value, 0.05, 0.08)} The misfit per degree of freedom; its 90% interval is ${interval}.`,
  );
  add(
    "SRMR",
    srmr,
    (value) => `${judge(value, 0.05, 0.08)} The typical gap between a correlation and the model's.`,
  );
  add(
    "CFI",
    cfi,
    (value) => `${judge(value, 0.95, 0.9)} The gain over a model in which nothing is correlated.`,
  );
  add(
    "TLI",
    tli,
    (value) => `${judge(value, 0.95, 0.9)} Like the CFI, but it charges for each extra factor.`,
  );
  add("BIC", bic, () => "For comparing numbers of factors on the same columns: lower is better.");
  if (statistic !== undefined && dof !== undefined && p !== undefined) {
    const meaning =
      p < 0.05
        ? "The factors leave some correlation unexplained. With many rows, even a trifle shows."
        : "What the factors leave unexplained could be chance.";
    indices.push(["χ² test", chiSquare(statistic, dof, p), meaning]);
  }
  if (dof === 0) {
    indices.push(["Degrees of freedom", "0", "With so few columns, the fit cannot be tested."]);
  }
  return indices.length > 0 ? indices : [["Fit indices", "None", "They need more rows of data."]];
}

function dataIndices({ kmo, sphericity }: Diagnosis, noun: string): Index[] {
  if (typeof kmo === "string") return [["KMO", "None", kmo]];
  const meaning = `How far the correlations are shared among many columns, as ${noun}s need.`;
  const indices: Index[] = [
    ["KMO", fixed(kmo.overall), `${judge(kmo.overall, 0.8, 0.6)} ${meaning}`],
  ];
  if (typeof sphericity === "string") return indices;
  indices.push([
    "Bartlett's test",
    chiSquare(sphericity.chiSquare, sphericity.dof, sphericity.pValue),
    sphericity.pValue < 0.05
      ? "The columns are correlated beyond chance, so there is something to find."
      : `The correlations could be chance, and so could the ${noun}s.`,
  ]);
  return indices;
}

const NO_TEST: Index = [
  "Tests of fit",
  "None",
  "χ² and the indices that build on it do not hold for polychoric correlations. The confirmatory analysis below has corrected ones.",
];

function modelIndices({ model, settings }: Analysis): Index[] {
  if (model instanceof FactorAnalysis) {
    return [...factorIndices(model), ...(settings.correlation === "polychoric" ? [NO_TEST] : [])];
  }
  if (!(model instanceof PPCA)) return [];
  const meaning = "What the model takes to be noise, the same in every column.";
  return [["Noise variance", model.noiseVariance.toPrecision(3), meaning]];
}

/** `prefix` tells the figures from others of the same names. */
export function indexList(indices: Index[], prefix = ""): HTMLElement {
  const entries = indices.map(([name, value, meaning]) => {
    const figure = readout(prefix + name, { quiet: true });
    figure.set(value);
    return el("div", {}, figure.element, el("p", { class: "hint" }, meaning));
  });
  return el("div", { class: "indices" }, ...entries);
}

/** Each index of fit, with what it means for this table. */
export function indicesView(container: HTMLElement): (analysis: Analysis) => void {
  const list = el("div");
  container.append(list);
  return (analysis) => {
    const { diagnosis, settings } = analysis;
    container.hidden = settings.model === "NMF";
    const indices = [...modelIndices(analysis), ...dataIndices(diagnosis, nounOf(analysis))];
    list.replaceChildren(indexList(indices));
  };
}
