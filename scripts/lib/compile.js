// The incremental CMake build of the WebAssembly binaries.
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { environment, withPrograms } from "./environments.js";
import { root, run, toStandardError } from "./shell.js";

/** Every C++ source and header, from the repository's root. */
export const cppFiles = () =>
  readdirSync(join(root, "cpp"), { recursive: true })
    .filter((name) => /\.(h|cpp)$/.test(name))
    .map((name) => join("cpp", name));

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

export function buildFolder(folder, env, targets = ["all"]) {
  const jobs = String(availableParallelism());
  run("cmake", ["--build", folder, "-j", jobs, "--target", ...targets], {
    env,
    ...toStandardError,
  });
}

/**
 * Compiles "simd" or "relaxed-simd", and gives the folder that holds each entry point's binary.
 * For a release it optimizes across files, which makes every link slow.
 */
export function compile(build, { threads, release }) {
  const env = {
    ...withPrograms(environment("compiler")),
    EM_BINARYEN_ROOT: environment("binaryen"),
  };
  // Settings of another Emscripten on this machine must not reach the pinned one.
  for (const variable of ["EM_CONFIG", "EM_CACHE", "EMSDK", "EMSDK_PYTHON"]) delete env[variable];
  const folder = join(root, "build", release ? `release-${build}` : build);
  const options = release ? ["-DLF_LTO=ON", `-DLF_RELAXED_SIMD=${build !== "simd"}`] : [];
  configure(folder, ["emcmake", "cmake", ...options], env);
  buildFolder(folder, env, threads ? ["all", "threads"] : ["all"]);
  return folder;
}
