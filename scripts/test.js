// Builds what the tests need, and runs them. With no arguments: the Node tests and the site's quick ones.
// Arguments go to Vitest, as in `npm test -- --project node pca`.
import { headlessChromiumPath } from "./lib/browsers.js";
import { buildPackage } from "./lib/package.js";
import { runTool } from "./lib/shell.js";

const given = process.argv.slice(2);
const args = given.includes("--project")
  ? given
  : ["--project", "node", "--project", "site", ...given];

await buildPackage({ threads: true });
const needsSite = args.some((arg) => arg.startsWith("site"));
if (needsSite || args.includes("tarball")) process.env.CHROMIUM_PATH = await headlessChromiumPath();
if (needsSite) runTool("vite", ["build", "demo", "--logLevel", "warn"]);
runTool("vitest", ["run", ...args]);
