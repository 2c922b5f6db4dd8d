// Builds the package into dist/. --all adds the faster binaries, and --site the site in demo/dist/.
// --from FOLDER takes the baseline binary from your own CMake build.
import { parseArgs } from "node:util";
import { buildPackage } from "./lib/package.js";
import { runTool } from "./lib/shell.js";

const { values: flags } = parseArgs({
  options: { all: { type: "boolean" }, site: { type: "boolean" }, from: { type: "string" } },
});

// `npm pack` runs prepare after prepack, and must not undo its work.
const packing = ["pack", "publish"].includes(process.env.npm_command);
await buildPackage({ all: packing || flags.all, from: flags.from });
if (flags.site) runTool("vite", ["build", "demo"]);
