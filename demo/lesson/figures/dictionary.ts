import { Matrix, PCA, SparseCoding } from "linear-factors";
import { percent } from "../../kit/format.ts";
import { mean, sum } from "../../kit/numbers.ts";
import { Random } from "../../kit/random.ts";
import { PHOTOGRAPHS } from "../../samples/index.ts";
import { list } from "../parts/numbers.ts";
import { loadPhotograph, PATCH_SIZE, randomPatches } from "../parts/patches.ts";
import { EXPECT_WARNINGS } from "../parts/simulate.ts";
import { cell, grey, largestMagnitude, sheet, tile } from "../parts/tiles.ts";
import { select, stepper } from "../runtime/controls.ts";
import { derivedAsync } from "../runtime/derived.ts";
import type { Figure } from "../runtime/figure.ts";

const [COLUMNS, ROWS] = [14, 6];
/** The finest half of the patches' principal components is mostly sensor noise, and is dropped. */
const DIMENSIONS = PATCH_SIZE ** 2 / 2;
const [BATCH_SIZE, BATCH_COUNT] = [4000, 5];
const LAST_STEP = 50;

function noise(rows: number, cols: number): Matrix {
  const random = new Random(2);
  return Matrix.from({
    rows,
    cols,
    data: new Float32Array(rows * cols).map(() => random.normal()),
  });
}

const SOURCES = {
  async photographs() {
    const photographs = await Promise.all(Object.values(PHOTOGRAPHS).map(loadPhotograph));
    return randomPatches(photographs, BATCH_SIZE * BATCH_COUNT);
  },
  noise: async () => noise(BATCH_SIZE * BATCH_COUNT, PATCH_SIZE ** 2),
};

/** The share of an atom's pixels that hold nine tenths of its energy. */
function extent(atom: number[]): number {
  const energies = atom.map((value) => value * value).sort((a, b) => b - a);
  let left = 0.9 * sum(energies);
  return (energies.findIndex((energy) => (left -= energy) <= 0) + 1) / atom.length;
}

/** A run of learning that goes only as far as it is asked to, and remembers each step. */
async function startLearning(patches: Matrix): Promise<(step: number) => Promise<number[][]>> {
  const pca = await PCA.fitAsync(patches, { nComponents: DIMENSIONS, whiten: true });
  const { data } = await pca.transformAsync(patches);
  const toPixels = PCA.fromParameters({ loadings: pca.loadings });
  const dictionaries = [noise(DIMENSIONS, COLUMNS * ROWS)];

  async function improve(): Promise<void> {
    const first = (dictionaries.length % BATCH_COUNT) * BATCH_SIZE * DIMENSIONS;
    const batch = data.subarray(first, first + BATCH_SIZE * DIMENSIONS);
    await SparseCoding.fitAsync(
      { data: batch, rows: BATCH_SIZE, cols: DIMENSIONS },
      {
        initialLoadings: dictionaries[dictionaries.length - 1],
        lambda: 1.3,
        method: "batch",
        maxIterations: 1,
        // A finished fit sorts its atoms by use. In a snapshot each keeps its place.
        onProgress: ({ snapshot }) => dictionaries.push(snapshot().loadings),
        ...EXPECT_WARNINGS,
      },
    );
  }

  return async (step) => {
    for (let known = dictionaries.length; known <= step; known++) await improve();
    const atoms = list(COLUMNS * ROWS, (j) => dictionaries[step].column(j));
    return toPixels.inverseTransform(atoms).toArray();
  };
}

export default function dictionary(figure: Figure): void {
  const step = stepper(figure, {
    label: "Round of learning",
    last: LAST_STEP,
    perSecond: 6,
    isReady: (): boolean => shown()?.step === step.value,
  });
  const source = select(figure, "data", "Learn from", {
    photographs: "Photographs",
    noise: "Noise",
  });

  const runs: Partial<Record<keyof typeof SOURCES, Awaited<ReturnType<typeof startLearning>>>> = {};
  const shown = derivedAsync(figure, [step, source], async () => {
    const [wanted, key] = [step.value, source.value];
    runs[key] ??= await startLearning(await SOURCES[key]());
    return { step: wanted, atoms: await runs[key](wanted) };
  });

  figure.plot({
    title: `The ${COLUMNS * ROWS} atoms of [W]`,
    label: "The dictionary’s atoms, as small images",
    ...sheet(COLUMNS, ROWS),
    draw: (pen) =>
      shown()?.atoms.forEach((atom, j) =>
        tile(pen, atom, grey(largestMagnitude(atom)), cell(j, COLUMNS)),
      ),
  });
  figure.readout("Rounds done", () => String(shown()?.step ?? "…"));
  figure.readout("Mean extent of an atom", () => {
    const atoms = shown()?.atoms;
    return atoms ? percent(mean(atoms.map(extent))) : "…";
  });
}
