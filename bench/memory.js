// Peak memory of each fit beyond the caller's data, as the growth of a new process's resident set.
import * as library from "linear-factors";
import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { tableOf } from "./calls.js";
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

async function measure(name, method) {
  await library.init({ threads: 1 });
  const x = tableOf(SIZE);
  if (name.endsWith("gaps")) for (let i = 0; i < x.data.length; i += 97) x.data[i] = NaN;
  const before = process.memoryUsage.rss();
  await library[name.split(" ")[0]][method](x, { nComponents: SIZE.k, onWarning() {} });
  return (process.resourceUsage().maxRSS * 1024 - before) / 2 ** 20;
}

export function peakMemory() {
  const cell = (name, method, factor) => {
    const megabytes = Number(execFileSync(process.execPath, [self, name, method]));
    return `${megabytes.toFixed(0)} MB${megabytes > factor * MEGABYTES + 32 ? " (**over**)" : ""}`;
  };
  const bound = (factor) => `(bound ${(factor * MEGABYTES + 32).toFixed(0)} MB)`;
  const header = [
    `Fit of 200,000 × 65 (${MEGABYTES.toFixed(0)} MB)`,
    `Sync ${bound(1.5)}`,
    `Async ${bound(2.5)}`,
  ];
  return {
    markdown: markdownTable(
      header,
      CASES.map((name) => [name, cell(name, "fit", 1.5), cell(name, "fitAsync", 2.5)]),
    ),
  };
}

if (process.argv[1] === self) process.stdout.write(String(await measure(...process.argv.slice(2))));
