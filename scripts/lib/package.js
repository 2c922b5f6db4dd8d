import { compile } from "./compile.js";
import { installDependencies } from "./dependencies.js";

/** Installs what is missing and builds dist/: the baseline binaries, and the builds asked for. */
export async function buildPackage({ relaxed = false, threads = false, from } = {}) {
  installDependencies();
  const folders = {};
  for (const build of relaxed ? ["simd", "relaxed-simd"] : ["simd"]) {
    folders[build] = from ?? compile(build, { threads });
    if (threads) folders[`${build}-threads`] = folders[build];
  }
  const { bundle } = await import("./bundle.js");
  await bundle(folders);
}

export const EVERY_BUILD = { relaxed: true, threads: true };
