/** A number with a fixed count of decimals, a true minus sign and no "−0.0". */
export function fixed(value: number, decimals = 2): string {
  const text = Math.abs(value).toFixed(decimals);
  return value < 0 && Number(text) !== 0 ? `−${text}` : text;
}

/** 0.256 → "26%". */
export function percent(fraction: number, decimals = 0): string {
  return `${fixed(100 * fraction, decimals)}%`;
}

/** (1200, "row") → "1,200 rows". */
export function count(n: number, noun: string, plural = `${noun}s`): string {
  return `${n.toLocaleString("en")} ${n === 1 ? noun : plural}`;
}
