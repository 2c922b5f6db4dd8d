import { canvasOf, type Context } from "../kit/canvas.ts";
import { type Area, crop, pixelCount } from "./area.ts";
import type { Picture } from "./picture.ts";

/** The most pixels of a large photograph that are copied for one frame. */
const DETAIL_PIXELS = 3_000_000;

const canvases = new WeakMap<ImageData, OffscreenCanvas>();

export function cachedCanvas(pixels: ImageData): OffscreenCanvas {
  const canvas = canvases.get(pixels) ?? canvasOf(pixels);
  canvases.set(pixels, canvas);
  return canvas;
}

/**
 * Replaces `place` on the canvas with a picture, in the photograph's coordinates. A large picture
 * is always the whole photograph, and is drawn from its reduced copy until little of it is visible.
 */
export function drawPicture(context: Context, picture: Picture, place: Area, visible: Area): void {
  const { pixels, reduced } = picture;
  const isDetail = pixels !== reduced && pixelCount(visible) <= DETAIL_PIXELS;
  const source = isDetail ? canvasOf(crop(pixels, visible)) : cachedCanvas(reduced);
  const { x, y, width, height } = isDetail ? visible : place;
  // Well magnified, pixels are drawn as squares, so that nothing is smoothed but by the method.
  context.imageSmoothingEnabled = context.getTransform().a < 2;
  context.imageSmoothingQuality = "medium";
  context.clearRect(x, y, width, height);
  context.drawImage(source, x, y, width, height);
}
