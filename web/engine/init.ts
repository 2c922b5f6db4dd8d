// Choosing, loading and keeping the binary.
import { isObject } from "../data/arrays.js";
import { LinearFactorsError } from "../errors.js";
import { FILES } from "../files.js";
import { checkOptions, rule, wholeNumber } from "../options/rules.js";
import { instantiate, type Engine } from "./engine.js";
import { acceptsRelaxedSimd, acceptsSimd } from "./features.js";
import type { Team } from "./messages.js";
import { readBinary, usableCores } from "./platform.js";

/** Where a binary is, or its bytes. In Node a string is a path or a URL. */
export type BinarySource = string | URL | ArrayBuffer | ArrayBufferView;

/** Options of {@link init}. */
export interface InitOptions {
  /** The most threads that an async call may use; 1 turns threads off. Default: the cores, up to 8. */
  threads?: number | undefined;
  /**
   * Maps a binary's file name, such as `"simd.wasm"`, to its URL or bytes. A function that gives
   * `undefined` leaves that file where it ships. With an object, only the builds it names are used.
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

/** @internal */
export interface Loaded {
  build: InitResult["build"];
  module: WebAssembly.Module;
  engine: Engine;
  wasm: InitOptions["wasm"];
}

/** The builds in this copy of the package: a quick local build has only the first. */
declare const BUILDS: readonly string[];

const INIT_RULES = {
  threads: wholeNumber(1, 64),
  wasm: rule(
    "a function or an object that maps file names to URLs or bytes",
    (value) =>
      typeof value === "function" ||
      (isObject(value) && Object.keys(value).some((key) => Object.hasOwn(FILES, key))),
  ),
};

let loading: Promise<Loaded> | undefined;
let loaded: Loaded | undefined;
let threadsWanted: number | undefined;
let threadedModule: Promise<WebAssembly.Module | undefined> | undefined;

function isOnOffer(build: string, wasm: InitOptions["wasm"]): boolean {
  return BUILDS.includes(build) && (typeof wasm !== "object" || `${build}.wasm` in wasm);
}

async function compile(build: string, wasm: InitOptions["wasm"]): Promise<WebAssembly.Module> {
  const file = `${build}.wasm` as keyof typeof FILES;
  const source = (typeof wasm === "function" ? await wasm(file) : wasm?.[file]) ?? FILES[file]();
  const isAddress = typeof source === "string" || "href" in source;
  const binary = isAddress ? await readBinary(source) : (source as BufferSource);
  // Not compileStreaming, which fails on hosts that serve the wrong MIME type.
  return WebAssembly.compile("arrayBuffer" in binary ? await binary.arrayBuffer() : binary);
}

async function load(wasm: InitOptions["wasm"]): Promise<Loaded> {
  if (!acceptsSimd()) {
    throw new LinearFactorsError(
      "not-initialized",
      "linear-factors needs WebAssembly with SIMD, which this engine lacks or has turned off. It " +
        "runs in Chrome 95, Firefox 114, Safari 16.4, Node 20.16 and later.",
    );
  }
  const build = isOnOffer("relaxed-simd", wasm) && acceptsRelaxedSimd() ? "relaxed-simd" : "simd";
  try {
    const module = await compile(build, wasm);
    return { build, module, engine: await instantiate(module), wasm };
  } catch (cause) {
    throw new LinearFactorsError(
      "not-initialized",
      `${build}.wasm could not be loaded: ${cause}. If it is served from elsewhere, pass ` +
        "init({ wasm }). A content security policy must allow 'wasm-unsafe-eval'.",
      { cause },
    );
  }
}

/** @internal Loads once, and again after a failure. */
export function ensureLoaded(wasm?: InitOptions["wasm"]): Promise<Loaded> {
  loading ??= load(wasm).then(
    (result) => (loaded = result),
    (error: unknown) => {
      loading = undefined;
      throw error;
    },
  );
  return loading;
}

function threadCount({ build, wasm }: Loaded): number {
  const cores = isOnOffer(`${build}-threads`, wasm) ? usableCores() : 1;
  return cores === 1 ? 1 : (threadsWanted ?? Math.min(cores, 8));
}

/** @internal The threaded twin of the loaded build, fetched on first use. Without it, one thread gives the same result. */
export async function threadedBuild(base: Loaded): Promise<Team | undefined> {
  const threads = threadCount(base);
  if (threads === 1) return undefined;
  threadedModule ??= compile(`${base.build}-threads`, base.wasm).catch(() => undefined);
  const module = await threadedModule;
  return module && { module, threads };
}

/** @internal */
export function currentEngine(): Engine {
  if (loaded) return loaded.engine;
  throw new LinearFactorsError(
    "not-initialized",
    "Call `await init()` first, or use the …Async form of this call, which does so itself.",
  );
}

/**
 * Loads the best WebAssembly build that the engine accepts. Sync calls need it first; async calls
 * run it themselves. It can be called twice, and again after a failure.
 */
export async function init(options?: InitOptions): Promise<InitResult> {
  const { wasm, threads } = checkOptions(options, INIT_RULES, "init");
  threadsWanted = threads ?? threadsWanted;
  const base = await ensureLoaded(wasm);
  return { build: base.build, threads: threadCount(base) };
}
