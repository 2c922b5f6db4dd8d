import { Matrix } from "linear-factors";
import { pixelsOf } from "../../kit/canvas.ts";
import { fetchFile } from "../../kit/files.ts";
import { mean } from "../../kit/numbers.ts";
import type { Point } from "../../kit/pen.ts";
import { Random } from "../../kit/random.ts";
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

/** The green channel of the patch whose top left pixel is given, less its mean. */
export function patchAt({ pixels }: Photograph, [left, top]: Point): Float32Array {
  const patch = new Float32Array(PATCH_SIZE ** 2);
  for (let y = 0, i = 0; y < PATCH_SIZE; y++) {
    const start = (top + y) * pixels.width + left;
    for (let x = 0; x < PATCH_SIZE; x++) patch[i++] = pixels.data[4 * (start + x) + 1];
  }
  const brightness = mean(patch);
  for (let i = 0; i < patch.length; i++) patch[i] -= brightness;
  return patch;
}

/** Patches from random places, taken from each photograph in turn. */
export function randomPatches(photographs: Photograph[], count: number): Matrix {
  const random = new Random(1);
  const place = (extent: number) => random.integer(extent - PATCH_SIZE + 1);
  return Matrix.from(
    list(count, (i) => {
      const photograph = photographs[i % photographs.length];
      return patchAt(photograph, [place(photograph.pixels.width), place(photograph.pixels.height)]);
    }),
  );
}
