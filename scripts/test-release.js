// Builds every binary, runs the numeric tests on each, and installs the tarball as users would.
import { join } from "node:path";
import { chromiumPath, firefoxPath, webKitDriverPath } from "./lib/browsers.js";
import { environment } from "./lib/environments.js";
import { buildPackage } from "./lib/package.js";
import { root, run, runTool } from "./lib/shell.js";

await buildPackage({ release: true });
runTool("vite", ["build", "demo"]);
const currentNode = join(environment("compiler"), "bin", "node");
const env = {
  ...process.env,
  CHROMIUM_PATH: await chromiumPath(),
  FIREFOX_PATH: firefoxPath(),
  WEBKIT_DRIVER_PATH: webKitDriverPath(),
  DENO: join(environment("deno"), "bin", "deno"),
  BUN: join(environment("bun"), "bin", "bun"),
  CURRENT_NODE: currentNode,
  OLDEST_NODE: join(environment("node20"), "bin", "node"),
};
const vitest = (node, args, more) =>
  run(node, [join(root, "node_modules", "vitest", "vitest.mjs"), "run", ...args], {
    env: { ...env, ...more },
  });

const filters = process.argv.slice(2);
if (filters.length === 0) {
  // Node 20 lacks relaxed SIMD, so the two versions cover both builds, each with its threaded twin.
  vitest(env.OLDEST_NODE, ["--project", "node"], { LINEAR_FACTORS_EXPECTED_BUILD: "simd" });
  vitest(currentNode, ["--project", "node"], { LINEAR_FACTORS_EXPECTED_BUILD: "relaxed-simd" });
}
vitest(process.execPath, ["--project", "tarball", "--project", "release", ...filters]);
