import { indexOfLargest } from "./numbers.ts";

export function countOf<T>(items: Iterable<T>, test: (item: T) => unknown): number {
  let total = 0;
  for (const item of items) if (test(item)) total++;
  return total;
}

/** The first of the items with the highest score. */
export function best<T>(items: T[], score: (item: T) => number): T {
  return items[indexOfLargest(items.map(score))];
}

/** The items that share each key, in the order in which the keys first come. */
export function groupBy<T, Key>(items: Iterable<T>, keyOf: (item: T) => Key): Map<Key, T[]> {
  const groups = new Map<Key, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}
