// Formatters, linters and type checks. --fix rewrites files; --quick leaves out clang-tidy, which
// takes minutes.
import { execFile, execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { environment, withPrograms } from "./lib/environments.js";
import { buildPackage } from "./lib/package.js";
import { fail, root, run, runTool } from "./lib/shell.js";

const fix = process.argv.includes("--fix");
const native = environment("native");
const compiler = environment("compiler");
const cppFiles = readdirSync(join(root, "cpp"), { recursive: true })
  .filter((name) => /\.(h|cpp)$/.test(name))
  .map((name) => join("cpp", name));

/** As compiled for the threaded, relaxed binary, which has the most code. */
async function clangTidy() {
  const target = ["-msimd128", "-msse4.2", "-mrelaxed-simd", "-fwasm-exceptions", "-sWASM_WORKERS"];
  const ask = (program, ...args) =>
    execFileSync(program, args, { env: withPrograms(compiler), encoding: "utf8" }).trim();
  const flags = [
    ...ask("em++", "--cflags", ...target).split(" "),
    ...["-resource-dir", ask("clang", "-print-resource-dir"), "-std=c++20", "-Icpp"],
    ...["-isystem", join(compiler, "include", "eigen3"), "-idirafter", join(native, "include")],
  ];
  const waiting = cppFiles.filter((name) => name.endsWith(".cpp"));
  let failures = 0;
  async function work() {
    for (let file = waiting.pop(); file; file = waiting.pop()) {
      await promisify(execFile)(
        join(native, "bin", "clang-tidy"),
        ["--quiet", file, "--", ...flags],
        { cwd: root, maxBuffer: 1e8 },
      ).catch(({ stdout, stderr }) => {
        failures++;
        console.error(stdout || stderr);
      });
    }
  }
  await Promise.all(Array.from({ length: availableParallelism() }, work));
  if (failures > 0) fail(`clang-tidy found faults in ${failures} files.`);
}

/** TypeDoc also fails on any public member that has no documentation. */
function checkReference() {
  const fresh = join("build", "reference");
  runTool("typedoc", ["--logLevel", "Warn", ...(fix ? [] : ["--out", fresh])]);
  if (!fix) run("diff", ["-r", fresh, join("docs", "reference")]);
}

await buildPackage(); // The site's types come from the built package.
run(join(native, "bin", "clang-format"), [
  ...(fix ? ["-i"] : ["--dry-run", "--Werror"]),
  ...cppFiles,
]);
runTool("prettier", [fix ? "--write" : "--check", "--log-level", "warn", "."]);
runTool("eslint", fix ? ["--fix"] : []);
runTool("tsc", ["-p", "demo"]); // Building the package checked web/.
checkReference();
if (!fix && !process.argv.includes("--quick")) await clangTidy();
