// The binaries of the entry points that have been imported: loading them, and finding the one that
// holds an operation.
import { LinearFactorsError } from "../errors.js";
import { instantiate, type Engine } from "./engine.js";
import { acceptsRelaxedSimd } from "./features.js";
import type { Team } from "./messages.js";
import { unsupportedNode, usableCores } from "./platform.js";
import { compile, fileName, isOnOffer, locate, type Binary, type Sources } from "./sources.js";

export interface Loaded {
  binary: Binary;
  build: "simd" | "relaxed-simd";
  /** What `init({ wasm })` gave for the file, if anything. */
  source: unknown;
  module: WebAssembly.Module;
  engine: Engine;
  threadedModule?: Promise<WebAssembly.Module | undefined>;
}

/** The largest first, so that one which holds another's operations serves for both. */
const imported: Binary[] = [];
const loaded = new Map<Binary, Loaded>();
const loading = new Map<Binary, { outcome: Promise<void>; follow(next: Promise<void>): void }>();
let sources: Sources | undefined;
let threadsWanted: number | undefined;

/** Each entry point calls this as it is imported. */
export function addBinary(binary: Binary): void {
  imported.push(binary);
  imported.sort((a, b) => b.operations.length - a.operations.length);
}

function needed(): Binary[] {
  const holds = (larger: Binary, { operations }: Binary): boolean =>
    operations.every((name) => larger.operations.includes(name));
  return imported.filter((binary, i) => !imported.slice(0, i).some((one) => holds(one, binary)));
}

async function read(binary: Binary, from: Sources | undefined): Promise<Loaded> {
  const isRelaxed = isOnOffer(binary, "relaxed-simd", from) && acceptsRelaxedSimd();
  const build = isRelaxed ? "relaxed-simd" : "simd";
  try {
    const source = await locate(binary, build, from);
    const earlier = loaded.get(binary);
    if (earlier?.build === build && earlier.source === source) {
      return { ...earlier, threadedModule: undefined };
    }
    const module = await compile(binary, build, source, from);
    const engine = await instantiate(module);
    if (Object.keys(engine.operations()).join() !== binary.operations.join()) {
      throw new Error("it is the binary of another entry point or version");
    }
    return { binary, build, source, module, engine };
  } catch (cause) {
    if (cause instanceof LinearFactorsError) throw cause;
    const message =
      unsupportedNode() ??
      `${fileName(binary, build)} could not be loaded: ${cause}. If it is served from elsewhere, ` +
        "or the host forbids compiling, pass it in init({ wasm }). A content security policy must " +
        "allow 'wasm-unsafe-eval'.";
    throw new LinearFactorsError("not-initialized", message, { cause });
  }
}

/** Takes over from a load that is under way, whose callers then wait for this one. */
function startLoading(binary: Binary): Promise<void> {
  const isLatest = (): boolean => loading.get(binary)?.outcome === outcome;
  let follow: (next: Promise<void>) => void = () => {};
  const outcome: Promise<void> = new Promise((resolve, reject) => {
    follow = resolve;
    read(binary, sources)
      .then((result) => void (isLatest() && loaded.set(binary, result)))
      .finally(() => isLatest() && loading.delete(binary))
      .then(resolve, reject);
  });
  loading.get(binary)?.follow(outcome);
  loading.set(binary, { outcome, follow });
  return outcome;
}

/** Loads once, and again after a failure. */
async function load(binary: Binary): Promise<void> {
  if (loading.has(binary)) await loading.get(binary)?.outcome;
  else if (!loaded.has(binary)) await startLoading(binary);
}

/** Loads what the imported entry points need. New sources take effect at once, unless they fail. */
export async function loadAll(from?: Sources, threads?: number): Promise<Loaded> {
  threadsWanted = threads ?? threadsWanted;
  const earlier = sources;
  sources = from ?? earlier;
  const binaries = needed();
  try {
    await Promise.all(binaries.map(from ? startLoading : load));
  } catch (error) {
    if (sources === from) sources = earlier;
    throw error;
  }
  return loaded.get(binaries[0]) as Loaded;
}

const holding = (operation: string): Binary[] =>
  imported.filter(({ operations }) => operations.includes(operation));

/** The binary for a sync call. */
export function loadedFor(operation: string): Loaded {
  for (const binary of imported) {
    const found = loaded.get(binary);
    if (found && binary.operations.includes(operation)) return found;
  }
  throw new LinearFactorsError("not-initialized", adviceFor(holding(operation)[0]));
}

function adviceFor(binary: Binary | undefined): string {
  const orAsync = "or use the …Async form of this call, which does so itself.";
  if (!binary)
    return 'This call is not in the entry points imported so far. Import "linear-factors".';
  if (loaded.size === 0) return `Call \`await init()\` first, ${orAsync}`;
  return (
    `${binary.entry} has not been loaded. After importing an entry point, call ` +
    `\`await init()\` again, ${orAsync}`
  );
}

/** The binary for an async call. That stands in for `init()`, but minds only its own binary's failure. */
export async function loadFor(operation: string): Promise<Loaded> {
  const binaries = needed();
  const outcomes = await Promise.allSettled(binaries.map(load));
  const holders = holding(operation);
  const own = outcomes[binaries.indexOf(holders[0])];
  if (own?.status === "rejected" && !holders.some((one) => loaded.has(one))) throw own.reason;
  return loadedFor(operation);
}

export const loadedEngines = (): Engine[] => Array.from(loaded.values(), ({ engine }) => engine);

export function threadCount({ binary, build }: Loaded): number {
  const cores = isOnOffer(binary, `${build}-threads`, sources) ? usableCores() : 1;
  return cores === 1 ? 1 : (threadsWanted ?? Math.min(cores, 8));
}

/** A binary's threaded twin, fetched on first use. Without it, one thread gives the same result. */
export async function teamFor(base: Loaded): Promise<Team | undefined> {
  const threads = threadCount(base);
  if (threads === 1) return undefined;
  const build = `${base.build}-threads`;
  base.threadedModule ??= locate(base.binary, build, sources)
    .then((source) => compile(base.binary, build, source, sources))
    .catch(() => undefined);
  const module = await base.threadedModule;
  return module && { module, threads };
}
