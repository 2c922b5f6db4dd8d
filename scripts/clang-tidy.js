// clang-tidy, on each C++ source that has not passed before with the same text, headers and settings.
import { execFile, execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { cppFiles } from "./lib/compile.js";
import { cache, environment, withPrograms } from "./lib/environments.js";
import { fail, root, run } from "./lib/shell.js";

const [native, compiler] = [environment("native"), environment("compiler")];
const [clang, clangTidy] = ["clang-22", "clang-tidy"].map((name) =>
  join(environment("tidy"), "bin", name),
);
const passes = join(cache, "clang-tidy-passes");
const read = (file) => readFileSync(join(root, file), "utf8");

/** As compiled for the threaded, relaxed binaries, which have the most code. */
function compilerFlags() {
  const target = ["-msimd128", "-msse4.2", "-mrelaxed-simd", "-fwasm-exceptions", "-sWASM_WORKERS"];
  const ask = (program, ...args) =>
    execFileSync(program, args, { env: withPrograms(compiler), encoding: "utf8" }).trim();
  return [
    ...ask("em++", "--cflags", ...target).split(" "),
    ...[
      "-resource-dir",
      ask("clang", "-print-resource-dir"),
      "-std=c++20",
      "-Icpp",
      "-DEIGEN_DONT_VECTORIZE",
    ],
    ...["-isystem", join(compiler, "include", "eigen3"), "-idirafter", join(native, "include")],
  ];
}

/** A source, and all of our headers that it includes. */
function withHeaders(source) {
  const files = new Set([source]);
  for (const file of files) {
    for (const [, header] of read(file).matchAll(/^#include "(.+)"/gm)) files.add(`cpp/${header}`);
  }
  return [...files];
}

const flags = compilerFlags();

function recordOf(source) {
  const texts = [".clang-tidy", ...withHeaders(source)].map((file) => [file, read(file)]);
  return join(
    passes,
    createHash("sha256")
      .update(JSON.stringify([clangTidy, flags, texts]))
      .digest("hex"),
  );
}

const sources = cppFiles().filter((name) => name.endsWith(".cpp"));
const waiting = sources
  .map((source) => ({ source, record: recordOf(source) }))
  .filter(({ record }) => !existsSync(record));
console.log(`clang-tidy: ${waiting.length} of ${sources.length} sources are new or changed.`);

/** The libraries' headers, which would otherwise be parsed again for each source. */
function precompileHeaders() {
  const [header, compiled] = ["h", "pch"].map((ending) => join(root, "build", `tidy.${ending}`));
  const libraries = ["Eigen/Core", "algorithm", "functional", "optional", "string", "vector"];
  mkdirSync(join(root, "build"), { recursive: true });
  writeFileSync(header, libraries.map((name) => `#include <${name}>\n`).join(""));
  run(clang, [...flags, "-fpch-instantiate-templates", "-x", "c++-header", header, "-o", compiled]);
  return compiled;
}

const precompiled = waiting.length > 0 && precompileHeaders();
let failures = 0;
async function work() {
  for (let next = waiting.pop(); next; next = waiting.pop()) {
    const args = ["--quiet", next.source, "--", ...flags, "-include-pch", precompiled];
    try {
      await promisify(execFile)(clangTidy, args, {
        cwd: root,
        maxBuffer: 1e8,
      });
      writeFileSync(next.record, "");
    } catch ({ stdout, stderr }) {
      failures++;
      console.error(stdout || stderr);
    }
  }
}

mkdirSync(passes, { recursive: true });
await Promise.all(Array.from({ length: availableParallelism() }, work));
if (failures > 0) fail(`clang-tidy found faults in ${failures} files.`);
