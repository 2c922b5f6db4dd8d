// Changes the number of threads, aborts a fit that reports no progress, and must then exit.
import { init, SparseCoding } from "linear-factors";

const data = Float64Array.from({ length: 160_000 }, (_, i) => Math.sin(i * i));
const fit = (options) =>
  SparseCoding.fitAsync({ data, rows: 10_000, cols: 16 }, { onWarning() {}, ...options });
const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

const firstLoadings = new Set();
for (const threads of [1, 3, 2]) {
  await init({ threads });
  firstLoadings.add((await fit({ maxIterations: 3 })).loadings.data[0]);
}

const signal = AbortSignal.timeout(1000);
const endless = { method: "batch", maxIterations: 1e6, tolerance: 0, signal };
const ending = await fit(endless).catch((error) => error.name);
await sleep(500);
const before = process.cpuUsage().user;
await sleep(1000);
const isIdle = process.cpuUsage().user - before < 100_000;
console.log(JSON.stringify({ distinctResults: firstLoadings.size, ending, isIdle }));
