export interface Size {
  width: number;
  height: number;
}

export type Context = CanvasRenderingContext2D | OffscreenCanvasRenderingContext2D;

export function contextOf(
  canvas: HTMLCanvasElement | OffscreenCanvas,
  settings?: CanvasRenderingContext2DSettings,
): Context {
  const context = canvas.getContext("2d", settings) as Context | null;
  if (!context) throw new Error("The browser has no memory left for an image of this size.");
  return context;
}

/** Draws on a blank canvas, and gives its pixels. */
export function render({ width, height }: Size, draw: (context: Context) => void): ImageData {
  const context = contextOf(new OffscreenCanvas(width, height), { willReadFrequently: true });
  draw(context);
  return context.getImageData(0, 0, width, height);
}

export function canvasOf(pixels: ImageData): OffscreenCanvas {
  const canvas = new OffscreenCanvas(pixels.width, pixels.height);
  contextOf(canvas, { willReadFrequently: true }).putImageData(pixels, 0, 0);
  return canvas;
}

export function pixelsOf(bitmap: ImageBitmap): ImageData {
  return render(bitmap, (context) => context.drawImage(bitmap, 0, 0));
}

/** iOS allows a canvas 16.7 megapixels, which is less than its cameras take. */
const STRIP_PIXELS = 2 ** 20;

/** `render` for a size of any area: hands over its RGBA pixels a strip at a time, from the top. */
export function renderInStrips(
  { width, height }: Size,
  draw: (context: Context) => void,
  take: (rgba: Uint8ClampedArray, firstPixel: number) => void,
): void {
  const rows = Math.min(height, Math.ceil(STRIP_PIXELS / width));
  const context = contextOf(new OffscreenCanvas(width, rows), { willReadFrequently: true });
  for (let top = 0; top < height; top += rows) {
    context.setTransform(1, 0, 0, 1, 0, -top);
    context.clearRect(0, top, width, rows);
    draw(context);
    take(context.getImageData(0, 0, width, Math.min(rows, height - top)).data, top * width);
  }
}

/** Shows pixels on a canvas, which takes their size. */
export function showPixels(
  canvas: HTMLCanvasElement | OffscreenCanvas,
  { data, width, height }: Size & { data: ArrayLike<number> },
): void {
  const pixels = new ImageData(width, height);
  pixels.data.set(data);
  Object.assign(canvas, { width, height });
  contextOf(canvas).putImageData(pixels, 0, 0);
}
