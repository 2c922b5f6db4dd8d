const CATEGORY_COUNT = 10;

export const darkScheme = matchMedia("(prefers-color-scheme: dark)");
export const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

const resolved = new Map<string, string>();
darkScheme.addEventListener("change", () => resolved.clear());

/** The present value of a token of tokens.css ("w", "ink", "c3"). Other CSS colours pass through. */
export function color(token: string): string {
  let value = resolved.get(token);
  if (!value) {
    value = getComputedStyle(document.documentElement).getPropertyValue(`--${token}`).trim();
    if (value) resolved.set(token, value);
  }
  return value || token;
}

/** A token's red, green and blue, from 0 to 255, for filling pixels. */
export function rgb(token: string): [number, number, number] {
  // The build shortens #ffffff to #fff.
  const digits = color(token).slice(1);
  const hex = parseInt(digits.length === 3 ? digits.replace(/./g, "$&$&") : digits, 16);
  return [hex >> 16, (hex >> 8) & 255, hex & 255];
}

/** The token of the categorical palette for a class or a source. */
export function category(index: number): string {
  return `c${index % CATEGORY_COUNT}`;
}
