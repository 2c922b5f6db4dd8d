// Each model, from a dataset to what the page shows. code.ts writes these same steps out.
import {
  FactorAnalysis,
  init,
  type Matrix,
  Moments,
  NMF,
  PCA,
  PPCA,
  rotateAsync,
} from "linear-factors";
import { dot } from "../kit/numbers.ts";
import type { Job } from "../kit/status.ts";
import type { Dataset } from "./dataset.ts";
import { fitOptions, type Settings } from "./settings.ts";

export interface Solution {
  model: PCA | PPCA | FactorAnalysis | NMF;
  /** Columns × components, for components of unit variance, but in NMF. */
  loadings: Matrix;
  /** Cases × components. A published matrix has none. */
  scores?: Matrix;
  /** Each component's share of the total variance. */
  shares?: number[];
  /** Each column's share of variance that the components explain, if the loadings are standardized. */
  communalities?: ArrayLike<number>;
  factorCorrelation?: Matrix;
  /** The cases with their missing cells filled in. */
  impute: (data: Matrix, job: Job) => Promise<Matrix>;
}

/** More than are wanted, so that the covariance hardly depends on the model, and less than all. */
export function fillerComponents(nComponents: number, { rows, cols }: Matrix): number {
  return Math.max(1, Math.min(2 * nComponents + 2, cols - 1, rows - 2));
}

/**
 * What PCA needs of rows with gaps, from probabilistic PCA. The covariance is the model's: that of
 * the filled-in rows would flatter the first components, since filled-in cells have no noise.
 */
async function withoutGaps(data: Matrix, nComponents: number, job: Job) {
  const options = { nComponents: fillerComponents(nComponents, data), scale: true };
  const [filler] = await Promise.all([PPCA.fitAsync(data, { ...options, ...job }), init()]);
  return {
    moments: Moments.fromCovariance(filler.covariance(), {
      nSamples: data.rows,
      mean: filler.mean,
    }),
    filled: await filler.imputeAsync(data, { signal: job.signal }),
  };
}

/** The diagonal of L Φ Lᵀ. */
function communalitiesOf({ standardizedLoadings, factorCorrelation }: PCA): number[] {
  const correlations = factorCorrelation?.toArray();
  return standardizedLoadings
    .toArray()
    .map((row) => dot(row, correlations?.map((other) => dot(other, row)) ?? row));
}

async function fitPca(dataset: Dataset, settings: Settings, job: Job): Promise<Solution> {
  const { cases, missing } = dataset;
  const { moments = dataset.input, filled = cases?.data } =
    cases && missing > 0 ? await withoutGaps(cases.data, settings.nComponents ?? 1, job) : {};
  const model = await PCA.fitAsync(moments, { ...fitOptions(settings).PCA, ...job });
  return {
    model,
    loadings: model.standardizedLoadings,
    scores: filled && (await model.transformAsync(filled, { signal: job.signal })),
    shares: [...model.explainedVarianceRatio],
    communalities: communalitiesOf(model),
    factorCorrelation: model.factorCorrelation,
    impute: async (data) => filled ?? data,
  };
}

async function solutionOf(model: FactorAnalysis, { cases }: Dataset, job: Job): Promise<Solution> {
  return {
    model,
    loadings: model.standardizedLoadings,
    scores: cases && (await model.transformAsync(cases.data, { signal: job.signal })),
    shares: [...model.explainedVarianceRatio],
    communalities: model.communalities,
    factorCorrelation: model.factorCorrelation,
    impute: (data, { signal }) => model.imputeAsync(data, { signal }),
  };
}

async function fitFactors(dataset: Dataset, settings: Settings, job: Job): Promise<Solution> {
  const options = { ...fitOptions(settings).FactorAnalysis, ...job };
  return solutionOf(await FactorAnalysis.fitAsync(dataset.input, options), dataset, job);
}

/** Probabilistic PCA is a factor model with one noise for all columns, and is rotated as one. */
async function fitPpca(dataset: Dataset, settings: Settings, job: Job): Promise<Solution> {
  const options = { ...fitOptions(settings).PPCA, ...job };
  const [model] = await Promise.all([PPCA.fitAsync(dataset.input, options), init()]);
  const { mean, loadings } = model;
  const noiseVariance = model.scale.map((scale) => model.noiseVariance * scale ** 2);
  const { standardizedLoadings } = FactorAnalysis.fromParameters({ mean, loadings, noiseVariance });
  const { rotation } = settings;
  const turned = await rotateAsync(standardizedLoadings, { rotation, signal: job.signal });
  const covariance = model.covariance();
  const factors = FactorAnalysis.fromParameters({
    mean,
    loadings: turned.loadings
      .toArray()
      .map((row, j) => row.map((w) => w * covariance.get(j, j) ** 0.5)),
    noiseVariance,
    factorCorrelation: turned.factorCorrelation,
  });
  return { ...(await solutionOf(factors, dataset, job)), model };
}

async function fitParts({ cases }: Dataset, settings: Settings, job: Job): Promise<Solution> {
  if (!cases) throw new Error("NMF needs the rows themselves.");
  const model = await NMF.fitAsync(cases.data, { ...fitOptions(settings).NMF, ...job });
  const scores = await model.transformAsync(cases.data, { signal: job.signal });
  const impute = (data: Matrix, { signal }: Job) => model.imputeAsync(data, { signal });
  return { model, loadings: model.loadings, scores, impute };
}

export const FITS = { PCA: fitPca, PPCA: fitPpca, FactorAnalysis: fitFactors, NMF: fitParts };
