// The files that ship beside the script. Bundlers recognize this very form, copy the file and
// rewrite the URL; so each is spelt out.
export const FILES = {
  "simd.wasm": (): URL => new URL("./simd.wasm", import.meta.url),
  "relaxed-simd.wasm": (): URL => new URL("./relaxed-simd.wasm", import.meta.url),
  "simd-threads.wasm": (): URL => new URL("./simd-threads.wasm", import.meta.url),
  "relaxed-simd-threads.wasm": (): URL => new URL("./relaxed-simd-threads.wasm", import.meta.url),
  "worker.js": (): URL => new URL("./worker.js", import.meta.url),
  "worklet.js": (): URL => new URL("./worklet.js", import.meta.url),
};
