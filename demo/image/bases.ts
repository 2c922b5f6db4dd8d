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
/** Of the time, for the progress bar. */
const ICA_SHARE = 0.6;
/** With as many parts as pixels, each part would be one pixel. */
const MOST_PARTS = 16;
const NMF_TOLERANCE = 1e-3;

function areAllAlike({ data, cols }: Matrix): boolean {
  return data.every((value, i) => Math.abs(value - data[i % cols]) < ROUNDING);
}

export interface Bases {
  pca?: Basis;
  ica?: Basis;
  nmf?: Basis;
}

/** What PCA, ICA and NMF make of the patches that the atoms are learnt from. */
export async function fitBases(
  image: Pixels,
  patchOptions: PatchOptions,
  job: Job,
  draft: (bases: Bases) => void,
): Promise<Bases> {
  const { signal } = job;
  // Patches less their means lack a dimension by design, and ICA's doubts are in its picture.
  const onWarning = (warning: Warning) => {
    if (warning.code === "not-converged") job.onWarning(warning);
  };
  const patches = await extractPatchesAsync(image, { ...patchOptions, removeMean: true, signal });
  if (areAllAlike(patches)) {
    job.onWarning({
      message: "The patches are all alike, so PCA, ICA and NMF have nothing to find.",
    });
    return {};
  }

  const { ICA, NMF, PCA } = await import("linear-factors");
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
      job.onProgress({ ...progress, fraction: ICA_SHARE * progress.fraction });
      draft({ pca, ica: { model: progress.snapshot(), summary: `step ${progress.iteration}` } });
    },
  });
  const ica = { model, summary };
  draft({ pca, ica });

  // Parts can only add, so their patches keep their means.
  const bright = await extractPatchesAsync(image, { ...patchOptions, removeMean: false, signal });
  const parts = await NMF.fitAsync(bright, {
    nComponents: Math.min(nComponents, MOST_PARTS),
    tolerance: NMF_TOLERANCE,
    signal,
    onWarning,
    onProgress: (progress) => {
      job.onProgress({ ...progress, fraction: ICA_SHARE + (1 - ICA_SHARE) * progress.fraction });
      draft({
        pca,
        ica,
        nmf: { model: progress.snapshot(), summary: `step ${progress.iteration}` },
      });
    },
  });
  return { pca, ica, nmf: { model: parts, summary: count(parts.nComponents, "part") } };
}
