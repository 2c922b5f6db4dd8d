// Writes the package to dist/: the scripts, the binaries and the types.
import {
  cpSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { createRequire } from "node:module";
import { basename, join } from "node:path";
import { build } from "rolldown";
import { fail, root } from "./shell.js";
import { writeTypes } from "./types.js";

const threadsSuffix = (name) => (name.endsWith("-threads") ? "-threads" : "");

/** The path of the glue that a build shares with its relaxed twin. */
function glueFor(folders, name) {
  const fileOf = (one) => join(folders[one], `glue${threadsSuffix(one)}.js`);
  const twin = `relaxed-${name}`;
  if (folders[twin] && !readFileSync(fileOf(twin)).equals(readFileSync(fileOf(name)))) {
    fail(`${name} and its relaxed twin need different glue.`);
  }
  // It is CommonJS, which a file ending in .js is not in this package.
  const path = join(root, "build", `${name}-glue.cjs`);
  // The engine always instantiates for it, and saying so lets the minifier drop its own loader.
  const source = readFileSync(fileOf(name), "utf8");
  writeFileSync(path, source.replace('if (Module["instantiateWasm"])', "if (true)"));
  return path;
}

async function operationsIn(binary, glue) {
  const module = new WebAssembly.Module(readFileSync(binary));
  const engine = await createRequire(import.meta.url)(glue)({
    instantiateWasm: (imports, receive) =>
      receive(new WebAssembly.Instance(module, imports), module),
  });
  return Object.keys(engine.operations());
}

/**
 * Copies an entry point's binaries, and gives the code by which it tells the engine of them.
 * Bundlers recognize `new URL("…", import.meta.url)`, copy the file and rewrite the URL.
 */
async function shipBinaries(name, folders, glue, staging) {
  const [entry, prefix] = name === "index" ? ["", ""] : [`/${name}`, `${name}-`];
  const builds = Object.entries(folders).map(([build, folder]) => {
    const file = `${prefix}${build}.wasm`;
    cpSync(join(folder, `${name}${threadsSuffix(build)}.wasm`), join(staging, file));
    return `"${build}": () => new URL("./${file}", import.meta.url)`;
  });
  const operations = await operationsIn(join(staging, `${prefix}simd.wasm`), glue);
  return `import { addBinary } from "../engine/binaries.js";
    addBinary({
      entry: "linear-factors${entry}",
      prefix: "${prefix}",
      operations: ${JSON.stringify(operations)},
      builds: { ${builds} },
    });`;
}

/** The minifier writes strings as templates, in which not every bundler looks for a file's name. */
const quotedUrls = {
  name: "quoted URLs",
  generateBundle(_, files) {
    for (const file of Object.values(files))
      file.code = file.code.replaceAll(/new URL\(`(\.\/[\w.-]+)`/g, 'new URL("$1"');
  },
};

function writeScripts(input, dir, glue, plugins = []) {
  // A model prints under its class's name.
  const keepNames = { class: true, function: false };
  return build({
    cwd: root,
    input,
    plugins: [...plugins, quotedUrls],
    platform: "neutral",
    resolve: { alias: { "#glue": glue } },
    transform: { target: "es2022" },
    output: {
      dir,
      chunkFileNames: "chunk-[hash].js",
      minify: { compress: { keepNames, target: "es2022" }, mangle: { keepNames }, codegen: true },
      comments: false,
    },
  });
}

/** `folders` maps each build's name, such as "simd-threads", to the folder that it was linked in. */
export async function bundle(folders) {
  const staging = join(root, "build", "dist");
  rmSync(staging, { recursive: true, force: true });
  mkdirSync(staging, { recursive: true });
  const glue = glueFor(folders, "simd");
  const threadedGlue = folders["simd-threads"] ? glueFor(folders, "simd-threads") : glue;

  const withBinaries = {
    name: "binaries",
    load: {
      filter: { id: /web\/entries\/[\w-]+\.ts$/ },
      handler: async (path) =>
        readFileSync(path, "utf8") +
        (await shipBinaries(basename(path, ".ts"), folders, glue, staging)),
    },
  };
  const entries = readdirSync(join(root, "web", "entries")).map((file) => `web/entries/${file}`);
  await writeScripts(entries, staging, glue, [withBinaries]);
  // Each of these is one file. The threaded glue runs the other binaries too.
  await writeScripts("web/worklet.ts", staging, glue);
  await writeScripts("web/worker.ts", staging, threadedGlue);

  writeTypes(join(staging, "types"));

  rmSync(join(root, "dist"), { recursive: true, force: true });
  renameSync(staging, join(root, "dist"));
}
