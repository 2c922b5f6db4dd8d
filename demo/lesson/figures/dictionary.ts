import { Matrix, PCA, SparseCoding } from "linear-factors";
import { percent } from "../../kit/format.ts";
import { mean, peak, sum } from "../../kit/numbers.ts";
import { Random } from "../../kit/random.ts";
import type { Job } from "../../kit/status.ts";
import { PHOTOGRAPHS } from "../../samples/index.ts";
import { list } from "../parts/numbers.ts";
import { loadPhotograph, PATCH_SIZE, type Photograph, randomPatches } from "../parts/patches.ts";
import { EXPECT_WARNINGS } from "../parts/simulate.ts";
import { cell, grey, largestMagnitude, sheet, tile } from "../parts/tiles.ts";
import { stepper } from "../runtime/controls.ts";
import { derivedAsync } from "../runtime/derived.ts";
import type { Figure } from "../runtime/figure.ts";
import { sourceOrPhotograph } from "../runtime/own-photograph.ts";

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

/** What there is to learn from: the bundled photographs, noise, or the reader's photograph. */
type Source = "photographs" | "noise" | Photograph;

async function patchesOf(source: Source): Promise<Matrix> {
  const count = BATCH_SIZE * BATCH_COUNT;
  if (source === "noise") return noise(count, PATCH_SIZE ** 2);
  if (source !== "photographs") return randomPatches([source], count);
  return randomPatches(await Promise.all(Object.values(PHOTOGRAPHS).map(loadPhotograph)), count);
}

/** The share of an atom's pixels that hold nine tenths of its energy. */
function extent(atom: number[]): number {
  const energies = atom.map((value) => value * value).sort((a, b) => b - a);
  let left = 0.9 * sum(energies);
  return (energies.findIndex((energy) => (left -= energy) <= 0) + 1) / atom.length;
}

type Learning = (step: number, job: Job) => Promise<number[][]>;

/** A run of learning that goes only as far as it is asked to, and remembers each step. */
async function startLearning(patches: Matrix): Promise<Learning> {
  const tooPlain = new Error(
    "This picture is too plain to learn from. Try a photograph with more detail.",
  );
  if (peak(patches.data) < 1) throw tooPlain;
  const pca = await PCA.fitAsync(patches, {
    nComponents: DIMENSIONS,
    whiten: true,
    ...EXPECT_WARNINGS,
  });
  if (pca.report.warnings.some(({ code }) => code === "rank-deficient")) throw tooPlain;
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

  let round = Promise.resolve();
  return async (step, { signal, onProgress }) => {
    await round.catch(() => {}); // of work that was cancelled
    for (const known = dictionaries.length; dictionaries.length <= step;) {
      signal.throwIfAborted();
      onProgress({ fraction: (dictionaries.length - known) / (step + 1 - known) });
      await (round = improve());
    }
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
  const source = sourceOrPhotograph(figure, "data", "Learn from", {
    photographs: "Photographs",
    noise: "Noise",
  });

  const runs = new Map<string, { source: Source; learning: Learning }>();
  const shown = derivedAsync(
    figure,
    "Learning…",
    { step, source },
    async ({ step, source }, job) => {
      const key = typeof source === "string" ? source : "own";
      let run = runs.get(key);
      if (run?.source !== source) {
        run = { source, learning: await startLearning(await patchesOf(source)) };
        runs.set(key, run);
      }
      return { step, atoms: await run.learning(step, job) };
    },
  );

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
