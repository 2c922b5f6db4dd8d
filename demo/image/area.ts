import type { Size } from "../kit/canvas.ts";
import { clamp } from "../kit/numbers.ts";

/** Positions and sizes are in the photograph's pixels, from its top left corner. */
export interface Point {
  x: number;
  y: number;
}

export type Area = Point & Size;

export const pixelCount = ({ width, height }: Size): number => width * height;

export const wholeOf = ({ width, height }: Size): Area => ({ x: 0, y: 0, width, height });

export const centreOf = ({ x, y, width, height }: Area): Point => ({
  x: x + width / 2,
  y: y + height / 2,
});

export const sizeText = ({ width, height }: Size): string => `${width} × ${height}`;

/** The area of `size` nearest to `centre` that fits in `bounds` and starts on a multiple of `grid`. */
export function areaAround(centre: Point, size: Size, bounds: Size, grid = 1): Area {
  function span(middle: number, length: number, limit: number): [start: number, length: number] {
    const lastCell = Math.max(0, Math.ceil((limit - length) / grid));
    const start = grid * clamp(Math.round((middle - length / 2) / grid), 0, lastCell);
    return [start, Math.min(length, limit - start)];
  }
  const [x, width] = span(centre.x, size.width, bounds.width);
  const [y, height] = span(centre.y, size.height, bounds.height);
  return { x, y, width, height };
}
