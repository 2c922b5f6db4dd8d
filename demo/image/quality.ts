import { type Control, select } from "../kit/controls.ts";

export type Quality = "fast" | "best";

export function qualityChoice(value: Quality): Control<Quality, HTMLSelectElement> {
  return select({ label: "Quality", options: { fast: "Fast", best: "Best" }, value });
}
