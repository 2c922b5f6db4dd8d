import { type Context, contextOf } from "./canvas.ts";

const CATEGORY_COUNT = 10;

export const darkScheme = matchMedia("(prefers-color-scheme: dark)");
export const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

const resolved = new Map<string, string>();
darkScheme.addEventListener("change", () => resolved.clear());

/** The present value of a token of tokens.css ("w", "ink", "c3"). */
export function color(token: string): string {
  let value = resolved.get(token);
  if (!value) {
    value = getComputedStyle(document.documentElement).getPropertyValue(`--${token}`).trim();
    resolved.set(token, value);
  }
  return value;
}

let swatch: Context | undefined;

/** A token's red, green and blue, from 0 to 255, for filling pixels. */
export function rgb(token: string): [number, number, number] {
  swatch ??= contextOf(new OffscreenCanvas(1, 1));
  // A canvas reads any CSS colour, and writes an opaque one back as #rrggbb.
  swatch.fillStyle = color(token);
  const hex = parseInt(swatch.fillStyle.slice(1), 16);
  return [hex >> 16, (hex >> 8) & 255, hex & 255];
}

/** The token of the categorical palette for a class or a source. */
export function category(index: number): string {
  return `c${index % CATEGORY_COUNT}`;
}
