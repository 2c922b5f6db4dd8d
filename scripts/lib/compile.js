// The incremental CMake build of one WebAssembly binary.
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { environment, withPrograms } from "./environments.js";
import { root, run, toStandardError } from "./shell.js";

/** The CMake options of each binary that ships, by its name. */
export const BINARIES = {
  simd: [],
  "relaxed-simd": ["-DLF_RELAXED_SIMD=ON"],
  "simd-threads": ["-DLF_THREADS=ON"],
  "relaxed-simd-threads": ["-DLF_RELAXED_SIMD=ON", "-DLF_THREADS=ON"],
};

/** Runs CMake's configure step, unless the folder has been configured in just this way. */
export function configure(folder, command, env) {
  const stamp = join(folder, "configured-with.txt");
  const wanted = JSON.stringify([root, command, environment("compiler")]);
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === wanted) return;
  rmSync(folder, { recursive: true, force: true });
  const eigen = `-DEIGEN_INCLUDE_DIR=${join(environment("compiler"), "include", "eigen3")}`;
  const [program, ...args] = [...command, "-S", root, "-B", folder, "-G", "Ninja", eigen];
  run(program, args, { env, ...toStandardError });
  writeFileSync(stamp, wanted);
}

export function buildFolder(folder, env) {
  const jobs = String(availableParallelism());
  run("cmake", ["--build", folder, "-j", jobs], { env, ...toStandardError });
}

/** Gives the folder that holds `engine.wasm` and its glue, `engine.js`. */
export function compile(name) {
  const env = {
    ...withPrograms(environment("compiler")),
    EM_BINARYEN_ROOT: environment("binaryen"),
  };
  // Settings of another Emscripten on this machine must not reach the pinned one.
  for (const variable of ["EM_CONFIG", "EM_CACHE", "EMSDK", "EMSDK_PYTHON"]) delete env[variable];
  const folder = join(root, "build", name);
  configure(folder, ["emcmake", "cmake", ...BINARIES[name]], env);
  buildFolder(folder, env);
  return folder;
}
