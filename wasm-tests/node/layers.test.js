// Nothing imports upward. The order of the layers is read from the docs, so those stay true.
import { readdirSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { expect, test } from "vitest";
import { root } from "../../scripts/lib/shell.js";
import { readPage, tokensOf } from "./docs/pages.js";

/** The paths in each layer, from the top. */
const LAYERS = tokensOf(readPage("docs/architecture.md"), "table")[0]
  .rows.flatMap(([cell]) => cell.text.split(" then "))
  .map((layer) => Array.from(layer.matchAll(/`(.+?)`/g), ([, path]) => path));

/** The other top folders that each may import from. The package is imported by its name. */
const REACH = {
  bench: ["support", "scripts"],
  support: [],
  scripts: ["support"],
  demo: [],
  web: [],
  cpp: [],
};

const IMPORT = /(?:\b(?:from|import)\s*\(?|new URL\()\s*"(\.[^"]*\.[jt]s)"/g;
const INCLUDE = /^#include "(.+)"/gm;

function importsOf(file, source) {
  const found = (pattern) => Array.from(source.matchAll(pattern), ([, path]) => path);
  if (file.startsWith("cpp/")) return found(INCLUDE).map((path) => posix.join("cpp", path));
  const paths = found(IMPORT).map((path) => posix.join(posix.dirname(file), path));
  // web/ names its sources as they are once compiled.
  return paths.map((path) => (path.startsWith("web/") ? path.replace(/js$/, "ts") : path));
}

function placeOf(path) {
  const places = LAYERS.flatMap((parts, depth) => parts.map((part) => ({ part, depth })));
  return places.find(({ part }) => path.startsWith(part));
}

function faultsIn(file, source) {
  const from = placeOf(file);
  if (!from) return [`${file} is in no layer of docs/architecture.md`];
  const [top] = file.split("/");
  const isAllowed = (path) => {
    const to = placeOf(path);
    const isInReach = [top, ...REACH[top]].includes(path.split("/")[0]);
    return isInReach && (to?.part === from.part || to?.depth > from.depth);
  };
  const refused = importsOf(file, source).filter((path) => !isAllowed(path));
  return refused.map((path) => `${file} imports ${path}`);
}

test.each(Object.keys(REACH))("each file of %s/ imports only from below", (top) => {
  const files = readdirSync(join(root, top), { recursive: true })
    .map((name) => `${top}/${name}`)
    .filter((file) => /\.(h|cpp|ts|js)$/.test(file) && !/\/(dist|node_modules)\//.test(file));
  expect(files.length).toBeGreaterThan(0);
  expect(files.flatMap((file) => faultsIn(file, readFileSync(join(root, file), "utf8")))).toEqual(
    [],
  );
});

test.each([
  ["cpp/linalg/a.h", '#include "pca/pca.h"'],
  ["cpp/ica/a.h", '#include "sfa/sfa.h"'],
  ["cpp/unlisted/a.h", ""],
  ["web/engine/a.ts", 'import type { Table } from "../data/table.js";'],
  ["demo/lesson/a.ts", 'await import("../audio/room.ts");'],
  ["demo/kit/a.ts", 'export * from "../../web/errors.js";'],
  ["demo/table/a.ts", 'import { PCA } from "../../dist/index.js";'],
  ["bench/a.js", 'import "../wasm-tests/support/calls.js";'],
  ["support/a.js", 'new URL("../bench/run.js", import.meta.url);'],
])("%s could not hold %j", (file, source) => {
  expect(faultsIn(file, source)).toHaveLength(1);
});
