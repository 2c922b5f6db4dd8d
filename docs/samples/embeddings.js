import { seeded } from "./random.js";

const IDEAS = `beach birthday bread bicycle bridge castle cat chess coffee desert dog election
  fire flowers football forest garden guitar harbour horse hospital jazz library market moon mountain
  museum night ocean painting piano rain river robot school snow storm train wedding wine`.split(
  /\s+/,
);
const DIMENSIONS = 24;

const { below, normal, uniform } = seeded(1);
const directions = IDEAS.map(() => Array.from({ length: DIMENSIONS }, normal));
const chosen = Array.from({ length: 3000 }, () => [below(IDEAS.length), below(IDEAS.length)]);

/** 3,000 simulated captions, each of two ideas out of 40, such as "cat, snow". */
export const captions = chosen.map((ideas) => ideas.map((idea) => IDEAS[idea]).join(", "));

/** Their embeddings, in 24 dimensions: each idea adds its own direction, and there is some noise. */
export const embeddings = chosen.map(([a, b]) => {
  const [first, second] = [0.5 + uniform(), 0.5 + uniform()];
  return Float32Array.from(
    directions[a],
    (value, j) => first * value + second * directions[b][j] + 0.1 * normal(),
  );
});
