import { loadedEngines, loadedFor } from "./binaries.js";

/** The result of {@link inspect}. */
export interface EngineFacts {
  /** The instruction sets that Eigen was compiled to use, by their x86 names. */
  readonly eigenSimd: string;
  /** The size of this thread's WebAssembly memory, over all loaded binaries. It never shrinks. */
  readonly heapBytes: number;
  /** How much of it is in use. Between calls, only live streams hold more than a few kilobytes. */
  readonly allocatedBytes: number;
}

/** Facts about the engine on this thread, for bug reports and for tests of memory use. */
export function inspect(): EngineFacts {
  const { eigenSimd } = loadedFor("inspect").engine.call("inspect", {}).result as EngineFacts;
  const all = loadedEngines().map((engine) => engine.call("inspect", {}).result as EngineFacts);
  const total = (key: "heapBytes" | "allocatedBytes"): number =>
    all.reduce((sum, facts) => sum + facts[key], 0);
  return { eigenSimd, heapBytes: total("heapBytes"), allocatedBytes: total("allocatedBytes") };
}
