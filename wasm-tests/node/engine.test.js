// Loading, limits and long runs.
import * as library from "linear-factors";
import { execFileSync } from "node:child_process";
import { stripVTControlCharacters } from "node:util";
import { describe, expect, test } from "vitest";
import { expectError, expectRejection, MODELS, quiet } from "../support/calls.js";
import { generator, matrix, planted } from "../../support/random.js";

const { ICA, inspect, PCA, PPCA, SFA, SparseCoding } = library;
const { x } = planted({ n: 60, d: 4, k: 1, source: "laplace" });

/** What a script prints in a new process, which must end by itself. */
function inNewProcess(script) {
  const imports =
    'import { init, loadModel, Matrix, PCA } from "linear-factors"; const rows = [[0, 0], [2, 0]];';
  const output = execFileSync(process.execPath, ["--input-type=module", "-e", imports + script], {
    encoding: "utf8",
    timeout: 50_000,
  });
  return stripVTControlCharacters(output).trim().split("\n");
}

test("Eigen is vectorized in the build that ships", () => {
  expect(inspect().eigenSimd).toContain("SSE4.2");
});

describe("init", () => {
  test("is needed by sync calls, and not by Matrix, loadModel or async calls", () => {
    const saved = JSON.stringify(PCA.fit(x));
    const script = `
      console.log(Matrix.from(rows).rows, loadModel(${saved}).nComponents);
      try { PCA.fit(rows); } catch (error) { console.log(error.code); }
      console.log((await PCA.fitAsync(rows)).transform([3, 0]).get(0, 0));`;
    expect(inNewProcess(script)).toEqual(["2 4", "not-initialized", "2"]);
  });

  test("takes a binary's bytes, after a failure too, and can be called twice", () => {
    const script = `
      await init({ wasm: () => "no-such-file.wasm" }).catch((error) => console.log(error.code));
      const bytes = process.getBuiltinModule("fs").readFileSync("dist/simd.wasm");
      console.log(JSON.stringify([await init({ wasm: { "simd.wasm": bytes } }), await init({ threads: 1 })]));`;
    const result = { build: "simd", threads: 1 };
    expect(inNewProcess(script)).toEqual(["not-initialized", JSON.stringify([result, result])]);
  });

  test("says so when the engine has no SIMD", () => {
    const script =
      "WebAssembly.validate = () => false; await init().catch((error) => console.log(error.message));";
    expect(inNewProcess(script)[0]).toMatch(/needs WebAssembly with SIMD/);
  });
});

describe("past a limit of size", () => {
  test.each(MODELS)(
    "%s refuses the data at once, points to Moments, and works afterwards",
    async (name) => {
      const huge = new Array(3_000_000).fill(new Float64Array(100));
      expectError(() => library[name].fit(huge), "too-large", /1 GiB.*Moments/);
      await expectRejection(library[name].fitAsync(huge), "too-large", /Moments/);
      expect(library[name].fit(x, { nComponents: 1, ...quiet }).nComponents).toBe(1);
    },
  );

  test("a model or a result that would be too large is refused", () => {
    const rows = matrix(300, 120, generator(1).normal);
    expectError(() => SFA.fit(rows, { degree: 2 }), "too-large", /7380 × 7380/);
    expectError(() => SparseCoding.fit(rows, { nComponents: 1e6 }), "too-large", /atoms/);
    expectError(() => PPCA.fit(x).sample(1e9), "too-large", /sample/);
  });
});

test("a result stays right while later calls grow the heap", () => {
  const scores = PCA.fit(x).transform(x);
  const [copy, { heapBytes }] = [scores.data.slice(), inspect()];
  SFA.fit(matrix(heapBytes / 8, 2, generator(2).normal));
  expect(inspect().heapBytes).toBeGreaterThan(heapBytes);
  expect(scores.data).toEqual(copy);
});

test("a callback may call the library", () => {
  const nested = ICA.fit(x, {
    ...quiet,
    onProgress: ({ snapshot }) => PCA.fit(snapshot().transform(x)),
  });
  expect(nested).toEqual(ICA.fit(x, quiet));
});

test("ten thousand mixed calls leave the heap no larger", async () => {
  const thrower = () => {
    throw new Error("from a callback");
  };
  const spoilt = (value) => x.toArray().with(30, [1, 2, value, 4]);
  const CALLS = [
    (Model) => Model.fit(x, { nComponents: 1, ...quiet }).transform(x),
    (Model) => Model.fit(spoilt(Infinity)),
    (Model) => Model.fit(spoilt("text")),
    (Model) => Model.fit(x, { nComponents: 1e6 }),
    (Model) => Model.fit(x, { onProgress: thrower, onWarning: thrower }),
    (Model) => Model.fitAsync(x, { nComponents: 1, ...quiet }),
    (Model) => {
      const controller = new AbortController();
      const fitting = Model.fitAsync(x, { signal: controller.signal });
      controller.abort();
      return fitting;
    },
  ];
  async function run(count) {
    for (let i = 0; i < count; i++) {
      try {
        await CALLS[i % CALLS.length](library[MODELS[i % MODELS.length]]);
      } catch (error) {
        if (!/^(LinearFactorsError|AbortError|Error)$/.test(error.name)) throw error;
      }
    }
    return inspect();
  }
  const warm = await run(84);
  expect(await run(10_000)).toEqual(warm);
}, 240_000);
