import { isObject } from "./data/arrays.js";
import { loadAll, threadCount } from "./engine/binaries.js";
import { buildOf, type BinarySource } from "./engine/sources.js";
import { checkOptions, rule, wholeNumber } from "./options/rules.js";

/** Options of {@link init}. */
export interface InitOptions {
  /** The most threads that an async call may use; 1 turns threads off. Default: the cores, up to 8. */
  threads?: number | undefined;
  /**
   * Maps a binary's file name, such as `"simd.wasm"` or `"pca-simd.wasm"`, to its URL, bytes or
   * compiled module. A file that it does not give is read where it ships. With an object, only the
   * builds it names are used.
   */
  wasm?:
    | Readonly<Record<string, BinarySource>>
    | ((fileName: string) => BinarySource | undefined | Promise<BinarySource | undefined>)
    | undefined;
}

/** What {@link init} loaded. */
export interface InitResult {
  /** Relaxed SIMD fuses multiplies with adds, and is used where the engine has it. */
  build: "simd" | "relaxed-simd";
  /** The most threads that a large async call will use. */
  threads: number;
}

const RULES = {
  threads: wholeNumber(1, 64),
  wasm: rule(
    'a function or an object that maps file names, such as "simd.wasm", to URLs, bytes or modules',
    (value) => typeof value === "function" || (isObject(value) && Object.keys(value).some(buildOf)),
  ),
};

/**
 * Loads the binaries of the entry points imported so far, in the best build that the engine accepts.
 * Sync calls need it first; async calls run it themselves. It can be called twice, and again after a
 * failure.
 */
export async function init(options?: InitOptions): Promise<InitResult> {
  const { wasm, threads } = checkOptions(options, RULES, "init");
  const loaded = await loadAll(wasm, threads);
  return { build: loaded.build, threads: threadCount(loaded) };
}
