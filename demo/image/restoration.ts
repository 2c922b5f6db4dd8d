// What the tabs that denoise and inpaint have in common.
import type { Size } from "../kit/canvas.ts";
import { type Control, select } from "../kit/controls.ts";

export const RESTORATION_PREVIEW: Size = { width: 448, height: 336 };

export function qualityChoice(): Control<"best" | "fast", HTMLSelectElement> {
  return select({ label: "Quality", options: { best: "Best", fast: "Fast" } });
}
