// The threaded engine inside the worker. Its helpers are further workers that share its memory and
// run one C++ function for ever. They call no JavaScript to speak of, so they need no glue.
import createThreadedEngine from "#threaded-glue";
import { instantiate, type Engine } from "./engine.js";
import type { HelperMessage, Team, WorkerMessage } from "./messages.js";
import { onHeartbeat, startThread } from "./platform.js";

const PAGE_BYTES = 2 ** 16;
/** As INITIAL_MEMORY, MAXIMUM_MEMORY and STACK_SIZE in CMakeLists.txt. */
const MEMORY = { initial: 64, maximum: 2 ** 16, shared: true };
const STACK_BYTES = 2 ** 20;

/** `onStart` gets the caller's end of each started helper's lifeline. */
export async function startTeam(
  { module, threads }: Team,
  workerUrl: URL,
  onStart: (lifeline: MessagePort) => void,
): Promise<Engine> {
  const memory = new WebAssembly.Memory(MEMORY);
  const settings = { create: createThreadedEngine, wasmMemory: memory, onHeartbeat };
  const engine = await instantiate(module, settings);
  const { _malloc: allocate } = engine as unknown as { _malloc(bytes: number): number };
  const startHelper = (): Promise<unknown> =>
    new Promise((resolve) => {
      const address = Math.ceil((allocate(STACK_BYTES + 16) >>> 0) / 16) * 16;
      const stack = { address, bytes: STACK_BYTES };
      const { port1: lifeline, port2: callersEnd } = new MessageChannel();
      // A helper that does not start only leaves more for the others.
      const helper = startThread<HelperMessage, "ready" | WorkerMessage>(workerUrl, resolve);
      helper.listen((message) => resolve(message === "ready" && onStart(callersEnd)));
      helper.send({ module, memory, stack, lifeline }, [lifeline]);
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
  { module, memory, stack, lifeline }: HelperMessage,
  onReady: () => void,
): Promise<void> {
  const provided: Record<string, WebAssembly.ImportValue> = {
    memory,
    emscripten_resize_heap: (bytes: number) => growTo(memory, bytes >>> 0),
    onHeartbeat,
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
  try {
    functions.helpWithLoops();
  } catch (error) {
    lifeline.postMessage(String(error));
  }
}
