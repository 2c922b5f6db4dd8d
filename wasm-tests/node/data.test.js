import { Matrix, PCA, SparseCoding, SparseMatrix } from "linear-factors";
import { runInNewContext } from "node:vm";
import { describe, expect, test } from "vitest";
import { expectError } from "../support/calls.js";

describe("Matrix", () => {
  const matrix = Matrix.from([
    [1, 2, 3],
    [4, null, 6],
  ]);

  test("reads entries, rows and columns as copies", () => {
    expect([matrix.get(1, 2), [...matrix.row(1)], [...matrix.column(0)]]).toEqual([
      6,
      [4, NaN, 6],
      [1, 4],
    ]);
    matrix.row(0)[0] = 9;
    expect(matrix.toArray()[0]).toEqual([1, 2, 3]);
    expectError(() => matrix.get(2, 0), "shape", /no row 2/);
  });

  test("iterates over copies of its rows", () => {
    expect(Array.from(matrix)).toEqual([matrix.row(0), matrix.row(1)]);
    const [first] = matrix;
    first[0] = 9;
    expect(matrix.get(0, 0)).toBe(1);
  });

  test("gives records, by its names, by others or by the columns' numbers", () => {
    const named = Matrix.from(matrix, { featureNames: ["a", "__proto__", "c"] });
    expect(Object.entries(named.toRecords()[0])).toEqual([
      ["a", 1],
      ["__proto__", 2],
      ["c", 3],
    ]);
    expect(Matrix.fromRecords(named.toRecords())).toEqual(named);
    expect(named.toRecords(["x", "y", "z"])[1]).toEqual({ x: 4, y: NaN, z: 6 });
    expect(matrix.toRecords()[0]).toEqual({ 0: 1, 1: 2, 2: 3 });
    expectError(() => matrix.toRecords(["x", "y", "x"]), "shape", /Two columns are named "x"/);
    expectError(() => matrix.toRecords(["x"]), "shape", /must be 3 strings/);
  });

  test("survives JSON, gaps included", () => {
    expect(Matrix.from(JSON.parse(JSON.stringify(matrix)))).toEqual(matrix);
  });

  test("is made from columns, as floats only if all are floats", () => {
    const floats = Matrix.fromColumns([Float32Array.of(1, 2), Float32Array.of(3, 4)]);
    expect(floats.data).toEqual(Float32Array.of(1, 3, 2, 4));
    expect(Matrix.fromColumns([Int16Array.of(1, 2), [3, null]]).data).toEqual(
      Float64Array.of(1, 3, 2, NaN),
    );
    expectError(() => Matrix.fromColumns([[1, 2], [3]]), "shape", /Column 1 has 1 values/);
    expectError(
      () =>
        Matrix.fromColumns([
          [1, 2],
          ["x", 3],
        ]),
      "non-finite",
      /Row 0, column 1 is "x"/,
    );
  });

  test("is made from records, with their numeric strings and missing cells", () => {
    const records = [
      { a: " 1.5e1 ", b: "NA", label: "x" },
      { a: "", b: -2, label: "y" },
      { b: ".5" },
    ];
    const read = Matrix.fromRecords(records, ["b", "a"]);
    expect([read.featureNames, [...read.data]]).toEqual([
      ["b", "a"],
      [NaN, 15, -2, NaN, 0.5, NaN],
    ]);
    expectError(() => Matrix.fromRecords(records), "non-finite", /Row 0, column "label" is "x"/);
    expectError(() => Matrix.fromRecords(records, ["c"]), "shape", /No record has the key "c"/);
    expectError(() => PCA.fit(records), "shape", /Matrix\.fromRecords/);
  });

  test.each(["1,5", "0x10", "12 kg", "Infinity", new Date(0)])(
    "does not guess at the cell %o",
    (cell) => {
      expectError(() => Matrix.fromRecords([{ a: cell }]), "non-finite", /Row 0, column "a"/);
    },
  );

  test("takes arrays from another realm, and parts of larger buffers", async () => {
    const foreign = runInNewContext(
      "[Float32Array.of(1, 2), Float32Array.of(3, 5), Float32Array.of(0, 1)]",
    );
    expect(PCA.fit(foreign).transform(foreign).data).toBeInstanceOf(Float32Array);
    const data = Buffer.from([9, 1, 2, 3, 5, 0, 1, 9]).subarray(1, 7);
    expect((await PCA.fitAsync({ data, rows: 3, cols: 2 })).mean).toEqual(PCA.fit(foreign).mean);
    expect(data).toHaveLength(6);
  });

  test("refuses a shape that its data does not have", () => {
    expectError(
      () => Matrix.from({ data: [1, 2, 3], rows: 2, cols: 2 }),
      "shape",
      /3 values.*need 4/,
    );
    expectError(() => Matrix.from("1,2"), "shape", /got "1,2"/);
  });
});

describe("SparseMatrix", () => {
  const parts = {
    rows: 2,
    cols: 3,
    values: Float64Array.of(5, 7),
    indices: Int32Array.of(0, 2),
    rowOffsets: Int32Array.of(0, 0, 2),
  };

  test("expands to its dense form", () => {
    expect(new SparseMatrix(parts).toArray()).toEqual([
      [0, 0, 0],
      [5, 0, 7],
    ]);
  });

  test("survives JSON", () => {
    expect(new SparseMatrix(JSON.parse(JSON.stringify(new SparseMatrix(parts))))).toEqual(
      new SparseMatrix(parts),
    );
  });

  test("is checked before it is decoded", () => {
    const model = SparseCoding.fromParameters({ loadings: [[1, 2, 3]] });
    expect([...model.inverseTransform(parts).data]).toEqual([0, 26]);
    expectError(
      () => model.inverseTransform({ ...parts, indices: Int32Array.of(0, 3) }),
      "shape",
      /indices\[1\] is 3/,
    );
  });
});
