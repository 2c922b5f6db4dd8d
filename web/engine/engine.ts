// One instance of the WebAssembly module, on whichever thread asks for it.
import createEngine from "#glue";
import type { ErrorCode } from "../errors.js";

/** An operation's input and its result are plain data, as cpp/bindings defines them. */
export type Request = Record<string, unknown>;

/** A result, an error, or nothing at all if a callback interrupted the call. */
export interface Reply {
  result?: unknown;
  code?: ErrorCode;
  message?: string;
}

/** What C++ calls while it works. Neither method may throw; `report` returns false to interrupt. */
export interface Observer {
  isDue(): boolean;
  report(iteration: number, objective: number, fraction: number, model: unknown): boolean;
}

export interface Engine {
  call(operation: string, request: Request): Reply;
  /** Its keys are the operations that this binary holds. */
  operations(): object;
}

/** As INITIAL_MEMORY and MAXIMUM_MEMORY in cmake/entries.cmake, in pages. */
export const newMemory = (shared: boolean): WebAssembly.Memory =>
  new WebAssembly.Memory({ initial: 64, maximum: 2 ** 16, shared });

/** C++ asks `isAbandoned` before each item of a loop and each iteration, and traps if it is so. */
export function instantiate(
  module: WebAssembly.Module,
  isAbandoned?: () => boolean,
  wasmMemory = newMemory(false),
): Promise<Engine> {
  return new Promise((resolve, reject) => {
    const starting = createEngine({
      wasmMemory,
      instantiateWasm(imports, receive) {
        if (isAbandoned) imports.env.isAbandoned = isAbandoned;
        WebAssembly.instantiate(module, imports)
          .then((instance) => receive(instance, module))
          .catch(reject);
      },
    });
    starting.then((engine) => resolve(engine as Engine), reject);
  });
}
