// Start-up, small calls, the audio thread, the passes over the data, and a large dictionary.
import { ICA, Moments, PCA, SparseCoding } from "linear-factors";
import { LiveSeparator } from "linear-factors/audio";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { root } from "../scripts/lib/shell.js";
import { DOWNLOAD_BUDGETS, downloadBytes } from "../support/downloads.js";
import { generator, matrix, planted } from "../support/random.js";
import { babble, scene, simulatedResponses } from "../support/signals.js";
import { tableOf } from "./calls.js";
import { formatMs, markdownTable, time } from "./timing.js";

const iris = tableOf({ n: 150, d: 4, k: 2 }).toArray();
const row = (what, value, format, limit, { atLeast = false } = {}) => [
  what,
  format(value),
  `${atLeast ? "at least" : "at most"} ${format(limit)}`,
  value >= limit === atLeast ? "met" : "**missed**",
];

const downloadRows = () =>
  Object.entries(DOWNLOAD_BUDGETS).map(([entry, budget]) =>
    row(
      `Download of \`linear-factors${entry === "index" ? "" : `/${entry}`}\`: binary and scripts, brotli`,
      downloadBytes(join(root, "dist"), entry),
      (bytes) => `${(bytes / 1000).toFixed(0)} KB`,
      budget,
    ),
  );

function startUpMs() {
  const script = `const rows = ${JSON.stringify(iris)}, start = performance.now();
    const { init, PCA } = await import("linear-factors");
    await init();
    PCA.fit(rows);
    process.stdout.write(String(performance.now() - start));`;
  const once = () =>
    Number(execFileSync(process.execPath, ["--input-type=module", "-e", script], { cwd: root }));
  return Math.min(...Array.from({ length: 7 }, once));
}

async function abortMs() {
  const controller = new AbortController();
  let start;
  const onProgress = () => {
    start = performance.now();
    controller.abort();
  };
  await ICA.fitAsync(tableOf({ n: 20_000, d: 20, k: 2 }), {
    signal: controller.signal,
    onProgress,
  }).catch(() => {});
  return performance.now() - start;
}

/** 48 kHz stereo in render quanta, for a minute after five seconds of warm-up. */
function liveRows(mixing) {
  const sampleRate = 48_000;
  const responses = simulatedResponses({ angles: [-30, 40], spacing: 0.1, rt60: 0.15, sampleRate });
  const { channels } = scene(
    [1, 2].map((seed) => babble(5 * sampleRate, sampleRate, seed)),
    responses,
  );
  const blocks = Array.from({ length: channels[0].length / 128 }, (_, i) =>
    channels.map((channel) => channel.subarray(128 * i, 128 * (i + 1))),
  );
  const separator = new LiveSeparator({ sampleRate, mixing });
  const output = blocks[0].map((block) => block.slice());
  const times = new Float64Array(13 * blocks.length)
    .map((_, i) => {
      const start = performance.now();
      separator.process(blocks[i % blocks.length], output);
      return performance.now() - start;
    })
    .subarray(blocks.length)
    .sort();
  separator.close();
  return [
    row(
      `Live "${mixing}", 48 kHz stereo: times real time`,
      60_000 / times.reduce((a, b) => a + b),
      (value) => `${value.toFixed(0)}×`,
      10,
      { atLeast: true },
    ),
    row(
      `Live "${mixing}": 99.9th percentile of a render quantum`,
      times[Math.floor(0.999 * times.length)],
      formatMs,
      1,
    ),
  ];
}

/** Whole calls, copies included, against 70% of 52 GFLOP/s in float and of half that in double. */
async function passRows() {
  const { laplace } = generator(1);
  const [doubles, floats] = [Float64Array, Float32Array].map((Storage) =>
    matrix(20_000, 64, laplace, Storage),
  );
  const model = PCA.fit(floats);
  const sweeps = (maxIterations) =>
    time(() =>
      ICA.fit(floats, { algorithm: "fastica", tolerance: 0, maxIterations, onWarning() {} }),
    );
  const passes = [
    ["Covariance, double", 64 * 65, (await time(() => new Moments().add(doubles))).ms, 26],
    ["Projection, float", 2 * 64 * 64, (await time(() => model.transform(floats))).ms, 52],
    ["ICA sweep, float", 4 * 64 * 64, ((await sweeps(8)).ms - (await sweeps(2)).ms) / 6, 52],
  ];
  return passes.map(([what, flopsPerRow, ms, peak]) => {
    const format = (rate) => `${rate.toFixed(1)} GFLOP/s (${((100 * rate) / peak).toFixed(0)}%)`;
    return row(`${what}, 20,000 × 64`, (20_000 * flopsPerRow) / ms / 1e6, format, 0.7 * peak, {
      atLeast: true,
    });
  });
}

/** The defaults give 1,536 atoms. No peer learns so many in the time that a benchmark has. */
async function largeDictionaryRow() {
  const { x } = planted({ n: 5000, d: 768, k: 20, noise: 1, source: "laplace" });
  const { ms } = await time(() => SparseCoding.fit(x), { leastRuns: 1 });
  return row(
    "`SparseCoding.fit` of 5,000 × 768, 20 factors and noise, defaults",
    ms,
    formatMs,
    15_000,
  );
}

export async function budgets() {
  const model = PCA.fit(iris);
  const thousandRows = await time(() => {
    for (let i = 0; i < 1000; i++) model.transform(iris[0]);
  });
  const [sync, async] = [await time(() => PCA.fit(iris)), await time(() => PCA.fitAsync(iris))];
  const rows = [
    ...downloadRows(),
    row("`import`, `init()` and a PCA of 150 × 4 in a new process", startUpMs(), formatMs, 60),
    row("`transform` of one row of 4", thousandRows.ms / 1000, formatMs, 0.01),
    row("What a warm async call adds", async.ms - sync.ms, formatMs, 2),
    row("From abort to rejection", await abortMs(), formatMs, 100),
    ...liveRows("room"),
    ...liveRows("instantaneous"),
    ...(await passRows()),
    await largeDictionaryRow(),
  ];
  return { markdown: markdownTable(["What", "Measured", "Target", ""], rows) };
}
