import { compile } from "./compile.js";
import { installDependencies } from "./dependencies.js";

/**
 * Installs what is missing and builds dist/: the baseline binaries, with `threads` their threaded
 * twins, and for a `release` every build, made smaller.
 */
export async function buildPackage({ release = false, threads = release, from } = {}) {
  installDependencies();
  const folders = {};
  for (const build of release ? ["simd", "relaxed-simd"] : ["simd"]) {
    folders[build] = from ?? compile(build, { threads, release });
    if (threads) folders[`${build}-threads`] = folders[build];
  }
  const { bundle } = await import("./bundle.js");
  await bundle(folders);
}
