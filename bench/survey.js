// The calls of calls.js in Node, Chromium and Firefox, beside scikit-learn where it has the same call.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { chromiumPath, firefoxPath } from "../scripts/lib/browsers.js";
import { root } from "../scripts/lib/shell.js";
import { ISOLATED, outcomeAt, serve } from "../wasm-tests/support/browsers.js";
import { surveyCalls, tableOf } from "./calls.js";
import { python } from "./peers/native.js";
import { formatMs, markdownTable } from "./timing.js";

const WITH_PEERS = [
  "PCA.fit",
  "PCA transform",
  "PCA inverseTransform",
  "PPCA score",
  "FactorAnalysis.fit",
  "FactorAnalysis transform",
  "ICA.fit",
];

const PAGE = `<!doctype html><title>Benchmark</title>
<script type="importmap">${JSON.stringify({
  imports: {
    "linear-factors": "/dist/index.js",
    "linear-factors/audio": "/dist/audio.js",
    "linear-factors/image": "/dist/image.js",
  },
})}</script>
<script type="module">
  import { surveyCalls } from "/bench/calls.js";
  globalThis.outcome = await surveyCalls({ warmOnly: true });
</script>`;

async function inBrowsers() {
  process.env.CHROMIUM_PATH = await chromiumPath();
  process.env.FIREFOX_PATH = firefoxPath();
  mkdirSync(join(root, "build", "bench"), { recursive: true });
  writeFileSync(join(root, "build", "bench", "index.html"), PAGE);
  const server = await serve(root, ISOLATED); // Isolated pages get a finer clock.
  const results = [];
  for (const browser of ["Chromium", "Firefox"]) {
    const outcome = await outcomeAt(`${server.url}build/bench/`, browser, { timeoutMs: 900_000 });
    if (outcome.error) throw new Error(`${browser}: ${outcome.error}`);
    results.push(outcome);
  }
  await server.close();
  return results;
}

export async function surveyEverywhere() {
  const rows = await surveyCalls();
  const [chromium, firefox] = await inBrowsers();
  const cells = rows.map(({ name, sizeName, size, ms, coldMs, nestedMs, asyncMs }, i) => {
    const peerMs = WITH_PEERS.includes(name)
      ? python("call", { x: tableOf(size), name, count: size.k }).ms
      : undefined;
    const times = [ms, coldMs, nestedMs, asyncMs, chromium[i].ms, firefox[i].ms, peerMs];
    return [name, sizeName, ...times.map((value) => (value === undefined ? "" : formatMs(value)))];
  });
  const names = [...new Set(rows.map(({ name }) => name))];
  const header = [
    "Call",
    "Size",
    "Node",
    "First call",
    "Nested arrays",
    "Async",
    "Chromium",
    "Firefox",
    "scikit-learn",
  ];
  return {
    markdown: markdownTable(
      header,
      names.flatMap((name) => cells.filter((row) => row[0] === name)),
    ),
  };
}
