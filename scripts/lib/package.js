import { BINARIES, compile } from "./compile.js";
import { installDependencies } from "./dependencies.js";

/** Installs what is missing and builds dist/, with every binary or with the baseline alone. */
export async function buildPackage({ all = false, from } = {}) {
  installDependencies();
  const names = all ? Object.keys(BINARIES) : ["simd"];
  const folders = Object.fromEntries(names.map((name) => [name, from ?? compile(name)]));
  const { bundle } = await import("./bundle.js");
  await bundle(folders);
}
