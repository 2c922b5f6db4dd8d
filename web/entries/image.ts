/**
 * Sparse coding on photographs.
 * @module linear-factors/image
 */
export * from "../common.js";
export { Matrix } from "../data/matrix.js";
export {
  approximate,
  approximateAsync,
  atomMosaic,
  extractPatches,
  extractPatchesAsync,
  learnAtoms,
  learnAtomsAsync,
  type ApproximateOptions,
  type Approximation,
  type AtomOptions,
  type Mosaic,
  type MosaicOptions,
  type PatchOptions,
  type PatchShapeOptions,
} from "../image/atoms.js";
export type { ImageLike } from "../image/pictures.js";
export {
  denoise,
  denoiseAsync,
  inpaint,
  inpaintAsync,
  type Denoised,
  type DenoiseOptions,
  type Restored,
  type InpaintOptions,
  type Region,
  type RestoreOptions,
} from "../image/restoration.js";
