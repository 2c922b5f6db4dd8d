import {
  extractPatchesAsync,
  type Matrix,
  type PatchOptions,
  type Warning,
} from "linear-factors/image";
import { count } from "../kit/format.ts";
import type { Job } from "../kit/status.ts";
import { someAtoms } from "./atoms.ts";
import type { Basis } from "./mosaic.ts";
import type { Pixels } from "./pixels.ts";

const MOST_COMPONENTS = 64;
/** In grey levels: no more than the rounding of a patch's mean. */
const ROUNDING = 0.01;
/** Further turns of the basis are too small to see. */
const ICA_TOLERANCE = 1e-3;

function areAllAlike({ data, cols }: Matrix): boolean {
  return data.every((value, i) => Math.abs(value - data[i % cols]) < ROUNDING);
}

export interface Bases {
  pca?: Basis;
  ica?: Basis;
}

/** What PCA and ICA make of the patches that the atoms are learnt from. */
export async function fitBases(
  image: Pixels,
  patchOptions: PatchOptions,
  job: Job,
  draft: (bases: Bases) => void,
): Promise<Bases> {
  const { signal } = job;
  // Patches less their means lack a dimension by design, and ICA's doubts are in its picture.
  const onWarning = (warning: Warning) => {
    if (warning.code === "not-converged") job.onWarning({ message: `ICA: ${warning.message}` });
  };
  const patches = await extractPatchesAsync(image, { ...patchOptions, removeMean: true, signal });
  if (areAllAlike(patches)) {
    job.onWarning({ message: "The patches are all alike, so PCA and ICA have nothing to find." });
    return {};
  }

  const { ICA, PCA } = await import("linear-factors");
  const all = await PCA.fitAsync(patches, { signal, onWarning });
  const nComponents = Math.min(all.nComponents, MOST_COMPONENTS);
  const summary = count(nComponents, "component");
  const pca = { model: someAtoms(all.loadings, [...Array(nComponents).keys()]), summary };
  draft({ pca });

  const model = await ICA.fitAsync(patches, {
    nComponents,
    tolerance: ICA_TOLERANCE,
    signal,
    onWarning,
    onProgress: (progress) => {
      job.onProgress(progress);
      draft({ pca, ica: { model: progress.snapshot(), summary: `step ${progress.iteration}` } });
    },
  });
  return { pca, ica: { model, summary } };
}
