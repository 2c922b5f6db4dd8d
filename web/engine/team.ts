// The threaded engine inside the worker. Its helpers are further workers that share its memory and
// run one C++ function for ever. They call no JavaScript to speak of, so they need no glue.
import createThreadedEngine from "#threaded-glue";
import { instantiate, type Engine } from "./engine.js";
import type { HelperMessage, Team, WorkerMessage } from "./messages.js";
import { startThread } from "./platform.js";

const PAGE_BYTES = 2 ** 16;
/** As INITIAL_MEMORY, MAXIMUM_MEMORY and STACK_SIZE in CMakeLists.txt. */
const MEMORY = { initial: 64, maximum: 2 ** 16, shared: true };
const STACK_BYTES = 2 ** 20;

export async function startTeam({ module, threads }: Team, workerUrl: URL): Promise<Engine> {
  const memory = new WebAssembly.Memory(MEMORY);
  const engine = await instantiate(module, createThreadedEngine, memory);
  const allocate = engine._malloc as unknown as (bytes: number) => number;
  const startHelper = (): Promise<unknown> =>
    new Promise((resolve) => {
      // A helper that does not start only leaves more for the others.
      const helper = startThread<HelperMessage, WorkerMessage>(workerUrl, resolve);
      const address = Math.ceil((allocate(STACK_BYTES + 16) >>> 0) / 16) * 16;
      helper.listen(resolve);
      helper.send({ module, memory, stack: { address, bytes: STACK_BYTES } });
    });
  await Promise.all(Array.from({ length: threads - 1 }, startHelper));
  return engine;
}

function growTo(memory: WebAssembly.Memory, bytes: number): boolean {
  try {
    memory.grow(Math.max(0, Math.ceil((bytes - memory.buffer.byteLength) / PAGE_BYTES)) + 16);
    return true;
  } catch {
    return false;
  }
}

export async function becomeHelper(
  { module, memory, stack }: HelperMessage,
  onReady: () => void,
): Promise<void> {
  const provided: Record<string, WebAssembly.ImportValue> = {
    memory,
    emscripten_resize_heap: (bytes: number) => growTo(memory, bytes >>> 0),
    emscripten_get_now: () => performance.now(),
  };
  const imports: WebAssembly.Imports = {};
  for (const { module: group, name } of WebAssembly.Module.imports(module)) {
    (imports[group] ??= {})[name] =
      provided[name] ??
      (() => {
        throw new Error(`A helper thread called ${name}.`);
      });
  }
  const { exports } = await WebAssembly.instantiate(module, imports);
  const functions = exports as Record<string, (...args: number[]) => void>;
  functions._emscripten_wasm_worker_initialize(stack.address, stack.bytes);
  onReady();
  functions.helpWithLoops();
}
