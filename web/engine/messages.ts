// What passes between the caller and the worker.
import type { Reply, Request } from "./engine.js";

type FloatArray = Float32Array | Float64Array;

/** Rows, as web/data has checked them. They are copied only when they are needed. */
export interface Rows {
  readonly rows: number;
  readonly cols: number;
  readonly single: boolean;
  readonly featureNames: readonly string[] | undefined;
  /** The arrays of sparse rows, which then cross in place of the packed ones. */
  readonly sparse?: object | undefined;
  /** Why C++ could not read them. */
  readonly failure: unknown;
  pack(spare?: FloatArray): FloatArray;
}

export const isRows = (value: unknown): value is Rows =>
  typeof (value as Rows | undefined)?.pack === "function";

/** The threaded binary, and how many threads may run it. */
export interface Team {
  module: WebAssembly.Module;
  threads: number;
}

/** Raised when the caller stops the worker. A page that cannot share memory has none. */
export type StopFlag = Int32Array | undefined;

/** Turns a new worker into a helper thread. */
export interface HelperMessage {
  module: WebAssembly.Module;
  memory: WebAssembly.Memory;
  stack: { address: number; bytes: number };
  lifeline: MessagePort;
  stopFlag: StopFlag;
}

export interface WorkerJob {
  module: WebAssembly.Module;
  /** Given for a large job. */
  team: Team | undefined;
  operation: string;
  request: Request;
  wantsProgress: boolean;
}

export interface JobMessage extends WorkerJob {
  stopFlag: StopFlag;
  /**
   * With a worker's first team, a port for each helper. It tells the caller of the helper's start
   * and of its death, which the worker is too busy to hear of.
   */
  lifelines: MessagePort[];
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
      /** All the WebAssembly memory that the worker holds. */
      heapBytes: number;
      /** How many items of loops its helpers ran in this job. */
      itemsDoneByHelpers: number;
    }
  | { crash: string };

let spare: WeakRef<FloatArray> | undefined;

/** Fresh memory costs more than the copy into it, so the next rows of this size reuse the array. */
export function keepSpare(spent: FloatArray | undefined): void {
  if (spent) spare = new WeakRef(spent);
}

export function takeSpare(): FloatArray | undefined {
  const taken = spare?.deref();
  spare = undefined;
  return taken;
}

/** A deep copy that owns all its arrays, so that they can be transferred. */
export function ownedCopy(value: unknown): unknown {
  if (isRows(value)) {
    const { rows, cols, sparse } = value;
    if (sparse) return { rows, cols, sparse: ownedCopy(sparse) };
    const offered = spare?.deref();
    const data = value.pack(offered);
    if (data === offered) spare = undefined;
    return { rows, cols, data };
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
