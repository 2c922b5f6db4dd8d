// Builds the package into dist/. --all adds the faster binaries, and --site the site in demo/dist/.
import { buildPackage } from "./lib/package.js";
import { runTool } from "./lib/shell.js";

// `npm pack` runs prepare after prepack, and must not undo its work.
const packing = ["pack", "publish"].includes(process.env.npm_command);
await buildPackage({ all: packing || process.argv.includes("--all") });
if (process.argv.includes("--site")) runTool("vite", ["build", "demo"]);
