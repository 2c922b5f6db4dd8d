// Seeded cases for the differential tests: a few by default, and as many as are asked for.
import { test } from "vitest";
import { generator } from "../../support/random.js";

const askedCount = Number(process.env.LINEAR_FACTORS_CASES) || undefined;
const firstSeed = Number(process.env.LINEAR_FACTORS_SEED ?? 1);

/** A test that calls `check(random, seed)` for each seed. `random.pick(list)` draws from a list. */
export function testCases(name, quickCount, check) {
  const run = async () => {
    for (let seed = firstSeed; seed < firstSeed + (askedCount ?? quickCount); seed++) {
      const random = generator(seed);
      try {
        await check({ ...random, pick: (list) => list[random.below(list.length)] }, seed);
      } catch (error) {
        error.message = `With LINEAR_FACTORS_SEED=${seed}: ${error.message}`;
        throw error;
      }
    }
  };
  test(name, run, askedCount ? Infinity : undefined);
}
