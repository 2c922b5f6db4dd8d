// Data as other libraries hold it, made by those libraries themselves.
import "@tensorflow/tfjs-backend-cpu";
import * as tf from "@tensorflow/tfjs-core";
import * as arrow from "apache-arrow";
import fc from "fast-check";
import { ICA, Matrix, Moments, PCA, PPCA } from "linear-factors";
import ndarray from "ndarray";
import { Tensor } from "onnxruntime-common";
import { fileURLToPath } from "node:url";
import ts from "typescript";
import { describe, expect, test } from "vitest";
import { planted } from "../../support/random.js";
import { expectError } from "../support/calls.js";

tf.enableProdMode();
const rowsOf = (like) => Matrix.from(like).toArray();
const ROWS = [
  [1, 2, 3],
  [4, 5, 6],
];
const FLAT = ROWS.flat();

/** An Arrow table of `{ name: [type, values] }`. */
const tableOf = (columns) =>
  new arrow.Table(
    Object.fromEntries(
      Object.entries(columns).map(([name, [type, values]]) => [
        name,
        arrow.vectorFromArray(values, type),
      ]),
    ),
  );

describe("an Arrow table", () => {
  const TYPES = {
    float64: [new arrow.Float64(), fc.double({ noDefaultInfinity: true })],
    float32: [new arrow.Float32(), fc.float({ noDefaultInfinity: true })],
    float16: [new arrow.Float16(), fc.integer({ min: -99, max: 99 }).map((n) => n / 4)],
    int8: [new arrow.Int8(), fc.integer({ min: -128, max: 127 })],
    uint32: [new arrow.Uint32(), fc.nat(2 ** 32 - 1)],
    int64: [new arrow.Int64(), fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n)],
    uint64: [new arrow.Uint64(), fc.bigInt(0n, 2n ** 64n - 1n)],
    bool: [new arrow.Bool(), fc.boolean()],
  };

  test("gives its values and names, whatever its types, nulls, chunks and slice", () => {
    const cases = fc.subarray(Object.keys(TYPES), { minLength: 1 }).chain((names) => {
      const row = fc.tuple(...names.map((name) => fc.option(TYPES[name][1], { freq: 12 })));
      const chunks = fc.array(fc.array(row, { minLength: 1 }), { minLength: 1, maxLength: 3 });
      return fc.tuple(fc.constant(names), chunks, fc.nat(3));
    });
    const property = fc.property(cases, ([names, chunks, skipped]) => {
      const [first, ...others] = chunks.map((rows) =>
        tableOf(
          Object.fromEntries(
            names.map((name, j) => [name, [TYPES[name][0], rows.map((row) => row[j])]]),
          ),
        ),
      );
      const table = first.concat(...others).slice(skipped);
      const expected = chunks
        .flat()
        .slice(skipped)
        .map((row) => row.map((value) => Number(value ?? NaN)));
      expect(rowsOf(table)).toEqual(expected);
      expect(Matrix.from(table).featureNames).toEqual(names);
    });
    fc.assert(property, { seed: 14, numRuns: 150 });
  });

  test("is read from a file, as a record batch, and as records", () => {
    const made = tableOf({
      n: [new arrow.Int64(), [1n, null, -3n]],
      on: [new arrow.Bool(), [true, false, null]],
    });
    const table = arrow.tableFromIPC(arrow.tableToIPC(made));
    const expected = Matrix.from(
      [
        [1, 1],
        [NaN, 0],
        [-3, NaN],
      ],
      { featureNames: ["n", "on"] },
    );
    expect(Matrix.from(table)).toEqual(expected);
    expect(Matrix.from(table.batches[0])).toEqual(expected);
    expect(Matrix.fromRecords(table.toArray())).toEqual(expected);
  });

  test("gives the values of decimals, of dictionaries and of a column of nulls", () => {
    const words = new Uint32Array(BigInt64Array.of(12345n, 0n, -50n, -1n).buffer);
    const table = new arrow.Table({
      price: arrow.makeVector(arrow.makeData({ type: new arrow.Decimal(2, 10), data: words })),
      level: arrow.vectorFromArray(
        [7.5, null],
        new arrow.Dictionary(new arrow.Float64(), new arrow.Int32()),
      ),
      none: arrow.vectorFromArray([null, null], new arrow.Null()),
    });
    expect(rowsOf(table)).toEqual([
      [123.45, 7.5, NaN],
      [-0.5, NaN, NaN],
    ]);
  });

  test("is floats only if every column is", () => {
    const single = [new arrow.Float32(), [1, null]];
    expect(Matrix.from(tableOf({ a: single, b: single })).data).toBeInstanceOf(Float32Array);
    const mixed = tableOf({ a: single, b: [new arrow.Int32(), [2 ** 24 + 1, 0]] });
    expect(Matrix.from(mixed).get(0, 1)).toBe(2 ** 24 + 1);
  });

  test("is refused for a column of text or dates, by its name", () => {
    const table = arrow.tableFromArrays({ a: [1, 2], label: ["x", "y"], day: [new Date(0), null] });
    expectError(() => PCA.fit(table), "non-finite", /Column "label" has the type.*Utf8.*select/);
    expectError(() => PCA.fit(table.select(["a", "day"])), "non-finite", /Column "day"/);
    expect(PCA.fit(table.select(["a"])).featureNames).toEqual(["a"]);
  });

  test("has its nulls filled by a model of gaps, and named by the others", () => {
    const table = arrow.tableFromArrays({ a: [1, 2, 3, 4, 5], b: [2.1, 3.9, null, 8.1, 9.9] });
    expect(PPCA.fit(table, { nComponents: 1 }).impute(table).get(2, 1)).toBeCloseTo(6, 1);
    expectError(() => PCA.fit(table), "non-finite", /Row 2, column "b" is missing/);
  });
});

describe("an ONNX Runtime tensor", () => {
  test.each(["float32", "float64", "int8", "uint16", "int32", "int64", "uint64"])(
    "of %s gives its rows",
    (type) => {
      const matrix = Matrix.from(new Tensor(type, FLAT, [2, 3]));
      expect(matrix.toArray()).toEqual(ROWS);
      expect(matrix.data).toBeInstanceOf(type === "float32" ? Float32Array : Float64Array);
    },
  );

  test("of booleans or of halves gives their values, not their bits", () => {
    expect(rowsOf(new Tensor("bool", [true, false], [1, 2]))).toEqual([[1, 0]]);
    const bits = Uint16Array.of(0x3c00, 0xc100, 0x7bff, 0x0001, 0x7e00, 0xfc00);
    expect(rowsOf(new Tensor("float16", bits, [6]))).toEqual([
      [1, -2.5, 65504, 2 ** -24, NaN, -Infinity],
    ]);
  });

  test("may have further dimensions of size 1, and no others", () => {
    const shaped = (...dims) => new Tensor("float32", FLAT, dims);
    expect(rowsOf(shaped(1, 2, 3))).toEqual(ROWS);
    expect(rowsOf(shaped(2, 3, 1, 1))).toEqual(ROWS);
    expect(rowsOf(shaped(1, 6, 1, 1))).toEqual([FLAT]);
    const cube = new Tensor("float32", new Float32Array(8), [2, 2, 2]);
    expectError(() => Matrix.from(cube), "shape", /shape is \[2,2,2\]\. Reshape/);
  });

  test("is refused if it holds text or packed values, or is disposed", () => {
    expectError(() => Matrix.from(new Tensor(["a", "b"])), "non-finite", /column 0 is "a"/);
    const packed = new Tensor("uint4", Uint8Array.of(0x21), [1, 2]);
    expectError(() => Matrix.from(packed), "shape", /1 values, which do not fit \[1,2\]/);
    const tensor = new Tensor("float32", FLAT, [2, 3]);
    tensor.dispose();
    expectError(() => Matrix.from(tensor), "shape", /cannot be read.*disposed/);
  });
});

describe("an ndarray", () => {
  test("gives what its get gives, through any view", () => {
    const [edge, step] = [fc.nat(3), fc.constantFrom(1, 1, 2, -1, -3)];
    const storage = fc.constantFrom(Array, Float64Array, Float32Array, Int16Array);
    const property = fc.property(
      storage,
      fc.tuple(edge, edge),
      fc.tuple(edge, edge),
      fc.tuple(step, step),
      fc.boolean(),
      (Storage, low, cut, steps, transposed) => {
        const values = Storage.from({ length: 2 * 8 * 7 }, (_, i) => i);
        const part = ndarray(values, [2, 8, 7])
          .pick(1)
          .hi(8 - cut[0], 7 - cut[1]);
        const stepped = part.lo(...low).step(...steps);
        const view = transposed ? stepped.transpose(1, 0) : stepped;
        const expected = Array.from({ length: view.shape[0] }, (_, i) =>
          Array.from({ length: view.shape[1] }, (_, j) => view.get(i, j)),
        );
        expect(rowsOf(view)).toEqual(expected);
        expect(rowsOf(view.pick(0))).toEqual([expected[0]]);
      },
    );
    fc.assert(property, { seed: 14, numRuns: 300 });
  });

  test("is known by its form, which may be column-major", () => {
    const data = [1, 4, 2, 5, 3, 6];
    expect(rowsOf({ data: FLAT, shape: [2, 3] })).toEqual(ROWS);
    expect(rowsOf({ data: [0, ...FLAT], shape: [2, 3], offset: 1 })).toEqual(ROWS);
    expect(rowsOf({ data, shape: [2, 3], strides: [1, 2] })).toEqual(ROWS);
    expect(rowsOf({ data, shape: [2, 3], fortranOrder: true })).toEqual(ROWS);
  });

  test.each([
    [[4, 1], 0],
    [[3, 1], 1],
    [[-3, 1], 2],
    [[3, 0.5], 0],
  ])("is refused if the stride %j and the offset %i leave its data", (stride, offset) => {
    expectError(() => Matrix.from(ndarray(FLAT, [2, 3], stride, offset)), "shape", /do not fit/);
  });
});

describe("a TensorFlow.js tensor", () => {
  test("gives its rows, of any real type", () => {
    expect(Matrix.from(tf.tensor2d(ROWS)).data).toEqual(Float32Array.from(FLAT));
    expect(rowsOf(tf.transpose(tf.transpose(tf.tensor2d(ROWS, [2, 3], "int32"))))).toEqual(ROWS);
    expect(rowsOf(tf.slice(tf.tensor2d(ROWS), [1, 0]))).toEqual([ROWS[1]]);
    expect(rowsOf(tf.tensor1d([true, false], "bool"))).toEqual([[1, 0]]);
  });

  test("is refused if it is complex or disposed", () => {
    expectError(() => Matrix.from(tf.complex(ROWS, ROWS)), "shape", /12 values/);
    const tensor = tf.tensor2d(ROWS);
    tensor.dispose();
    expectError(() => Matrix.from(tensor), "shape", /cannot be read.*disposed/);
  });
});

describe("rows that cross in several batches", () => {
  const [n, d] = [150_001, 4];
  const values = Matrix.from(planted({ n, d, k: 2, noise: 0.5 }).x).data.map((value) =>
    Math.round(100 * value),
  );
  const x = new Matrix({ data: values, rows: n, cols: d });
  const columns = Array.from({ length: d }, (_, j) => x.column(j));
  const byColumn = new Float64Array(n * d);
  columns.forEach((column, j) => byColumn.set(column, j * n));
  const table = arrow.tableFromArrays({ ...columns });

  test.each([
    ["an Arrow table", table.slice(0, 70_000).concat(table.slice(70_000))],
    ["a transposed ndarray", ndarray(byColumn, [d, n]).transpose(1, 0)],
    ["a tensor of BigInts", new Tensor("int64", BigInt64Array.from(values, BigInt), [n, d])],
  ])("give the same bits from %s, sync and async", async (_, form) => {
    const model = PCA.fit(x);
    const bytes = ({ data }) => Buffer.from(data.buffer);
    expect(PCA.fit(form).loadings).toEqual(model.loadings);
    expect((await PCA.fitAsync(form)).loadings).toEqual(model.loadings);
    expect(new Moments().add(form).mean).toEqual(new Moments().add(x).mean);
    expect(bytes(model.transform(form)).equals(bytes(model.transform(x)))).toBe(true);
  });
});

test("booleans and BigInts are numbers, in every form", () => {
  const expected = [
    [1, 2],
    [0, -3],
  ];
  const forms = [
    [
      [true, 2n],
      [false, -3n],
    ],
    [BigInt64Array.of(1n, 2n), BigInt64Array.of(0n, -3n)],
    { data: BigInt64Array.of(1n, 2n, 0n, -3n), rows: 2, cols: 2 },
    Matrix.fromColumns([[true, false], BigInt64Array.of(2n, -3n)]),
    Matrix.fromRecords([
      { a: true, b: 2n },
      { a: false, b: -3n },
    ]),
  ];
  for (const form of forms) expect(rowsOf(form)).toEqual(expected);
  expect(rowsOf(BigUint64Array.of(1n, 2n))).toEqual([[1, 2]]);
  const model = ICA.fromParameters({ loadings: [[1]] });
  expect(model.correlate([[5], [2], [5]], [true, false, true])[0]).toBeCloseTo(1, 12);
});

test("strict TypeScript takes those forms, and reaches each result's ArrayBuffer", () => {
  const file = fileURLToPath(new URL("ecosystem.ts", import.meta.url));
  const program = ts.createProgram([file], {
    strict: true,
    skipLibCheck: true,
    module: ts.ModuleKind.NodeNext,
    target: ts.ScriptTarget.ES2022,
    types: [],
  });
  const faults = program.getSemanticDiagnostics(program.getSourceFile(file));
  expect(faults.map((fault) => ts.flattenDiagnosticMessageText(fault.messageText, " "))).toEqual(
    [],
  );
});
