// Denoising and inpainting.
import { isVector, typedArrayName } from "../data/arrays.js";
import { shapeError } from "../data/table.js";
import { run, runAsync, type Job } from "../engine/job.js";
import { describe } from "../errors.js";
import { SPARSE_CODING_KIND, type SparseCoding } from "../models/sparse-coding.js";
import { FIT_RULES, type FitOptions, type Report } from "../options/common.js";
import * as rules from "../options/rules.js";
import { formOf, toPicture, type ImageLike, type Picture } from "./pictures.js";

/** Options of {@link inpaint}. A snapshot is the dictionary so far. */
export interface RestoreOptions extends FitOptions<SparseCoding> {
  /** `"fast"` makes fewer rounds of refinement. Default: `"best"`. */
  quality?: "best" | "fast" | undefined;
}

/** Options of {@link denoise}. */
export interface DenoiseOptions extends RestoreOptions {
  /** The noise's standard deviation in each colour, on the scale 0 to 255. Default: estimated. */
  sigma?: number | undefined;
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
  /** As given, or as estimated. */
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
  sigma: rules.numberWhere("a number from 0 to 1000", (sigma) => sigma >= 0 && sigma <= 1000),
  ...RESTORE_RULES,
};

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
  return restoreJob("denoise", image, rules.checkOptions(options, DENOISE_RULES, "denoise"));
}

/** Removes white Gaussian noise, with a dictionary that it learns from the noisy image itself. */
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
  options?: RestoreOptions,
): Job<Restored<Image>, Raw, SparseCoding> {
  const job = restoreJob<Image, Restored<Image>>(
    "inpaint",
    image,
    rules.checkOptions(options, RESTORE_RULES, "inpaint"),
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
  options?: RestoreOptions,
): Restored<Image> {
  return run(inpaintJob(image, mask, options));
}

/** {@link inpaint} in a worker. */
export function inpaintAsync<Image extends ImageLike>(
  image: Image,
  mask: ArrayLike<number | boolean>,
  options?: RestoreOptions,
): Promise<Restored<Image>> {
  return runAsync(() => inpaintJob(image, mask, options));
}
