// More concepts than neurons: each concept has a direction in the plane of two neurons.
import { type Matrix, SparseAutoencoder } from "linear-factors/autoencoders";
import { angleOf, columnsOf, direction } from "../../kit/geometry.ts";
import { indexOfLargest, mean } from "../../kit/numbers.ts";
import type { Point } from "../../kit/pen.ts";
import { Random } from "../../kit/random.ts";
import { correlation, list } from "../parts/numbers.ts";
import { EXPECT_WARNINGS, mix, withColumns } from "../parts/simulate.ts";

const SAMPLE_COUNT = 4000;

export interface Unpacked {
  x: Matrix;
  directions: Point[];
  /** The decoder's columns, in the order of the concepts that their units match best. */
  atoms: Point[];
  /** Each neuron's correlation with each concept, and each unit's. */
  neurons: number[][];
  units: number[][];
}

/** How well the concepts can be read off: the mean of each one's best correlation. */
export function legibility(correlations: number[][]): number {
  return mean(
    correlations[0].map((_, j) => Math.max(...correlations.map((row) => Math.abs(row[j])))),
  );
}

/** In each sample, each concept is on with the same `chance`. */
export async function unpack(
  count: number,
  chance: number,
  signal?: AbortSignal,
): Promise<Unpacked> {
  const random = new Random(7);
  const directions = list(count, (j) => direction(20 + (360 * j) / count));
  const concepts = list(count, () =>
    list(SAMPLE_COUNT, () => {
      const [strength, draw] = [random.uniform(0.2, 1), random.uniform()];
      return draw < chance ? strength : 0;
    }),
  );
  const x = mix(withColumns(...directions), concepts, [0.015, 0.015]);
  const options = { nComponents: count, nonzeros: 1, signal, ...EXPECT_WARNINGS };
  const model = await SparseAutoencoder.fitAsync(x, options);
  const h = model.transform(x).toDense();

  const withConcepts = (signal: ArrayLike<number>) =>
    concepts.map((concept) => correlation(signal, concept) || 0);
  const units = columnsOf(model.loadings)
    .map((atom, j) => ({ atom, correlations: withConcepts(h.column(j)) }))
    .sort(
      (a, b) =>
        indexOfLargest(a.correlations) - indexOfLargest(b.correlations) ||
        angleOf(a.atom) - angleOf(b.atom),
    );
  return {
    x,
    directions,
    atoms: units.map(({ atom }) => atom),
    neurons: [0, 1].map((i) => withConcepts(x.column(i))),
    units: units.map(({ correlations }) => correlations),
  };
}
