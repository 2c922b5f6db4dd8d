// What each exercise must do. A function is tried on inputs that its program does not show.
import type { Matrix } from "linear-factors";
import { percent } from "../../kit/format.ts";
import { dot } from "../../kit/numbers.ts";
import { describe } from "../../kit/programs/describe.ts";
import type { Check, Modules } from "../../kit/programs/execute.ts";
import { correlation, list } from "../parts/numbers.ts";

export const MODULES: Modules = {
  "./mystery.js": async () => ({
    mystery: (await import("./mystery.ts")).mystery,
  }),
};

const isList = (value: unknown): value is ArrayLike<unknown> =>
  Array.isArray(value) || ArrayBuffer.isView(value);

function isClose(
  found: unknown,
  wanted: unknown,
  tolerance = 1e-6,
): boolean {
  if (!isList(wanted))
    return (
      typeof found === "number" &&
      Math.abs(found - Number(wanted)) <= tolerance
    );
  if (!isList(found) || found.length !== wanted.length) return false;
  return Array.from(wanted).every((part, i) =>
    isClose(found[i], part, tolerance),
  );
}

/** Checks the export of that name. */
function exported<Value>(
  name: string,
  check: (value: Value) => ReturnType<Check> | string | undefined,
): Check {
  return async (exports) =>
    name in exports
      ? check(exports[name] as Value)
      : `The program must export ${name}.`;
}

type Case = [inputs: unknown[], wanted: unknown];

function gives(name: string, hint: string, ...cases: Case[]): Check {
  return exported<(...inputs: unknown[]) => unknown>(name, (attempt) => {
    if (typeof attempt !== "function") return `${name} must be a function.`;
    for (const [inputs, wanted] of cases) {
      const found = attempt(...structuredClone(inputs));
      if (isClose(found, wanted)) continue;
      const call = `${name}(${inputs.map((input) => describe(input)).join(", ")})`;
      return `${call} gives ${describe(found)}, and should give ${describe(wanted)}. ${hint}`;
    }
    return undefined;
  });
}

function sameModel(loadings: number[][]): string | undefined {
  // prettier-ignore
  const wanted = [[4, 2, 0], [2, 2, 2], [0, 2, 4]];
  const hasShape = isClose(
    loadings,
    list(3, () => [0, 0]),
    Infinity,
  );
  if (!hasShape) return "loadings must be three rows of two numbers.";
  const shared = loadings.map((u) => loadings.map((v) => dot(u, v)));
  if (!isClose(shared, wanted, 0.005)) {
    return `W Wᵀ should still be ${describe(wanted)}. Turn every row by the same angle.`;
  }
  if (loadings.flat().some((w) => Math.abs(w) < 0.01)) {
    return "W Wᵀ is right, but some loadings are zero. A cosine of 0.8 goes with a sine of 0.6.";
  }
  return undefined;
}

function followsRadius(feature: Float64Array): string | undefined {
  const radius = list(3000, (t) => 2 + Math.sin(t / 200));
  if (feature?.length !== radius.length)
    return "feature must have a value for each of the 3,000 rows.";
  const match = Math.abs(correlation(feature, radius));
  if (match > 0.95) return undefined;
  return `Its correlation with the radius is ${percent(match || 0)}. What did the zebra’s detector need?`;
}

async function solvesMystery(found: Matrix): Promise<string | undefined> {
  const { SOURCES } = await import("./mystery.ts");
  if (
    found?.rows !== SOURCES[0].length ||
    found.cols !== 2 ||
    !found.column
  ) {
    return "sources must be a dense matrix with two columns, and a row for each of mystery’s.";
  }
  const best = (source: number[]) =>
    Math.max(
      ...[0, 1].map((j) => correlation(found.column(j), source) ** 2),
    );
  const share = Math.min(...SOURCES.map(best));
  if (share > 0.995) return undefined;
  return `Your factors explain only ${percent(share)} of one source. Which clue tells the two apart?`;
}

// prettier-ignore
export const CHECKS: Record<string, Check> = {
  template: gives(
    "decode",
    "Each feature adds up all the factors, weighted by its own row of W.",
    [[[[1, 2], [3, 4]], [1, -1], [5, 6]], [4, 5]],
    [[[[1, 0, 2], [0, 3, 1]], [2, 1, 4], [0, 1]], [10, 8]],
    [[[[2], [1], [-1]], [3], [0, 0, 1]], [6, 3, -2]],
  ),
  pca: gives(
    "fewestComponents",
    "The error is the sum of all the dropped eigenvalues.",
    [[[5, 2, 1, 1], 1.5], 3],
    [[[5, 2, 1, 1], 2], 2],
    [[[9, 4, 3], 0.5], 3],
    [[[4, 2], 7], 0],
  ),
  gaussian: gives(
    "posteriorMean",
    "A sensor has w² / ψ votes, and the prior has one.",
    [[[1], [1], [4]], 2],
    [[[2, 1], [1, 0.5], [4, -1]], 6 / 7],
    [[[-3, 1, 2], [3, 1, 2], [3, 2, 5]], 4 / 7],
  ),
  learning: exported("loadings", sameModel),
  ica: gives(
    "excessKurtosis",
    "Centre the signal, and divide its fourth moment by the square of its variance.",
    [[[-3, 3]], -2],
    [[[1, 1, 1, 5]], -2 / 3],
    [[[7, 7, 7, 7, 7, 7, 9, 5]], 1],
  ),
  sfa: exported("feature", followsRadius),
  sparse: gives(
    "coefficient",
    "Move c towards zero by lambda, and stop if it gets there.",
    [[5, 2], 3],
    [[0.5, 1], 0],
    [[-4, 1.5], -2.5],
    [[-1, 3], 0],
  ),
  family: exported("sources", solvesMystery),
  beyond: gives(
    "keepLargest",
    "Rank the outputs by value, and keep none that is negative.",
    [[[1, 5, 2, 4], 2], [0, 5, 0, 4]],
    [[[2, -9, 10, 3], 1], [0, 0, 10, 0]],
    [[[-1, 2, -3], 2], [0, 2, 0]],
  ),
};
