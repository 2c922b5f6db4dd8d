// Patches, dictionaries of patches, and approximation.
import { isObject } from "../data/arrays.js";
import { Matrix } from "../data/matrix.js";
import { shapeError, type MatrixLike } from "../data/table.js";
import { run, runAsync, type Job } from "../engine/job.js";
import { withInitialLoadings, type Fitted } from "../models/kind.js";
import {
  CODING_RULES,
  LEARNING_RULES,
  SPARSE_CODING_KIND,
  SparseCoding,
  type CodingOptions,
  type SparseCodingOptions,
} from "../models/sparse-coding.js";
import { CALL_RULES, SEED_RULES, type CallOptions, type SeedOptions } from "../options/common.js";
import * as rules from "../options/rules.js";
import * as field from "../saving/fields.js";
import { formOf, toPicture, type ImageLike, type Picture } from "./pictures.js";

/** Which patches are taken. A patch is a row: pixel after pixel, with red, green and blue interleaved. */
export interface PatchShapeOptions extends SeedOptions {
  /** The side of a patch, in pixels. Default: 8. */
  patchSize?: number | undefined;
  /** False takes the mean of red, green and blue. Default: whether the image has any colour. */
  color?: boolean | undefined;
}

/** Options of {@link extractPatches}. */
export interface PatchOptions extends PatchShapeOptions, CallOptions {
  /** The step from one patch to the next, across and down. Default: 1. */
  stride?: number | undefined;
  /** Takes this many patches at random places instead. */
  count?: number | undefined;
  /** Subtracts each patch's mean, in each colour. Default: false. */
  removeMean?: boolean | undefined;
  /** Scales each patch that is not zero to unit norm. Default: false. */
  normalize?: boolean | undefined;
}

/** Options of {@link learnAtoms}. `lambda` is on the scale of the pixels. */
export interface AtomOptions extends PatchShapeOptions, SparseCodingOptions {
  /** The number of atoms. Default: 256, or four times a patch's entries if that is less. */
  nComponents?: number | undefined;
  /** The number of patches to learn from, at random places. Default: 40,000. */
  count?: number | undefined;
}

/** Options of {@link atomMosaic}. */
export interface MosaicOptions {
  /** Atoms in each row. Default: as many as make a square. */
  columns?: number | undefined;
  /** Black pixels between atoms. Default: 1. */
  gap?: number | undefined;
}

/** RGBA pixels, ready for `new ImageData(data, width, height)`. */
export interface Mosaic extends Required<ImageLike> {
  readonly data: Uint8ClampedArray<ArrayBuffer>;
}

/** Options of {@link approximate}. */
export interface ApproximateOptions extends CodingOptions {
  /** Below the patch size, the default, patches overlap and are averaged. */
  stride?: number | undefined;
}

/** The result of {@link approximate}. */
export interface Approximation<Image> {
  /** In the input's form, with its alpha. */
  readonly image: Image;
  /** Against the input, in decibels; `Infinity` if the two are equal. */
  readonly psnr: number;
  /** The atoms used per patch. */
  readonly meanNonzeros: number;
}

const SHAPE_RULES = { patchSize: rules.wholeNumber(2, 64), color: rules.flag, ...SEED_RULES };
const PATCH_RULES: rules.Rules<PatchOptions> = {
  ...SHAPE_RULES,
  stride: rules.count,
  count: rules.count,
  removeMean: rules.flag,
  normalize: rules.flag,
  ...CALL_RULES,
};
const ATOM_RULES: rules.Rules<AtomOptions> = {
  ...SHAPE_RULES,
  count: rules.wholeNumber(2),
  ...LEARNING_RULES,
};
const MOSAIC_RULES = { columns: rules.count, gap: rules.wholeNumber(0, 32) };
const APPROXIMATE_RULES = { ...CODING_RULES, stride: rules.count };

function patchesJob(image: ImageLike, options?: PatchOptions): Job<Matrix> {
  return {
    operation: "extractPatches",
    options: rules.checkOptions(options, PATCH_RULES, "extractPatches"),
    inputs: { image: toPicture(image) },
    finish: (raw) => new Matrix(raw),
  };
}

/** The image's patches as the rows of a Float32 matrix, in reading order or at random. */
export function extractPatches(image: ImageLike, options?: PatchOptions): Matrix {
  return run(patchesJob(image, options));
}

/** {@link extractPatches} in a worker. */
export function extractPatchesAsync(image: ImageLike, options?: PatchOptions): Promise<Matrix> {
  return runAsync(() => patchesJob(image, options));
}

function atomsJob(
  images: ImageLike | readonly ImageLike[],
  options?: AtomOptions,
): Job<SparseCoding, Fitted & { patchCount: number }, SparseCoding> {
  const checked = rules.checkOptions(options, ATOM_RULES, "learnAtoms");
  const pictures = (Array.isArray(images) ? Array.from(images) : [images]).map(toPicture);
  if (pictures.length === 0) throw shapeError("learnAtoms needs at least one image.");
  return {
    operation: "learnAtoms",
    threadsFromMegabytes: 0.05,
    options: withInitialLoadings(checked),
    inputs: { images: pictures },
    finish: ({ model, report, patchCount }) => SPARSE_CODING_KIND.maker(patchCount)(model, report),
    snapshot: SPARSE_CODING_KIND.maker(0),
  };
}

/** Learns a dictionary from patches of one image or several, each patch less its mean. */
export function learnAtoms(
  images: ImageLike | readonly ImageLike[],
  options?: AtomOptions,
): SparseCoding {
  return run(atomsJob(images, options));
}

/** {@link learnAtoms} in a worker. */
export function learnAtomsAsync(
  images: ImageLike | readonly ImageLike[],
  options?: AtomOptions,
): Promise<SparseCoding> {
  return runAsync(() => atomsJob(images, options));
}

/** Draws the columns of `loadings` as patches, each scaled to its own range, with zero as mid-grey. */
export function atomMosaic(model: { loadings: MatrixLike }, options?: MosaicOptions): Mosaic {
  rules.requireValue(model, rules.rule("a model, or { loadings }", isObject), "The model");
  const inputs = {
    ...rules.checkOptions(options, MOSAIC_RULES, "atomMosaic"),
    ...field.readFields(model, { loadings: field.matrix("d", "k") }),
  };
  const raw = run<Mosaic, Mosaic, unknown>({ operation: "atomMosaic", inputs });
  return { ...raw, data: new Uint8ClampedArray(raw.data.buffer) };
}

function approximateJob<Image extends ImageLike>(
  image: Image,
  model: SparseCoding,
  options?: ApproximateOptions,
): Job<Approximation<Image>, Approximation<Picture>> {
  const isDictionary = rules.rule("a SparseCoding", (value) => value instanceof SparseCoding);
  rules.requireValue(model, isDictionary, "The model");
  const { operation, inputs } = model.job("approximate", { image: toPicture(image) });
  const restoreForm = formOf(image);
  return {
    operation,
    inputs,
    threadsFromMegabytes: 1,
    options: rules.checkOptions(options, APPROXIMATE_RULES, "approximate"),
    finish: ({ image, psnr, meanNonzeros }) => ({ image: restoreForm(image), psnr, meanNonzeros }),
  };
}

/** Rebuilds the image from the sparse codes of its patches. Grey atoms serve a colour image too. */
export function approximate<Image extends ImageLike>(
  image: Image,
  model: SparseCoding,
  options?: ApproximateOptions,
): Approximation<Image> {
  return run(approximateJob(image, model, options));
}

/** {@link approximate} in a worker. */
export function approximateAsync<Image extends ImageLike>(
  image: Image,
  model: SparseCoding,
  options?: ApproximateOptions,
): Promise<Approximation<Image>> {
  return runAsync(() => approximateJob(image, model, options));
}
