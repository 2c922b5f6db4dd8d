// The work on whole images that would stall the page. It runs in pixel-worker.ts.
import { renderInStrips, type Size } from "../kit/canvas.ts";
import { pixelCount } from "./area.ts";
import { decode } from "./decode.ts";
import { drawMarks, type Mark } from "./marks.ts";
import type { Decoded } from "./pack.ts";
import type { Pixels } from "./pixels.ts";
import { writePng } from "./png.ts";

/** A task's result, and the buffers in it that are handed over rather than copied. */
export type Answer<Result> = Promise<[result: Result, ...buffers: ArrayBufferLike[]]>;

export const TASKS = {
  /** Gives nothing if the file cannot be decoded. */
  async decode(file: File): Answer<Decoded | undefined> {
    const decoded = await decode(file).catch(() => undefined);
    return decoded ? [decoded, decoded.pixels.data.buffer] : [undefined];
  },

  async encode(pixels: Pixels, chunks: Blob): Answer<ArrayBuffer> {
    const file = await (await writePng(pixels, chunks)).arrayBuffer();
    return [file, file];
  },

  /** A byte per pixel: 1 where the marks cover at least half of the pixel. */
  async rasterize(
    marks: readonly Mark[],
    size: Size,
  ): Answer<{ mask: Uint8Array; missing: number }> {
    const mask = new Uint8Array(pixelCount(size));
    let missing = 0;
    renderInStrips(
      size,
      (context) => drawMarks(context, marks),
      (rgba, first) => {
        for (let i = 0; 4 * i < rgba.length; i++) missing += mask[first + i] = rgba[4 * i + 3] >> 7;
      },
    );
    return [{ mask, missing }, mask.buffer];
  },
};
