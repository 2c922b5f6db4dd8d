import type { SparseCoding } from "linear-factors";
import { Matrix } from "linear-factors/image";

const MAX_FILE_MEGABYTES = 20;
const MAX_PATCH_SIZE = 16;
const MAX_ATOMS = 1024;

export interface PatchShape {
  patchSize: number;
  color: boolean;
}

/** An atom has p² entries, or 3 p² in colour. For any other length the size is not whole. */
export function shapeOf({ loadings }: { loadings: Matrix }): PatchShape {
  const color = !Number.isInteger(Math.sqrt(loadings.rows));
  return { patchSize: Math.sqrt(loadings.rows / (color ? 3 : 1)), color };
}

export function someAtoms(loadings: Matrix, indices: number[]): { loadings: Matrix } {
  return { loadings: Matrix.fromColumns(indices.map((index) => loadings.column(index))) };
}

async function parseDictionary(json: string): Promise<SparseCoding> {
  const { loadModel, SparseCoding } = await import("linear-factors");
  const model = loadModel(json);
  if (!(model instanceof SparseCoding)) {
    throw new Error(`It is a saved ${model.toJSON().type}, and a dictionary is a SparseCoding.`);
  }
  const { patchSize } = shapeOf(model);
  if (!Number.isInteger(patchSize) || patchSize < 2 || patchSize > MAX_PATCH_SIZE) {
    throw new Error(
      `Its atoms have ${model.loadings.rows} entries, which is not a square patch of 2 to ` +
        `${MAX_PATCH_SIZE} pixels a side, in grey or colour.`,
    );
  }
  if (model.nComponents > MAX_ATOMS) {
    throw new Error(`It has ${model.nComponents} atoms, and this page takes up to ${MAX_ATOMS}.`);
  }
  return model;
}

export async function readDictionary(file: File): Promise<SparseCoding> {
  try {
    if (file.size > MAX_FILE_MEGABYTES * 1e6) {
      throw new Error(`It is larger than ${MAX_FILE_MEGABYTES} MB.`);
    }
    return await parseDictionary(await file.text());
  } catch (cause) {
    const reason = (cause as Error).message;
    throw new Error(`${file.name} cannot be used as a dictionary. ${reason}`, { cause });
  }
}
