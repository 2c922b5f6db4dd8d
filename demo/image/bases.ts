import { ICA, type Matrix, PCA, type Warning } from "linear-factors";
import { extractPatchesAsync, type PatchOptions } from "linear-factors/image";
import { count } from "../kit/format.ts";
import type { Job } from "../kit/status.ts";
import { someAtoms } from "./atoms.ts";
import { Mosaic } from "./mosaic.ts";

const MOST_COMPONENTS = 64;
/** In grey levels: no more than the rounding of a patch's mean. */
const ROUNDING = 0.01;
/** Further turns of the basis are too small to see. */
const ICA_TOLERANCE = 1e-3;

function areAllAlike({ data, cols }: Matrix): boolean {
  return data.every((value, i) => Math.abs(value - data[i % cols]) < ROUNDING);
}

/** What PCA and ICA make of the patches that the atoms are learnt from. */
export class Bases {
  readonly pca = new Mosaic(
    "PCA",
    "Orthogonal, in order of variance. Each fills the patch, like the waves of a Fourier basis.",
  );
  readonly ica = new Mosaic(
    "ICA",
    "As independent as possible. Edges appear here too, but no more than a patch has dimensions.",
  );

  clear(): void {
    this.pca.clear();
    this.ica.clear();
  }

  async fit(image: ImageData, patchOptions: PatchOptions, job: Job): Promise<void> {
    const { signal } = job;
    // Patches less their means lack a dimension by design, and ICA's doubts are in its picture.
    const onWarning = (warning: Warning) => {
      if (warning.code === "not-converged") job.onWarning({ message: `ICA: ${warning.message}` });
    };
    const patches = await extractPatchesAsync(image, { ...patchOptions, removeMean: true, signal });
    if (areAllAlike(patches)) {
      return job.onWarning({
        message: "The patches are all alike, so PCA and ICA have nothing to find.",
      });
    }

    const pca = await PCA.fitAsync(patches, { signal, onWarning });
    const nComponents = Math.min(pca.nComponents, MOST_COMPONENTS);
    const summary = count(nComponents, "component");
    this.pca.show(someAtoms(pca.loadings, [...Array(nComponents).keys()]), summary);

    const ica = await ICA.fitAsync(patches, {
      nComponents,
      tolerance: ICA_TOLERANCE,
      signal,
      onWarning,
      onProgress: (progress) => {
        job.onProgress(progress);
        this.ica.show(progress.snapshot(), `step ${progress.iteration}`);
      },
    });
    this.ica.show(ica, summary);
  }
}
