// Peak memory of a call beyond the caller's data, as the growth of a new process's resident set.
import * as library from "linear-factors";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { callsAt, SIZES, tableOf } from "./calls.js";
import { markdownTable } from "./timing.js";

const SIZE = { n: 200_000, d: 65, k: 3 };
const MEGABYTES = (SIZE.n * SIZE.d * 8) / 2 ** 20;
const CASES = [
  "PCA",
  "PPCA",
  "PPCA with gaps",
  "FactorAnalysis",
  "FactorAnalysis with gaps",
  "ICA",
  "SFA",
  "SparseCoding",
];
const self = fileURLToPath(import.meta.url);

/** Each prepares in the new process, and gives what is to be measured. */
const TASKS = {
  fit(name, method, threads) {
    const x = tableOf(SIZE);
    if (name.endsWith("gaps")) for (let i = 0; i < x.data.length; i += 97) x.data[i] = NaN;
    const options = { nComponents: SIZE.k, onWarning() {} };
    return async () => {
      await library.init({ threads: Number(threads) });
      await library[name.split(" ")[0]][method](x, options);
    };
  },
  call(name, sizeName) {
    const [owner, method, ...args] = callsAt(SIZES[sizeName])[name]();
    return () => owner[method](...args);
  },
};

async function measure(task, ...args) {
  await library.init({ threads: 1 });
  const action = TASKS[task](...args);
  writeFileSync("/proc/self/clear_refs", "5"); // Linux forgets the peak so far.
  const before = process.memoryUsage.rss();
  await action();
  // Not `resourceUsage`, whose peak is at least that of the parent process.
  const [, kilobytes] = /VmHWM:\s*(\d+)/.exec(readFileSync("/proc/self/status", "utf8"));
  return Math.max(0, kilobytes * 1024 - before) / 2 ** 20;
}

const inNewProcess = (...args) => Number(execFileSync(process.execPath, [self, ...args]));

/** In megabytes, with the result. */
export const peakOfCall = (name, sizeName) => inNewProcess("call", name, sizeName);

export function peakMemory() {
  const cell = (name, method, threads, factor) => {
    const megabytes = inNewProcess("fit", name, method, threads);
    return `${megabytes.toFixed(0)} MB${megabytes > factor * MEGABYTES + 32 ? " (**over**)" : ""}`;
  };
  const bound = (factor) => `(bound ${(factor * MEGABYTES + 32).toFixed(0)} MB)`;
  const header = [
    `Fit of 200,000 × 65 (${MEGABYTES.toFixed(0)} MB)`,
    `Sync ${bound(1.5)}`,
    `Async ${bound(2.5)}`,
    "Async, two threads",
  ];
  return {
    markdown: markdownTable(
      header,
      CASES.map((name) => [
        name,
        cell(name, "fit", 1, 1.5),
        ...[1, 2].map((threads) => cell(name, "fitAsync", threads, 2.5)),
      ]),
    ),
  };
}

if (process.argv[1] === self) process.stdout.write(String(await measure(...process.argv.slice(2))));
