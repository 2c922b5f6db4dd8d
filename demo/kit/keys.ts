import type { Point } from "./pen.ts";

/** The way that each arrow key points, with y upwards. */
export const ARROWS: Partial<Record<string, Point>> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowDown: [0, -1],
  ArrowUp: [0, 1],
};

/** As on a slider: 1 for right and up, −1 for left and down, and 0 for any other key. */
export function arrowSign(key: string): number {
  const [x, y] = ARROWS[key] ?? [0, 0];
  return x + y;
}
