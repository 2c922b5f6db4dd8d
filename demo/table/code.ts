// The steps of fits.ts, written out for the visitor to copy.
import { derivedName } from "../kit/files.ts";
import type { Analysis } from "./analysis.ts";
import { fillerComponents } from "./fits.ts";
import { fitOptions } from "./settings.ts";

/** Of the name of the file that the code reads. */
export const DATA_ENDING = "data.csv";

/** A literal that is also safe inside an HTML script element. */
const literal = (value: unknown) => JSON.stringify(value).replaceAll("<", "\\u003c");
const list = (names: string[]) => `[${names.map(literal).join(", ")}]`;

function optionsOf({ settings }: Analysis): string {
  const entries = Object.entries(fitOptions(settings)[settings.model]);
  return `{ ${entries.map(([name, value]) => `${name}: ${literal(value)}`).join(", ")} }`;
}

function readingSteps(analysis: Analysis): string[] {
  const { names, matrix, nSamples, fileName } = analysis.dataset;
  return [
    `const featureNames = ${list(names)};`,
    `const lines = readFileSync(${literal(derivedName(fileName, DATA_ENDING))}, "utf8").trimEnd().split("\\n").slice(1);`,
    `const rows = lines.map((line) => line.split(",").map(Number)); // NA becomes NaN, which means missing`,
    matrix
      ? `const data = Moments.fromCovariance(Matrix.from(rows, { featureNames }), { nSamples: ${nSamples} });`
      : "const data = Matrix.from(rows, { featureNames });",
  ];
}

/** Steps that end in the model to show, and the rows that it scores. */
function fittingSteps(analysis: Analysis): { steps: string[]; shown: string; scored: string } {
  const { settings, dataset } = analysis;
  const fit = (input: string) =>
    `const model = ${settings.model}.fit(${input}, ${optionsOf(analysis)});`;
  if (settings.model === "PCA" && dataset.cases && dataset.missing > 0) {
    const nComponents = fillerComponents(settings.nComponents, dataset.cases.data);
    const steps = [
      "// PCA needs every cell, so probabilistic PCA estimates the covariance and fills in the gaps.",
      `const filler = PPCA.fit(data, { nComponents: ${nComponents}, scale: true });`,
      "const moments = Moments.fromCovariance(filler.covariance(), { nSamples: data.rows, mean: filler.mean });",
      fit("moments"),
    ];
    return { steps, shown: "model", scored: "filler.impute(data)" };
  }
  if (settings.model !== "PPCA") return { steps: [fit("data")], shown: "model", scored: "data" };
  const steps = [
    fit("data"),
    "// It is a factor model with one noise for all columns, and is rotated as one.",
    "const parameters = { mean: model.mean, noiseVariance: model.scale.map((s) => model.noiseVariance * s ** 2) };",
    "const { standardizedLoadings } = FactorAnalysis.fromParameters({ ...parameters, loadings: model.loadings });",
    `const turned = rotate(standardizedLoadings, { rotation: "${settings.rotation}" });`,
    "const covariance = model.covariance();",
    "const inUnits = turned.loadings.toArray().map((row, j) => row.map((w) => w * covariance.get(j, j) ** 0.5));",
    "const factors = FactorAnalysis.fromParameters({ ...parameters, loadings: inUnits, factorCorrelation: turned.factorCorrelation });",
  ];
  return { steps, shown: "factors", scored: "data" };
}

function reliabilitySteps({ subscales, names }: Analysis): string[] {
  const steps = subscales.flatMap(({ items, reversed, reliability }, k) =>
    typeof reliability === "string"
      ? []
      : `  ${names[k]}: reliability(columns(${list(items)}), { reverse: ${list(reversed)} }),`,
  );
  if (steps.length === 0) return [];
  return [
    "",
    "const columns = (names) => Matrix.fromColumns(names.map((name) => data.column(featureNames.indexOf(name))), { featureNames: names });",
    "const reliabilities = {",
    ...steps,
    "};",
    'console.table(reliabilities, ["alpha", "omega"]);',
  ];
}

/** A Node program that gives the page's loadings, scores and reliabilities. */
export function codeFor(analysis: Analysis): string {
  const { steps, shown, scored } = fittingSteps(analysis);
  const loadings = analysis.settings.model === "NMF" ? "loadings" : "standardizedLoadings";
  const scoring = [
    `const scores = ${shown}.transform(${scored}).toArray();`,
    "console.table(scores.slice(0, 5));",
  ];
  const program = [
    ...readingSteps(analysis),
    "",
    "await init();",
    ...steps,
    `const loadings = ${shown}.${loadings}.toArray();`,
    `console.log(${shown}.summary());`,
    ...(analysis.scores ? scoring : []),
    ...reliabilitySteps(analysis),
  ].join("\n");
  const used = ["FactorAnalysis", "Moments", "NMF", "PCA", "PPCA", "reliability", "rotate"].filter(
    (name) => new RegExp(`[=:] ${name}[.(]`).test(program),
  );
  return `import { readFileSync } from "node:fs";
import { init, Matrix, ${used.join(", ")} } from "linear-factors";

${program}
`;
}
