/** A number with a fixed count of decimals, a true minus sign and no "−0.0". */
export function fixed(value: number, decimals = 2): string {
  const text = Math.abs(value).toFixed(decimals);
  return value < 0 && Number(text) !== 0 ? `−${text}` : text;
}

/** 0.256 → "26%". */
export function percent(fraction: number, decimals = 0): string {
  return `${fixed(100 * fraction, decimals)}%`;
}

/** 1200 → "1,200". */
export function grouped(value: number): string {
  return value.toLocaleString("en");
}

/** (1200, "row") → "1,200 rows". */
export function count(n: number, noun: string, plural = `${noun}s`): string {
  return `${grouped(n)} ${n === 1 ? noun : plural}`;
}

/** With a dash for a level that is not known. An infinite one means that there is no error. */
export function decibels(level: number | undefined): string {
  if (level === undefined) return "–";
  return Number.isFinite(level) ? `${fixed(level, 1)} dB` : "exact";
}

/** Rounded up: 7.2 → "8 s", and 200 → "4 min". */
export function duration(seconds: number): string {
  return seconds > 90 ? `${Math.ceil(seconds / 60)} min` : `${Math.max(1, Math.ceil(seconds))} s`;
}

/** ("x", 0) → "x₁". */
export function subscripted(symbol: string, index: number): string {
  return symbol + "₁₂₃₄₅₆₇₈₉"[index];
}

/** At most `length` characters, the last of which is an ellipsis if any were cut. */
export function shortened(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length - 1)}…` : text;
}

/** The name itself, or the first of "name (2)", "name (3)"… that is not taken. */
export function unusedName(name: string, isTaken: (name: string) => boolean): string {
  let unused = name;
  for (let copy = 2; isTaken(unused); copy++) unused = `${name} (${copy})`;
  return unused;
}

/** "a, b, c and 4 more". */
export function listNames(names: string[]): string {
  const shown = names.length > 4 ? [...names.slice(0, 3), `${names.length - 3} more`] : names;
  return new Intl.ListFormat("en-GB").format(shown);
}
