// Writes the package to dist/: the scripts, the binaries and the types.
import { build } from "esbuild";
import { cpSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { BINARIES } from "./compile.js";
import { fail, root, runTool, toStandardError } from "./shell.js";

const ENTRY_POINTS = ["index", "audio", "image"];
const SELF_CONTAINED = ["worker", "worklet"];

/** The path of the glue that a binary shares with its relaxed twin. A quick build has one glue. */
function glueFor(folders, name) {
  const read = (folder) => readFileSync(join(folder, "engine.js"), "utf8");
  const glue = read(folders[name] ?? folders.simd);
  const twin = folders[`relaxed-${name}`];
  if (twin && read(twin) !== glue) fail(`${name} and its relaxed twin need different glue.`);
  // It is CommonJS, which a file ending in .js is not in this package.
  const path = join(root, "build", `${name}-glue.cjs`);
  writeFileSync(path, glue);
  return path;
}

/** `folders` maps each binary's name to the folder that it was compiled in. */
export async function bundle(folders) {
  const staging = join(root, "build", "dist");
  rmSync(staging, { recursive: true, force: true });
  mkdirSync(staging, { recursive: true });
  for (const name of Object.keys(BINARIES)) {
    // Bundlers need every named file to exist. A quick build leaves empty those it never loads.
    if (folders[name]) cpSync(join(folders[name], "engine.wasm"), join(staging, `${name}.wasm`));
    else writeFileSync(join(staging, `${name}.wasm`), "");
  }

  const common = {
    absWorkingDir: root,
    outdir: staging,
    bundle: true,
    format: "esm",
    target: "es2022",
    alias: {
      "#glue": glueFor(folders, "simd"),
      "#threaded-glue": glueFor(folders, "simd-threads"),
    },
    define: { BUILDS: JSON.stringify(Object.keys(folders)) },
    logLevel: "warning",
  };
  const sources = (names) => names.map((name) => `web/${name}.ts`);
  await build({
    ...common,
    entryPoints: sources(ENTRY_POINTS),
    splitting: true,
    minify: true,
    keepNames: true,
  });
  await build({ ...common, entryPoints: sources(SELF_CONTAINED), minify: true });
  runTool("tsc", ["-p", "web", "--outDir", join(staging, "types")], toStandardError);

  rmSync(join(root, "dist"), { recursive: true, force: true });
  renameSync(staging, join(root, "dist"));
}
