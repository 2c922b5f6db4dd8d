import { generator } from "../../support/generator.js";

/** Random numbers that are the same on every run: `uniform()`, `normal()`, `laplace()`, `below(n)`. */
export const seeded = (seed = 1) => generator(seed);
