import { type FloatArray, Matrix } from "linear-factors/pca";
import { extractPatches, extractPatchesAsync } from "linear-factors/image";
import { pixelsOf, render } from "../../kit/canvas.ts";
import { fetchFile } from "../../kit/files.ts";
import type { Point } from "../../kit/pen.ts";
import type { Sample } from "../../samples/index.ts";
import { list } from "./numbers.ts";

/** A patch's side, in pixels. */
export const PATCH_SIZE = 12;

export interface Photograph {
  bitmap: ImageBitmap;
  pixels: ImageData;
}

export async function loadPhotograph({ name, url }: Sample): Promise<Photograph> {
  const bitmap = await createImageBitmap(await fetchFile(url, name));
  return { bitmap, pixels: pixelsOf(bitmap) };
}

/** In grey, and less their means. */
const SHAPE = { patchSize: PATCH_SIZE, color: false, removeMean: true };

/** The patch whose top left pixel is given. */
export function patchAt({ bitmap }: Photograph, [x, y]: Point): FloatArray {
  const size = { width: PATCH_SIZE, height: PATCH_SIZE };
  const patch = render(size, (context) => context.drawImage(bitmap, -x, -y));
  return extractPatches(patch, SHAPE).row(0);
}

/** Patches from random places, taken from each photograph in turn. */
export async function randomPatches(photographs: Photograph[], count: number): Promise<Matrix> {
  const { length } = photographs;
  const options = { ...SHAPE, count: Math.ceil(count / length) };
  const parts = await Promise.all(
    photographs.map(({ pixels }) => extractPatchesAsync(pixels, options)),
  );
  return Matrix.from(list(count, (i) => parts[i % length].row(Math.floor(i / length))));
}
