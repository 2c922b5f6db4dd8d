// What passes between the caller and the worker.
import type { FloatArray } from "../data/arrays.js";
import { Table } from "../data/table.js";
import type { Reply, Request } from "./engine.js";

/** The threaded binary, and how many threads may run it. */
export interface Team {
  module: WebAssembly.Module;
  threads: number;
}

/** Turns a new worker into a helper thread. */
export interface HelperMessage {
  module: WebAssembly.Module;
  memory: WebAssembly.Memory;
  stack: { address: number; bytes: number };
}

export interface JobMessage {
  module: WebAssembly.Module;
  /** Given for a large job. */
  team: Team | undefined;
  operation: string;
  request: Request;
  wantsProgress: boolean;
}

export type ProgressArguments = [
  iteration: number,
  objective: number,
  fraction: number,
  model: unknown,
];

export type WorkerMessage =
  | { progress: ProgressArguments }
  | {
      reply: Reply;
      /** The rows of the request, for `keepSpare`. */
      spent?: FloatArray | undefined;
    }
  | { crash: string };

let spare: WeakRef<FloatArray> | undefined;

/** Fresh memory costs more than the copy into it, so the next rows of this size reuse the array. */
export function keepSpare(spent: FloatArray | undefined): void {
  if (spent) spare = new WeakRef(spent);
}

/** A deep copy that owns all its arrays, so that they can be transferred. */
export function ownedCopy(value: unknown): unknown {
  if (value instanceof Table) {
    const offered = spare?.deref();
    const data = value.pack(offered);
    if (data === offered) spare = undefined;
    return { rows: value.rows, cols: value.cols, data };
  }
  // Not `slice`, which on Node's Buffer gives a view.
  if (ArrayBuffer.isView(value)) return Uint8Array.prototype.slice.call(value);
  if (Array.isArray(value)) return value.map(ownedCopy);
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, part]) => [key, ownedCopy(part)]));
}

export function buffersIn(value: unknown): ArrayBuffer[] {
  if (ArrayBuffer.isView(value)) return [value.buffer as ArrayBuffer];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(buffersIn) : [];
}
