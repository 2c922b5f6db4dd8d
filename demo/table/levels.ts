/** As on a scale from 0 to 10. */
const WIDEST_SCALE = 10;

/** A column's distinct values in order, if they are whole and there are at most `most`. */
export function levelsOf(values: Float64Array, most: number): number[] | undefined {
  const levels = new Set<number>();
  for (const value of values) {
    if (Number.isNaN(value)) continue;
    if (!Number.isInteger(value) || levels.add(value).size > most) return undefined;
  }
  return [...levels].sort((a, b) => a - b);
}

/** Whether these levels, in order, could be the answers to a question. */
export function isScale(levels: number[]): boolean {
  const [low, high] = [levels[0], levels[levels.length - 1]];
  return levels.length > 1 && high - low <= WIDEST_SCALE && low >= -5 && high <= WIDEST_SCALE + 1;
}

/** The levels of a column whose values could be answers on a scale. */
export function scaleLevels(values: Float64Array): number[] | undefined {
  const levels = levelsOf(values, WIDEST_SCALE + 1);
  return levels && isScale(levels) ? levels : undefined;
}
