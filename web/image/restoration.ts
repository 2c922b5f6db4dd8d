// Denoising and inpainting.
import { isObject, isVector, typedArrayName } from "../data/arrays.js";
import { shapeError } from "../data/table.js";
import { run, runAsync, type Job } from "../engine/job.js";
import { describe } from "../errors.js";
import { SPARSE_CODING_KIND, type SparseCoding } from "../models/sparse-coding.js";
import { FIT_RULES, type FitOptions, type Report } from "../options/common.js";
import * as rules from "../options/rules.js";
import { formOf, toPicture, type ImageLike, type Picture } from "./pictures.js";

/** What {@link denoise} and {@link inpaint} both take. A snapshot is the dictionary so far. */
export interface RestoreOptions extends FitOptions<SparseCoding> {
  /** `"fast"` makes fewer rounds of refinement. Default: `"best"`. */
  quality?: "best" | "fast" | undefined;
}

/** Options of {@link inpaint}. */
export interface InpaintOptions extends RestoreOptions {
  /** Fills the masked pixels' alpha too, so that a transparent hole closes. Default: false. */
  alpha?: boolean | undefined;
}

/** A rectangle of an image, in pixels. */
export interface Region {
  /** Its first column. */
  readonly left: number;
  /** Its first row. */
  readonly top: number;
  /** Its number of columns. */
  readonly width: number;
  /** Its number of rows. */
  readonly height: number;
}

/** Options of {@link denoise}. */
export interface DenoiseOptions extends RestoreOptions {
  /** Says that the noise is white, with this standard deviation in each colour, on the pixels' scale. Default: it is estimated. */
  sigma?: number | undefined;
  /** A factor on the noise that is taken out, from 0 to 10. Default: 1. */
  strength?: number | undefined;
  /** Gives only this part of the result, with the pixels that the whole has there. */
  region?: Region | undefined;
}

/** The result of {@link inpaint}. */
export interface Restored<Image> {
  /** In the input's form, with its alpha. */
  readonly image: Image;
  /** The dictionary that was learnt from the image, which gave the first estimate. */
  readonly model: SparseCoding;
}

/** The result of {@link denoise}. */
export interface Denoised<Image> extends Restored<Image> {
  /** The noise's overall standard deviation in each colour, as given or as estimated. */
  readonly sigma: number;
}

interface Raw {
  image: Picture;
  model: Record<string, unknown>;
  dictionaryReport: Report;
  patchCount: number;
}

const RESTORE_RULES: rules.Rules<RestoreOptions> = { quality: rules.name, ...FIT_RULES };
const DENOISE_RULES: rules.Rules<DenoiseOptions> = {
  sigma: rules.numberWhere("a number from 0 to 1e12", (sigma) => sigma >= 0 && sigma <= 1e12),
  strength: rules.numberWhere("a number from 0 to 10", (factor) => factor >= 0 && factor <= 10),
  region: rules.rule("{ left, top, width, height }", isObject),
  ...RESTORE_RULES,
};
const INPAINT_RULES: rules.Rules<InpaintOptions> = { alpha: rules.flag, ...RESTORE_RULES };

function regionInside(image: ImageLike, { left, top, width, height }: Region): Region {
  rules.requireValue(left, rules.wholeNumber(0, image.width - 1), "region.left");
  rules.requireValue(top, rules.wholeNumber(0, image.height - 1), "region.top");
  rules.requireValue(width, rules.wholeNumber(1, image.width - left), "region.width");
  rules.requireValue(height, rules.wholeNumber(1, image.height - top), "region.height");
  return { left, top, width, height };
}

function restoreJob<Image extends ImageLike, Result extends Restored<Image>>(
  operation: string,
  image: Image,
  options: RestoreOptions,
): Job<Result, Raw, SparseCoding> {
  const inputs = { image: toPicture(image) };
  const restoreForm = formOf(image);
  const finish = ({ image, model, dictionaryReport, patchCount, ...rest }: Raw): Result =>
    ({
      image: restoreForm(image),
      ...rest,
      model: SPARSE_CODING_KIND.maker(patchCount)(model, dictionaryReport),
    }) as Result;
  const snapshot = SPARSE_CODING_KIND.maker(0);
  return { operation, inputs, options, finish, snapshot, threadsFromMegabytes: 0.01 };
}

function denoiseJob<Image extends ImageLike>(
  image: Image,
  options?: DenoiseOptions,
): Job<Denoised<Image>, Raw, SparseCoding> {
  const { region, ...checked } = rules.checkOptions(options, DENOISE_RULES, "denoise");
  const job = restoreJob<Image, Denoised<Image>>("denoise", image, checked);
  return { ...job, inputs: { ...job.inputs, region: region && regionInside(image, region) } };
}

/** Removes a camera's noise, or white noise, which it measures in the image itself. */
export function denoise<Image extends ImageLike>(
  image: Image,
  options?: DenoiseOptions,
): Denoised<Image> {
  return run(denoiseJob(image, options));
}

/** {@link denoise} in a worker. */
export function denoiseAsync<Image extends ImageLike>(
  image: Image,
  options?: DenoiseOptions,
): Promise<Denoised<Image>> {
  return runAsync(() => denoiseJob(image, options));
}

function inpaintJob<Image extends ImageLike>(
  image: Image,
  mask: ArrayLike<number | boolean>,
  options?: InpaintOptions,
): Job<Restored<Image>, Raw, SparseCoding> {
  const job = restoreJob<Image, Restored<Image>>(
    "inpaint",
    image,
    rules.checkOptions(options, INPAINT_RULES, "inpaint"),
  );
  const pixels = image.width * image.height;
  if (!isVector(mask) || mask.length !== pixels) {
    const given = isVector(mask) ? `has ${mask.length} entries` : `is ${describe(mask)}`;
    throw shapeError(`The mask ${given}, and needs one for each of the ${pixels} pixels.`);
  }
  const isBytes = typedArrayName(mask)?.startsWith("Uint8");
  const bytes = isBytes
    ? mask
    : Uint8Array.from(mask as ArrayLike<number>, (entry) => (entry ? 1 : 0));
  return { ...job, inputs: { ...job.inputs, mask: bytes } };
}

/** Fills the pixels where `mask` is nonzero, whatever they hold, and leaves the others as they were. */
export function inpaint<Image extends ImageLike>(
  image: Image,
  mask: ArrayLike<number | boolean>,
  options?: InpaintOptions,
): Restored<Image> {
  return run(inpaintJob(image, mask, options));
}

/** {@link inpaint} in a worker. */
export function inpaintAsync<Image extends ImageLike>(
  image: Image,
  mask: ArrayLike<number | boolean>,
  options?: InpaintOptions,
): Promise<Restored<Image>> {
  return runAsync(() => inpaintJob(image, mask, options));
}
