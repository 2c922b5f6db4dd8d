// What a page downloads for each entry point.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { brotliCompressSync } from "node:zlib";

/** In bytes, compressed by brotli. */
export const DOWNLOAD_BUDGETS = {
  index: 300_000,
  pca: 130_000,
  audio: 140_000,
  image: 140_000,
  autoencoders: 140_000,
};

/** An entry point's larger binary, and every script that it can fetch: the worker's too. */
export function downloadBytes(dist, entry) {
  const read = (file) => readFileSync(join(dist, file));
  const size = (file) => (existsSync(join(dist, file)) ? brotliCompressSync(read(file)).length : 0);
  const scripts = new Set([`${entry}.js`]);
  for (const script of scripts) {
    for (const [, file] of String(read(script)).matchAll(/"\.\/([\w-]+\.js)"/g)) scripts.add(file);
  }
  const prefix = entry === "index" ? "" : `${entry}-`;
  const binary = Math.max(size(`${prefix}simd.wasm`), size(`${prefix}relaxed-simd.wasm`));
  return [...scripts].reduce((total, script) => total + size(script), binary);
}
