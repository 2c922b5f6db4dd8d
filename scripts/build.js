// Builds the package into dist/. --threads adds the threaded binaries, --all makes a release,
// and --site the site in demo/dist/. --from FOLDER takes the binaries from your own CMake build.
//
// npm runs this as `postprepare`, which builds a clone or a git install just as `prepare` would. A
// `prepare` script makes npm warn everyone who installs the tarball.
import { parseArgs } from "node:util";
import { buildPackage } from "./lib/package.js";
import { runTool } from "./lib/shell.js";

const flag = { type: "boolean" };
const { values: flags } = parseArgs({
  options: { threads: flag, all: flag, site: flag, from: { type: "string" } },
});

await buildPackage({ release: flags.all, threads: flags.all || flags.threads, from: flags.from });
if (flags.site) runTool("vite", ["build", "demo"]);
