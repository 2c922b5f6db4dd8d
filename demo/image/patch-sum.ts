import type { CodingOptions, Matrix, SparseCoding } from "linear-factors";
import { approximate, atomMosaic, extractPatches } from "linear-factors/image";
import { showPixels } from "../kit/canvas.ts";
import { el } from "../kit/dom.ts";
import { count, fixed } from "../kit/format.ts";
import { type Area, areaAround, centreOf, type Point, wholeOf } from "./area.ts";
import { shapeOf, someAtoms } from "./atoms.ts";
import type { Photo } from "./photo.ts";
import { colourCount, crop, type Pixels } from "./pixels.ts";

const MOST_TERMS = 8;

type Rgba = Parameters<typeof showPixels>[1];

/** Opaque, on the scale 0 to 255. */
function rgbaOf(pixels: Pixels, white: number): Rgba & { data: Float32Array } {
  const { data, width, height, channels } = pixels;
  const valueAt = (pixel: number, c: number) => data[pixel * channels + (c % colourCount(pixels))];
  const rgba = Float32Array.from({ length: 4 * width * height }, (_, i) =>
    i % 4 === 3 ? 255 : (255 / white) * valueAt(i >> 2, i % 4),
  );
  return { data: rgba, width, height };
}

function term(kind: string, pixels: Rgba, label: string): HTMLElement {
  const canvas = el("canvas");
  showPixels(canvas, pixels);
  return el("li", { class: kind }, canvas, el("span", {}, label));
}

/** One pixel in the patch's mean colour. */
function meanOf({ data }: { data: Float32Array }): Rgba {
  const mean = [0, 0, 0, 0];
  data.forEach((value, i) => (mean[i % 4] += (4 * value) / data.length));
  return { data: mean, width: 1, height: 1 };
}

/** The atoms that a patch uses, and their weights, the heaviest first. */
function codeOf(patch: Matrix, dictionary: SparseCoding, coding: CodingOptions): number[][] {
  const { indices, values } = dictionary.transform(patch, coding);
  const code = Array.from(indices, (atom, i) => [atom, values[i]]);
  return code.sort((a, b) => Math.abs(b[1]) - Math.abs(a[1]));
}

/** The strongest edge near the middle, where the sum has something to show before any pointing. */
export function sharpestPoint(image: Pixels): Point {
  const area = areaAround(centreOf(wholeOf(image)), { width: 160, height: 160 }, image);
  const { data, width, channels } = crop(image, area);
  const green = (pixel: number) => data[channels * pixel + (1 % colourCount(image))];
  let [best, strongest] = [0, 0];
  for (let pixel = width; pixel < data.length / channels; pixel++) {
    const step = Math.abs(green(pixel) - green(pixel - width));
    if (step > strongest) [best, strongest] = [pixel, step];
  }
  return { x: area.x + (best % width), y: area.y + Math.floor(best / width) };
}

/** Spells out one patch as its mean plus a few weighted atoms. */
export class PatchSum {
  private readonly title = el("p", { role: "status", "aria-label": "Patch" });
  private readonly terms = el("ol", { "aria-label": "Terms of the sum" });
  readonly element = el("div", { class: "patch-sum" }, this.title, this.terms);

  show(photo: Photo, area: Area, dictionary: SparseCoding, coding: CodingOptions): void {
    const patch = rgbaOf(crop(photo.pixels, area), photo.encoding.white);
    const shape = shapeOf(dictionary);
    // Grey atoms code a colour patch's brightness as (R + G + B) / √3, and its hues apart.
    const isBrightness = !shape.color && !photo.isGrey;
    const rule = isBrightness && coding.lambda ? { lambda: coding.lambda / Math.sqrt(3) } : coding;
    const code = codeOf(extractPatches(patch, { ...shape, removeMean: true }), dictionary, rule);

    const atoms = code.slice(0, MOST_TERMS).map(([atom, weight]) => {
      const tile = atomMosaic(someAtoms(dictionary.loadings, [atom]), { gap: 0 });
      const label = fixed(Math.abs(weight), Math.abs(weight) < 10 ? 1 : 0);
      return term(weight < 0 ? "atom minus" : "atom plus", tile, `${label} ×`);
    });
    const rest = code.length - atoms.length;
    this.terms.replaceChildren(
      term("patch", patch, "patch"),
      term("about", meanOf(patch), "mean"),
      ...atoms,
      ...(rest > 0 ? [el("li", { class: "plus more" }, el("span", {}, `${rest} more`))] : []),
      term("equals", approximate(patch, dictionary, coding).image, "sum"),
    );
    const subject = isBrightness ? "The brightness of the patch" : "The patch";
    this.title.textContent = `${subject} at ${area.x}, ${area.y} uses ${count(code.length, "atom")}.`;
  }

  clear(): void {
    this.title.textContent = "";
    this.terms.replaceChildren();
  }
}
