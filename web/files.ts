// The files that ship beside the script. Bundlers recognize this very form, copy the file and
// rewrite the URL; so each is spelt out.
export const FILES = {
  "simd.wasm": (): URL => new URL("./simd.wasm", import.meta.url),
  "relaxed-simd.wasm": (): URL => new URL("./relaxed-simd.wasm", import.meta.url),
  "worker.js": (): URL => new URL("./worker.js", import.meta.url),
};
