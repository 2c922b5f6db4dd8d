// Formatters, ESLint, type checks and the API reference. --fix rewrites files.
import { join } from "node:path";
import { cppFiles } from "./lib/compile.js";
import { installDependencies } from "./lib/dependencies.js";
import { environment } from "./lib/environments.js";
import { run, runTool } from "./lib/shell.js";
import { writeTypes } from "./lib/types.js";

const fix = process.argv.includes("--fix");
const native = environment("native");

/** TypeDoc also fails on any public member that has no documentation. */
function checkReference() {
  const fresh = join("build", "reference");
  runTool("typedoc", ["--logLevel", "Warn", ...(fix ? [] : ["--out", fresh])]);
  if (!fix) run("diff", ["-r", fresh, join("docs", "reference")]);
}

installDependencies();
writeTypes(); // The site is checked against them.
run(join(native, "bin", "clang-format"), [
  ...(fix ? ["-i"] : ["--dry-run", "--Werror"]),
  ...cppFiles(),
]);
runTool("prettier", [fix ? "--write" : "--check", "--log-level", "warn", "."]);
runTool("eslint", fix ? ["--fix"] : []);
runTool("tsc", ["-p", "demo"]);
checkReference();
