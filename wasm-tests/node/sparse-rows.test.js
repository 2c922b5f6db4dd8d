import * as library from "linear-factors";
import { describe, expect, test } from "vitest";
import { planted } from "../../support/random.js";
import * as la from "../support/algebra.js";
import { expectError, MODELS, quiet } from "../support/calls.js";

const { Matrix, Moments, PPCA, SparseMatrix } = library;

const dense = [
  [0, 2, 0, 5],
  [0, 0, 0, 0],
  [7, 1, 0, 0],
];
const shape = { rows: 3, cols: 4 };
const tidy = { ...shape, values: [2, 5, 7, 1], indices: [1, 3, 0, 1], rowOffsets: [0, 2, 2, 4] };
const untidy = {
  ...shape,
  values: [4, 2, 1, 1, 7],
  indices: [3, 1, 3, 1, 0],
  rowOffsets: [0, 3, 3, 5],
};

describe("SparseMatrix", () => {
  test.each([
    ["dense rows", () => SparseMatrix.from(dense)],
    ["unsorted and repeated indices", () => SparseMatrix.from(untidy)],
    [
      "64-bit integers",
      () =>
        SparseMatrix.from({
          ...tidy,
          values: BigInt64Array.of(2n, 5n, 7n, 1n),
          indices: BigInt64Array.of(1n, 3n, 0n, 1n),
        }),
    ],
    [
      "triplets",
      () =>
        SparseMatrix.fromTriplets({
          ...shape,
          i: [2, 0, 2, 0, 0],
          j: [1, 3, 0, 1, 3],
          values: [1, 4, 7, 2, 1],
        }),
    ],
    [
      "compressed columns",
      () =>
        SparseMatrix.fromColumnCompressed({
          ...shape,
          values: [7, 1, 2, 5],
          indices: [2, 2, 0, 0],
          colOffsets: [0, 1, 3, 3, 4],
        }),
    ],
  ])("is made from %s", (_, make) => {
    expect(make().toJSON()).toEqual(tidy);
    expect(make().toArray()).toEqual(dense);
  });

  test("keeps floats and names", () => {
    const featureNames = ["a", "b", "c", "d"];
    const floats = Matrix.from(
      dense.map((row) => Float32Array.from(row)),
      { featureNames },
    );
    expect(SparseMatrix.from(floats).toDense()).toStrictEqual(floats);
  });

  test.each([
    [{ rowOffsets: [0, 2, 4] }, /rowOffsets has 3 entries, and must be an array of 4/],
    [{ rowOffsets: [1, 2, 2, 4] }, /rowOffsets\[0\] is 1, but rowOffsets must rise from 0 to 4/],
    [{ rowOffsets: [0, 3, 2, 4] }, /rowOffsets\[2\] is 2/],
    [{ rowOffsets: [0, 2, 2, 3] }, /rowOffsets\[3\] is 3/],
    [{ rowOffsets: [0, 2, 2, 5] }, /rowOffsets\[3\] is 5/],
    [{ indices: [1, 4, 0, 1] }, /indices\[1\] is 4, and must be a whole number from 0 to 3/],
    [{ indices: [1, 2 ** 32, 0, 1] }, /indices\[1\] is 4294967296/],
    [{ indices: [1, 1.5, 0, 1] }, /indices\[1\] is 1.5/],
    [{ indices: Int32Array.of(1, 3, -1, 1) }, /indices\[2\] is -1/],
    [{ indices: undefined }, /indices is undefined/],
    [{ cols: undefined }, /rows and cols must be whole numbers/],
  ])("with %j is refused, here and in a fit", (fault, message) => {
    expectError(() => new SparseMatrix({ ...tidy, ...fault }), "shape", message);
    expectError(() => library.PCA.fit({ ...tidy, ...fault }), "shape", message);
  });

  test("names a triplet that lies outside", () => {
    const triplets = { ...shape, i: [1, 3], j: [1, 1], values: [1, 1] };
    expectError(() => SparseMatrix.fromTriplets(triplets), "shape", /i\[1\] is 3/);
  });
});

describe("sparse rows as input", () => {
  const { x } = planted({ n: 300, d: 6, k: 2, noise: 0.6, source: "flat" });
  const clipped = new Matrix({
    ...x,
    data: x.data.map((value, at) => (at % 5 ? Math.abs(value) : 0)),
  });
  const sparse = SparseMatrix.from(clipped);

  test.each(MODELS)("give %s what dense rows give, in the worker too", async (name) => {
    const options = { nComponents: 2, ...quiet };
    const model = library[name].fit(sparse, options);
    la.expectClose(model.loadings, library[name].fit(clipped, options).loadings, 1e-2);
    la.expectClose(la.dense(model.transform(sparse)), la.dense(model.transform(clipped)), 1e-4);
    expect(await library[name].fitAsync(sparse, options)).toEqual(model);
  });

  test("go into Moments", () => {
    expect(new Moments().add(untidy)).toEqual(new Moments().add(dense));
  });

  test("are refused at once where they would be too large when dense", () => {
    const huge = SparseMatrix.fromTriplets({ rows: 1e5, cols: 1e5, i: [0], j: [0], values: [1] });
    expectError(() => PPCA.fit(huge), "too-large", /Made dense.*100000 × 100000/);
  });
});
