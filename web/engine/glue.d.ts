// Emscripten's glue, which scripts/lib/bundle.js supplies from the CMake build.
declare module "#glue" {
  export default function createEngine(settings: {
    wasmMemory?: WebAssembly.Memory;
    instantiateWasm(
      imports: WebAssembly.Imports,
      receive: (instance: WebAssembly.Instance, module: WebAssembly.Module) => void,
    ): void;
  }): Promise<unknown>;
}
