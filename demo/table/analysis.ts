// code.ts writes these same steps out for the visitor to copy.
import {
  FactorAnalysis,
  Matrix,
  PCA,
  PPCA,
  rotateAsync,
  type RotationOptions,
} from "linear-factors";
import { dot, sum } from "../kit/numbers.ts";
import type { Job } from "../kit/status.ts";
import type { Dataset } from "./dataset.ts";
import type { Diagnosis } from "./diagnosis.ts";

export type Rotation = NonNullable<RotationOptions["rotation"]>;

export interface Settings {
  model: "PCA" | "PPCA" | "FactorAnalysis";
  /** Left out, parallel analysis chooses. */
  nComponents?: number;
  rotation: Rotation;
  /** Gives every column the same variance. Factor analysis does not depend on units anyway. */
  scale: boolean;
  /** Of factor analysis. */
  method: "ml" | "minres";
}

interface Solution {
  model: PCA | PPCA | FactorAnalysis;
  /** Columns × components, for components of unit variance. */
  loadings: Matrix;
  /** Rows × components. */
  scores: Matrix;
  /** Each component's share of the total variance. */
  shares: number[];
  /** Each column's share of variance that the components explain, if the columns are scaled. */
  communalities?: ArrayLike<number>;
  factorCorrelation: Matrix;
  /** The data with its missing cells filled in. */
  impute: (job: Job) => Promise<Matrix>;
}

export interface Analysis extends Solution {
  dataset: Dataset;
  diagnosis: Diagnosis;
  settings: Required<Settings>;
  /** Of the components. */
  names: string[];
}

export const MOST_COMPONENTS = 30;

const sumOfSquares = (values: number[]) => dot(values, values);

function multiply(a: Matrix, b: Matrix): Matrix {
  const data = new Float64Array(a.rows * b.cols);
  for (let i = 0; i < a.rows; i++) {
    for (let k = 0; k < a.cols; k++) {
      const factor = a.data[i * a.cols + k];
      for (let j = 0; j < b.cols; j++) data[i * b.cols + j] += factor * b.data[k * b.cols + j];
    }
  }
  return Matrix.from({ data, rows: a.rows, cols: b.cols });
}

/** Loadings L become L T, so scores H become H T⁻ᵀ, which is H T Φ as Φ = (TᵀT)⁻¹. */
async function turn(
  unrotated: number[][],
  scores: Matrix,
  totalVariance: number,
  settings: Settings,
  { signal }: Job,
) {
  const { rotation, scale } = settings;
  const { loadings, matrix, factorCorrelation } = await rotateAsync(unrotated, {
    rotation,
    signal,
  });
  const structure = multiply(loadings, factorCorrelation);
  const explained = (k: number) =>
    sum(unrotated.map((_, j) => loadings.get(j, k) * structure.get(j, k)));
  return {
    loadings,
    factorCorrelation,
    scores: multiply(scores, multiply(matrix, factorCorrelation)),
    shares: unrotated[0].map((_, k) => explained(k) / totalVariance),
    communalities: scale ? unrotated.map(sumOfSquares) : undefined,
  };
}

/** PCA cannot skip a cell, so PPCA fills them in first. It must leave a dimension for its noise. */
export function fillerComponents(nComponents: number, data: Matrix): number {
  return Math.min(nComponents, data.cols - 1);
}

async function fitPca(dataset: Dataset, settings: Required<Settings>, job: Job): Promise<Solution> {
  const { nComponents, scale, rotation } = settings;
  let { data } = dataset;
  if (dataset.missing > 0) {
    const options = { nComponents: fillerComponents(nComponents, data), scale, ...job };
    data = await (await PPCA.fitAsync(data, options)).imputeAsync(data, { signal: job.signal });
  }
  const whiten = rotation !== "none";
  const model = await PCA.fitAsync(data, { nComponents, scale, whiten, ...job });
  const { explainedVariance, explainedVarianceRatio } = model;
  const unrotated = model.loadings
    .toArray()
    .map((row) => row.map((w, k) => w * Math.sqrt(explainedVariance[k])));
  const total = explainedVariance[0] / explainedVarianceRatio[0];
  const scores = await model.transformAsync(data, { signal: job.signal });
  return {
    model,
    ...(await turn(unrotated, scores, total, settings, job)),
    impute: async () => data,
  };
}

async function fitPpca(
  { data }: Dataset,
  settings: Required<Settings>,
  job: Job,
): Promise<Solution> {
  const { nComponents, scale } = settings;
  const model = await PPCA.fitAsync(data, { nComponents, scale, ...job });
  const unrotated = model.loadings.toArray().map((row, j) => row.map((w) => w / model.scale[j]));
  const total = sumOfSquares(unrotated.flat()) + data.cols * model.noiseVariance;
  const scores = await model.transformAsync(data, { signal: job.signal });
  const impute = ({ signal }: Job) => model.imputeAsync(data, { signal });
  return { model, ...(await turn(unrotated, scores, total, settings, job)), impute };
}

async function fitFactors({ data }: Dataset, settings: Settings, job: Job): Promise<Solution> {
  const { nComponents, method, rotation } = settings;
  const model = await FactorAnalysis.fitAsync(data, { nComponents, method, rotation, ...job });
  return {
    model,
    loadings: model.standardizedLoadings,
    scores: await model.transformAsync(data, { signal: job.signal }),
    shares: [...model.explainedVarianceRatio],
    communalities: model.communalities,
    factorCorrelation: model.factorCorrelation,
    impute: ({ signal }) => model.imputeAsync(data, { signal }),
  };
}

/** As many as parallel analysis keeps, but two where there can be, so that there is a map to draw. */
function automaticCount({ data }: Dataset, { parallel }: Diagnosis): number {
  const suggested = typeof parallel === "string" ? 0 : parallel.principal.nComponents;
  const most = Math.min(data.cols - 1, data.rows - 1, MOST_COMPONENTS);
  return Math.max(1, Math.min(Math.max(2, suggested), most));
}

/** The fit's own default, without a second parallel analysis, where that count is surely identified. */
function automaticFactors({ data }: Dataset, { parallel }: Diagnosis): number | undefined {
  const suggested = typeof parallel === "string" ? 0 : parallel.nComponents;
  const count = Math.min(suggested, MOST_COMPONENTS);
  return count >= 1 && count <= data.cols / 3 ? count : undefined;
}

function solve(
  dataset: Dataset,
  diagnosis: Diagnosis,
  chosen: Settings,
  job: Job,
): Promise<Solution> {
  if (chosen.model === "FactorAnalysis") {
    const nComponents = chosen.nComponents ?? automaticFactors(dataset, diagnosis);
    return fitFactors(dataset, { ...chosen, nComponents }, job);
  }
  const nComponents = chosen.nComponents ?? automaticCount(dataset, diagnosis);
  return (chosen.model === "PCA" ? fitPca : fitPpca)(dataset, { ...chosen, nComponents }, job);
}

export async function analyse(
  dataset: Dataset,
  diagnosis: Diagnosis,
  chosen: Settings,
  job: Job,
): Promise<Analysis> {
  const isFactors = chosen.model === "FactorAnalysis";
  const solution = await solve(dataset, diagnosis, chosen, job);
  const prefix = isFactors ? "F" : chosen.rotation === "none" ? "PC" : "RC";
  return {
    ...solution,
    dataset,
    diagnosis,
    settings: { ...chosen, nComponents: solution.model.nComponents },
    names: solution.shares.map((_, k) => `${prefix}${k + 1}`),
  };
}

export function nounOf({ settings }: Analysis): string {
  return settings.model === "FactorAnalysis" ? "factor" : "component";
}

export function totalShare({ shares }: Analysis): number {
  return sum(shares);
}
