// Builds the package and serves the site. Arguments go to Vite.
import { buildPackage } from "./lib/package.js";
import { runTool } from "./lib/shell.js";

await buildPackage();
runTool("vite", ["demo", ...process.argv.slice(2)]);
