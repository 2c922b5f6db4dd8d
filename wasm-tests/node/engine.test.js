// Limits and long runs.
import * as library from "linear-factors";
import { describe, expect, test } from "vitest";
import { expectError, expectRejection, MODELS, quiet } from "../support/calls.js";
import { generator, mapEntries, matrix, planted } from "../../support/random.js";

const { ICA, inspect, PCA, PPCA, SFA, SparseCoding } = library;
const x = mapEntries(planted({ n: 60, d: 4, k: 1, source: "laplace" }).x, (value) => value + 20);

test("Eigen is vectorized in the build that ships", () => {
  expect(inspect().eigenSimd).toContain("SSE4.2");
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

test("mixed calls, good and bad, leak not a byte", async () => {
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
        await CALLS[i % CALLS.length](
          library[MODELS[Math.floor(i / CALLS.length) % MODELS.length]],
        );
      } catch (error) {
        if (!/^(LinearFactorsError|AbortError|Error)$/.test(error.name)) throw error;
      }
    }
    return inspect();
  }
  const everyPair = CALLS.length * MODELS.length;
  const warm = await run(2 * everyPair);
  expect(await run(10 * everyPair)).toEqual(warm);
});
