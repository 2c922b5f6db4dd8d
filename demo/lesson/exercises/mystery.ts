import { Random } from "../../kit/random.ts";
import { drifting, list } from "../parts/numbers.ts";

const LENGTH = 20_000;
const random = new Random(3);

/** Both are Gaussian, so only their speeds tell them apart. */
export const SOURCES = [0.9, 0.2].map((memory) =>
  drifting(
    list(LENGTH, () => random.normal()),
    memory,
  ),
);

export const mystery = list(LENGTH, (t) => {
  const [slow, fast] = [SOURCES[0][t], SOURCES[1][t]];
  return [slow + 0.6 * fast, 0.6 * slow + fast];
});
