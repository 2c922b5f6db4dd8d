// The threaded engine inside the worker. Its helpers are further workers that share its memory and
// run one C++ function for ever. They call little JavaScript but `Math`, so they need no glue.
import { instantiate, newMemory, type Engine } from "./engine.js";
import type { HelperMessage, JobMessage } from "./messages.js";
import { abandonment, startThread } from "./platform.js";

const PAGE_BYTES = 2 ** 16;
/** As STACK_SIZE in cmake/entries.cmake. */
const STACK_BYTES = 2 ** 20;

export async function startTeam(
  module: WebAssembly.Module,
  { lifelines, stopFlag }: JobMessage,
  workerUrl: URL,
): Promise<Engine> {
  const memory = newMemory(true);
  const engine = await instantiate(module, abandonment(stopFlag), memory);
  const { _malloc: allocate } = engine as unknown as { _malloc(bytes: number): number };
  const startHelper = (lifeline: MessagePort): Promise<unknown> =>
    new Promise((resolve) => {
      const address = Math.ceil((allocate(STACK_BYTES + 16) >>> 0) / 16) * 16;
      const stack = { address, bytes: STACK_BYTES };
      // A helper that does not start only leaves more for the others.
      const helper = startThread<HelperMessage, unknown>(workerUrl, resolve);
      helper.listen(resolve);
      helper.send({ module, memory, stack, lifeline, stopFlag }, [lifeline]);
    });
  await Promise.all(lifelines.map(startHelper));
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
  { module, memory, stack, lifeline, stopFlag }: HelperMessage,
  onReady: () => void,
): Promise<void> {
  const provided: Record<string, WebAssembly.ImportValue> = {
    memory,
    emscripten_resize_heap: (bytes: number) => growTo(memory, bytes >>> 0),
    isAbandoned: abandonment(stopFlag),
    emscripten_get_now: () => performance.now(),
  };
  const imports: WebAssembly.Imports = {};
  for (const { module: group, name } of WebAssembly.Module.imports(module)) {
    (imports[group] ??= {})[name] =
      provided[name] ??
      (Reflect.get(Math, name.replace("emscripten_math_", "")) as (() => number) | undefined) ??
      (() => {
        throw new Error(`A helper thread called ${name}.`);
      });
  }
  const { exports } = await WebAssembly.instantiate(module, imports);
  const functions = exports as Record<string, (...args: number[]) => void>;
  functions._emscripten_wasm_worker_initialize(stack.address, stack.bytes);
  lifeline.postMessage("ready");
  onReady();
  try {
    functions.helpWithLoops();
  } catch (error) {
    lifeline.postMessage(String(error));
  }
}
