// The worker: its line of calls, aborts, failures and threads.
import {
  FactorAnalysis,
  ICA,
  init,
  NMF,
  PCA,
  PPCA,
  SFA,
  SparseCoding,
  SparseMatrix,
} from "linear-factors";
import { separate, separateAsync } from "linear-factors/audio";
import { SparseAutoencoder, VariationalAutoencoder } from "linear-factors/autoencoders";
import { denoise, denoiseAsync, extractPatchesAsync } from "linear-factors/image";
import { availableParallelism } from "node:os";
import { resolve } from "node:path";
import { beforeEach, describe, expect, test } from "vitest";
import * as la from "../support/algebra.js";
import { expectRejection, quiet, suited } from "../support/calls.js";
import { inNewProcess } from "../support/process.js";
import { watchWorkers } from "../support/workers.js";
import { readPng, samplePath } from "../../support/files.js";
import { crop, withNoise } from "../../support/images.js";
import { asFloats, generator, matrix, planted, withGaps } from "../../support/random.js";
import { babble, scene, simulatedResponses } from "../../support/signals.js";

const { x } = planted({ n: 500, d: 5, k: 2, source: "laplace" });
const noise = matrix(3000, 16, generator(1).normal);

/** A fit that runs until it is stopped. `started` resolves at its first iteration. */
function endless(options) {
  let onProgress;
  const started = new Promise((resolve) => (onProgress = resolve));
  const done = ICA.fitAsync(noise, {
    algorithm: "fastica",
    contrast: "kurtosis",
    deflation: true,
    tolerance: 0,
    maxIterations: 2e9,
    onProgress,
    ...options,
  });
  return { started, done };
}

describe("an async call", () => {
  test("packs its input before it returns", async () => {
    const [rows, data] = [x.toArray(), x.data.slice()];
    const fits = [PCA.fitAsync(rows), PCA.fitAsync({ ...x, data })];
    rows[0].fill(1e6);
    data.fill(0);
    expect(await Promise.all(fits)).toEqual([PCA.fit(x), PCA.fit(x)]);
  });

  test("keeps calls apart that reuse the memory of an earlier one", async () => {
    const model = PCA.fit(x);
    const inputs = [1, 2, 3].map((seed) => matrix(500, 5, generator(seed).normal));
    await model.transformAsync(x);
    const results = await Promise.all(
      [...inputs, asFloats(x)].map((rows) => model.transformAsync(rows)),
    );
    results.push(await model.transformAsync(x));
    expect(results).toEqual([...inputs, asFloats(x), x].map((rows) => model.transform(rows)));
  });

  test("rejects with the signal's reason, whether running or waiting, and spares the others", async () => {
    const [running, waiting] = [new AbortController(), new AbortController()];
    const { started, done } = endless({ signal: running.signal });
    const queued = PCA.fitAsync(x, { signal: waiting.signal });
    const spared = PCA.fitAsync(x);
    await started;
    waiting.abort("waiting");
    await expect(queued).rejects.toBe("waiting");
    running.abort("running");
    await expect(done).rejects.toBe("running");
    expect(await spared).toEqual(PCA.fit(x));
    await expect(PCA.fitAsync(x, { signal: running.signal })).rejects.toBe("running");
  });

  test("that is aborted before it is posted leaves the warm worker alone", async () => {
    const { workers } = watchWorkers();
    await PCA.fitAsync(x);
    const controller = new AbortController();
    const aborted = PCA.fitAsync(x, { signal: controller.signal });
    controller.abort("early");
    await expect(aborted).rejects.toBe("early");
    await PCA.fitAsync(x);
    expect(workers).toHaveLength(1);
  });

  test("is not disturbed by an abort after its end", async () => {
    const controller = new AbortController();
    await PCA.fitAsync(x, { signal: controller.signal });
    const next = PCA.fitAsync(x);
    controller.abort();
    expect(await next).toEqual(PCA.fit(x));
  });

  test("rejects with what its callback throws", async () => {
    const failure = new RangeError("from the callback");
    const onProgress = () => {
      throw failure;
    };
    await expect(endless({ onProgress }).done).rejects.toBe(failure);
    expect(() => ICA.fit(x, { onProgress })).toThrow(failure);
    expect(await PCA.fitAsync(x)).toEqual(PCA.fit(x));
  });

  test("gives snapshots that work at once, and its warnings on the caller's thread", async () => {
    const [snapshots, warnings] = [[], []];
    const model = await ICA.fitAsync(noise, {
      onProgress: ({ snapshot }) => snapshots.push(snapshot()),
      onWarning: (warning) => warnings.push(warning),
    });
    la.expectFinite(snapshots[0].transform(noise));
    expect(snapshots.length).toBeLessThan(model.report.iterations);
    expect(warnings).toEqual(model.report.warnings);
    expect(warnings.map(({ code }) => code)).toContain("gaussian-sources");
  });

  test("rejects when its worker dies, and the next gets a new one", async () => {
    const { workers } = watchWorkers();
    const { started, done } = endless();
    const spared = PCA.fitAsync(x);
    await started;
    workers[0].terminate();
    await expectRejection(done, "not-initialized", /worker stopped/);
    expect(await spared).toEqual(PCA.fit(x));
  });
});

test("a large worker is retired once it is idle, and a small one is kept", async () => {
  const { workers } = watchWorkers();
  await extractPatchesAsync({ width: 8, height: 8, data: new Uint8Array(64) });
  await PCA.fitAsync({ data: new Float64Array(9e6).fill(1, 0, 3), rows: 3e6, cols: 3 });
  const [small, large] = workers;
  await new Promise((exited) => large.on("exit", exited));
  expect(small.threadId).not.toBe(-1);
  expect(await PCA.fitAsync(x)).toEqual(PCA.fit(x));
});

/** The tests are always built with threads, so only a machine with one core may skip. */
async function useThreads(threads, skip) {
  const offered = (await init({ threads })).threads;
  skip(offered !== threads && availableParallelism() === 1);
  expect(offered, "threads on offer; build with --threads").toBe(threads);
}

test.for([
  ["trap", /unreachable/],
  ["exit", /it exited/],
])(
  "a helper thread's %s fails the call, and the next one works",
  async ([death, why], { skip }) => {
    await useThreads(2, skip);
    const script = `
    import { init, SparseCoding } from "linear-factors";
    await init({ threads: 2 });
    const data = Float64Array.from({ length: 160_000 }, (_, i) => Math.sin(i * i));
    const fit = (options) => SparseCoding.fitAsync({ data, rows: 10_000, cols: 16 }, options);
    await fit({ maxIterations: 1e6, tolerance: 0, method: "batch" }).catch((error) => console.log(error.message));
    console.log((await fit({ maxIterations: 1, onWarning() {} })).nSamples);`;
    const preload = JSON.stringify(resolve("wasm-tests/fixtures/kill-helper.cjs"));
    const [message, rows] = inNewProcess(script, {
      NODE_OPTIONS: `--require ${preload}`,
      HELPER_DEATH: death,
    });
    expect(message).toMatch(/one of its threads died/);
    expect(message).toMatch(why);
    expect(rows).toBe("10000");
  },
);

describe.each([1, 2, 5])(
  "with init({ threads: %i }), a large async call gives the sync call's bits",
  (threads) => {
    beforeEach(({ skip }) => useThreads(threads, skip));
    const expectSame = async (sync, async) => {
      const { replies } = watchWorkers();
      const helpersRan = () => replies.at(-1).itemsDoneByHelpers > 0;
      const expected = sync();
      // On a busy machine, a call can end before the system has given any helper a turn.
      do expect(await async()).toEqual(expected);
      while (threads > 1 && !helpersRan());
      expect(helpersRan(), "whether helpers ran").toBe(threads > 1);
    };
    const rows = (n, d) => planted({ n, d, k: 6, source: "laplace" }).x;

    test.each([
      ["PCA", PCA, () => rows(50_000, 64), { nComponents: 5 }],
      ["wide PCA", PCA, () => rows(100, 17_000), { nComponents: 5 }],
      ["PCA by Lanczos", PCA, () => rows(3300, 500), { nComponents: 3 }],
      ["PCA of floats", PCA, () => asFloats(rows(8000, 400)), { nComponents: 40 }],
      ["robust PCA", PCA, () => rows(50_000, 32), { nComponents: 3, robust: true }],
      ["sparse PCA", PCA, () => SparseMatrix.from(rows(4000, 280)), { nComponents: 3 }],
      ["SFA", SFA, () => rows(50_000, 32), {}],
      ["PPCA", PPCA, () => withGaps(rows(14_000, 40), 0.1), { nComponents: 6 }],
      ["FactorAnalysis", FactorAnalysis, () => rows(50_000, 64), quiet],
      ["ICA", ICA, () => rows(70_000, 8), { nComponents: 6 }],
      ["SparseCoding", SparseCoding, () => rows(9000, 16), { maxIterations: 20, ...quiet }],
      ["NMF", NMF, () => suited("NMF", rows(7000, 40)), { maxIterations: 6, ...quiet }],
      [
        "NMF of counts",
        NMF,
        () => suited("NMF", rows(7000, 40)),
        { loss: "poisson", nComponents: 3, maxIterations: 2, ...quiet },
      ],
      ["SparseAutoencoder", SparseAutoencoder, () => rows(1000, 64), { epochs: 2 }],
      ["VariationalAutoencoder", VariationalAutoencoder, () => rows(2000, 280), { epochs: 1 }],
    ])("for %s", (_, Model, make, options) => {
      const data = make();
      return expectSame(
        () => Model.fit(data, options).toJSON(),
        async () => (await Model.fitAsync(data, options)).toJSON(),
      );
    });

    test("for denoising", () => {
      const image = withNoise(crop(readPng(samplePath("camera.png")), 200, 100, 80, 80), 20);
      return expectSame(
        () => denoise(image),
        () => denoiseAsync(image),
      );
    });

    test("for a room", () => {
      const responses = simulatedResponses({
        angles: [-30, 40],
        spacing: 0.1,
        rt60: 0.12,
        sampleRate: 16_000,
      });
      const { channels } = scene(
        [1, 2].map((seed) => babble(140_000, 16_000, seed)),
        responses,
      );
      const options = { sampleRate: 16_000 };
      return expectSame(
        () => separate(channels, options),
        () => separateAsync(channels, options),
      );
    });
  },
);

test("threads do not hoard the blocks that a long loop frees", async ({ skip }) => {
  await useThreads(2, skip);
  const rows = matrix(100_000, 26, generator(1).flat); // Each block of it expands to over 1 MB.
  const before = process.memoryUsage.rss();
  await SFA.fitAsync(rows, { degree: 2, nComponents: 1 });
  expect(process.memoryUsage.rss() - before).toBeLessThan(300e6);
});
