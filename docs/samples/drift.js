import { seeded } from "./random.js";

const { normal } = seeded(2);

/** Simulated: the hidden state of a machine over 3,000 steps. It drifts slowly. */
const drift = [0];
while (drift.length < 3000) drift.push(0.998 * drift.at(-1) + 0.06 * normal());

/** Three sensors, in each of which two fast disturbances drown the drift. */
export const sensors = drift.map((state) => {
  const [a, b] = [3 * normal(), 3 * normal()];
  return [state + a, state - a + b, state - b].map((value) => value + 0.05 * normal());
});
