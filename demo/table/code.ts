import { derivedName } from "../kit/files.ts";
import { type Analysis, fillerComponents } from "./analysis.ts";

/** The file that the code reads: only the ticked columns, with commas, points and NA. */
export function dataFileName({ dataset }: Analysis): string {
  return derivedName(dataset.fileName, "data.csv");
}

/** A string literal that is also safe inside an HTML script element. */
const literal = (text: string) => JSON.stringify(text).replaceAll("<", "\\u003c");

function factorSteps({ settings: { nComponents, method, rotation } }: Analysis): string {
  return `const model = FactorAnalysis.fit(data, { nComponents: ${nComponents}, method: "${method}", rotation: "${rotation}" });
const loadings = model.standardizedLoadings.toArray();
const scores = model.transform(data).toArray();
console.log(model.fitIndices);`;
}

function principalSteps({ settings, dataset }: Analysis): string {
  const { model, nComponents, scale, rotation } = settings;
  const isRotated = rotation !== "none";
  const isFilled = model === "PCA" && dataset.missing > 0;
  const input = isFilled ? "filled" : "data";
  const whiten = model === "PCA" && isRotated ? ", whiten: true" : "";
  const weights =
    model === "PCA"
      ? "(row) => row.map((w, k) => w * Math.sqrt(model.explainedVariance[k]))"
      : "(row, j) => row.map((w) => w / model.scale[j])";

  const fill = `// PCA needs every cell, so probabilistic PCA fills in the missing ones.
const filled = PPCA.fit(data, { nComponents: ${fillerComponents(nComponents, dataset.data)}, scale: ${scale} }).impute(data);
`;
  const fit = `const model = ${model}.fit(${input}, { nComponents: ${nComponents}, scale: ${scale}${whiten} });
const ${isRotated ? "unrotated" : "loadings"} = model.loadings.toArray().map(${weights});
`;
  const scores = `model.transform(${input}).toArray()`;
  const turn = `const rotated = rotate(unrotated, { rotation: "${rotation}" });
const loadings = rotated.loadings.toArray();

// The scores turn with the loadings.
const times = (row, m) => row.map((_, k) => row.reduce((sum, h, i) => sum + h * m.get(i, k), 0));
const scores = ${scores}.map((row) => times(times(row, rotated.matrix), rotated.factorCorrelation));`;
  return (isFilled ? fill : "") + fit + (isRotated ? turn : `const scores = ${scores};`);
}

/** A Node program that gives the page's loadings and scores. */
export function codeFor(analysis: Analysis): string {
  const isFactors = analysis.settings.model === "FactorAnalysis";
  const steps = (isFactors ? factorSteps : principalSteps)(analysis);
  const used = ["FactorAnalysis", "PCA", "PPCA", "rotate"].filter((name) =>
    new RegExp(`= ${name}[.(]`).test(steps),
  );
  return `import { readFileSync } from "node:fs";
import { init, Matrix, ${used.join(", ")} } from "linear-factors";

const featureNames = [${analysis.dataset.columns.map(({ name }) => literal(name)).join(", ")}];
const lines = readFileSync(${literal(dataFileName(analysis))}, "utf8").trimEnd().split("\\n").slice(1);
const rows = lines.map((line) => line.split(",").map(Number)); // NA becomes NaN, which means missing
const data = Matrix.from(rows, { featureNames });

await init();
${steps}

console.table(Object.fromEntries(featureNames.map((name, j) => [name, loadings[j]])));
console.table(scores.slice(0, 5));
`;
}
