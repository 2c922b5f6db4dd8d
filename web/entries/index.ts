/**
 * The linear factor models, x = W h + b + noise.
 * @module linear-factors
 */
export * from "../common.js";
export type { FloatArray, VectorLike } from "../data/arrays.js";
export type { ArrowTableLike } from "../data/arrow.js";
export { Matrix, type MatrixOptions } from "../data/matrix.js";
export {
  SparseMatrix,
  type CompressedColumns,
  type CompressedRows,
  type Triplets,
} from "../data/sparse-matrix.js";
export type { FlatMatrix, MatrixLike, RowsLike } from "../data/table.js";
export type { TensorLike } from "../data/tensors.js";
export type { DictionaryModel } from "../models/dictionary.js";
export {
  FactorAnalysis,
  type FactorAnalysisOptions,
  type FactorAnalysisParameters,
  type FitIndices,
  type LoadingIntervals,
} from "../models/factor-analysis.js";
export {
  bartlettSphericity,
  bartlettSphericityAsync,
  kmo,
  kmoAsync,
  parallelAnalysis,
  parallelAnalysisAsync,
  rotate,
  rotateAsync,
  type CorrelationOptions,
  type ParallelAnalysis,
  type ParallelAnalysisOptions,
  type Rotated,
  type RotationOptions,
  type SamplingAdequacy,
  type Scree,
  type Sphericity,
} from "../models/factor-tools.js";
export type { Features } from "../models/factor-pattern.js";
export {
  polychoric,
  polychoricAsync,
  reliability,
  reliabilityAsync,
  type Polychoric,
  type PolychoricOptions,
  type Reliability,
  type ReliabilityOptions,
} from "../models/factor-scales.js";
export type { GaussianModel, Outliers, Posterior, ScoreOptions } from "../models/gaussian.js";
export { amariDistance, ICA, type ICAOptions } from "../models/ica.js";
export { loadModel, type Model } from "../models/load-model.js";
export type { LinearModel, ModelParameters, WeightedFeature } from "../models/model.js";
export { NMF, type NMFOptions, type NMFParameters } from "../models/nmf.js";
export {
  PCA,
  type PCALimits,
  type PCAOptions,
  type PCAOutliers,
  type PCAParameters,
} from "../models/pca.js";
export { PPCA, type PPCAOptions, type PPCAParameters } from "../models/ppca.js";
export { SFA, type SequenceOptions, type SFAOptions } from "../models/sfa.js";
export {
  SparseCoding,
  type CodingOptions,
  type SparseCodingOptions,
  type SparseCodingParameters,
} from "../models/sparse-coding.js";
export { Moments, type CovarianceOptions, type MomentsOptions } from "../moments.js";
export type { Saved } from "../saving/format.js";
export {
  cleanEeg,
  cleanEegAsync,
  findArtifacts,
  findArtifactsAsync,
  removeArtifacts,
  removeArtifactsAsync,
  type Artifact,
  type ArtifactKind,
  type CleanedEeg,
  type CleanEegOptions,
  type Removal,
} from "../signals/eeg.js";
export { electrodePositions } from "../signals/electrodes.js";
export { filterSignals, filterSignalsAsync, type FilterOptions } from "../signals/filter.js";
export { HighPass, type HighPassOptions } from "../signals/high-pass.js";
export type { SignalOptions } from "../signals/options.js";
export {
  powerSpectrum,
  powerSpectrumAsync,
  type PowerSpectrum,
  type SpectrumOptions,
} from "../signals/spectrum.js";
