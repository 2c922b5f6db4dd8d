// The calls of calls.js in Node, Chromium and Firefox, each beside its fastest peer.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { chromiumPath, firefoxPath } from "../scripts/lib/browsers.js";
import { root } from "../scripts/lib/shell.js";
import { ISOLATED, outcomeAt, serve } from "../support/browsers.js";
import { SIZES, surveyCalls } from "./calls.js";
import { peakOfCall } from "./memory.js";
import { simdPeak } from "./peak.js";
import { peersOfCalls } from "./peers/calls.js";
import { formatMs, markdownTable } from "./timing.js";

const covariance = ({ n, d }) => n * d * (d + 1);
const projection = ({ n, d, k }) => 2 * n * d * k;

/** The floating-point operations of the calls that are one pass over the data. */
const OPERATIONS = {
  "PCA.fit": covariance,
  "PCA transform": projection,
  "PCA inverseTransform": projection,
  "PCA reconstructionError": (size) => 2 * projection(size),
  "Moments add": covariance,
  "PPCA.fit": covariance,
  "PPCA score": (size) => 2 * projection(size),
  "FactorAnalysis transform": projection,
  kmo: covariance,
  bartlettSphericity: covariance,
  "ICA transform": projection,
  "SFA.fit": (size) => 1.5 * covariance(size),
  "SFA transform": projection,
};

const PAGE = `<!doctype html><title>Benchmark</title>
<script type="importmap">${JSON.stringify({
  imports: {
    "linear-factors": "/dist/index.js",
    "linear-factors/audio": "/dist/audio.js",
    "linear-factors/autoencoders": "/dist/autoencoders.js",
    "linear-factors/image": "/dist/image.js",
  },
})}</script>
<script type="module">
  import { surveyCalls } from "/bench/calls.js";
  globalThis.outcome = await surveyCalls({ warmOnly: true, only: new URLSearchParams(location.search).get("only") });
</script>`;

async function inBrowsers(only) {
  process.env.CHROMIUM_PATH = await chromiumPath();
  process.env.FIREFOX_PATH = firefoxPath();
  mkdirSync(join(root, "build", "bench"), { recursive: true });
  writeFileSync(join(root, "build", "bench", "index.html"), PAGE);
  const server = await serve(root, ISOLATED); // Isolated pages get a finer clock.
  const results = [];
  for (const browser of ["Chromium", "Firefox"]) {
    const outcome = await outcomeAt(
      `${server.url}build/bench/?${new URLSearchParams({ only })}`,
      browser,
      { timeoutMs: 900_000 },
    );
    if (outcome.error) throw new Error(`${browser}: ${outcome.error}`);
    results.push(outcome);
  }
  await server.close();
  return results;
}

export async function surveyEverywhere(only) {
  const rows = await surveyCalls({ only });
  const peak = await simdPeak();
  const [chromium, firefox] = await inBrowsers(only);
  const peers = new Map(
    Object.entries(SIZES).map(([name, size]) => [name, peersOfCalls(size, only)]),
  );
  const cells = rows.map(({ name, sizeName, ms, coldMs, nestedMs, asyncMs }, i) => {
    const times = [ms, coldMs, nestedMs, asyncMs, chromium[i].ms, firefox[i].ms];
    const rate = OPERATIONS[name]?.(SIZES[sizeName]) / ms / 1e6;
    const peer = peers.get(sizeName).get(name);
    const ratio = peer && `${Number((peer.ms / ms).toPrecision(2))}×`;
    return [
      name,
      sizeName,
      ...times.map((value) => (value === undefined ? "" : formatMs(value))),
      `${peakOfCall(name, sizeName).toFixed(0)} MB`,
      rate ? `${((100 * rate) / peak).toFixed(0)}%` : "",
      peer ? `${formatMs(peer.ms)}, ${peer.version.split(" ")[0]}` : "",
      peer?.ms < ms ? `**${ratio}**` : (ratio ?? ""),
    ];
  });
  const names = [...new Set(rows.map(({ name }) => name))];
  const versions = [...peers.values()].flatMap((found) =>
    [...found.values()].map(({ version }) => version),
  );
  const header = [
    "Call",
    "Size",
    "Node",
    "First call",
    "Nested",
    "Async",
    "Chromium",
    "Firefox",
    "Memory",
    "Of peak",
    "Peer",
    "Ratio",
  ];
  const table = markdownTable(
    header,
    names.flatMap((name) => cells.filter((row) => row[0] === name)),
  );
  const legend = `The peak was ${peak.toFixed(1)} GFLOP/s in double. Peers: ${[...new Set(versions)].sort().join(", ")}.`;
  return { markdown: `${legend}\n\n${table}` };
}
