import { needsReducing, type Picture } from "./picture.ts";
import type { TASKS } from "./pixel-tasks.ts";
import { pack, unpack } from "./transfer.ts";

type Tasks = typeof TASKS;

/** Values that one turn of the event loop works through: a few milliseconds' worth. */
const SLICE_LENGTH = 1 << 22;

/** Not a timer, which a hidden tab may run only once a minute. */
function nextTurn(): Promise<unknown> {
  const { port1, port2 } = new MessageChannel();
  port2.postMessage(null);
  return new Promise((resolve) => (port1.onmessage = resolve)).finally(() => port1.close());
}

/** Calls `work` for each slice of a long array, and lets the page respond in between. */
export async function inSlices(
  length: number,
  work: (start: number, end: number) => void,
): Promise<void> {
  for (let start = 0; start < length; start += SLICE_LENGTH) {
    if (start > 0) await nextTurn();
    work(start, Math.min(start + SLICE_LENGTH, length));
  }
}

export async function copyOf({ data, width, height }: ImageData): Promise<ImageData> {
  const copy = new ImageData(width, height);
  await inSlices(data.length, (start, end) => copy.data.set(data.subarray(start, end), start));
  return copy;
}

/**
 * Runs a task in a worker of its own, whose memory is freed as soon as it ends or is aborted.
 * The worker takes over any ImageData among the inputs: pass a copy of one that is still needed.
 */
export function inBackground<Task extends keyof Tasks>(
  task: Task,
  inputs: Parameters<Tasks[Task]>,
  signal?: AbortSignal,
): Promise<Awaited<ReturnType<Tasks[Task]>>> {
  signal?.throwIfAborted();
  const worker = new Worker(new URL("./pixel-worker.ts", import.meta.url), { type: "module" });
  return new Promise<never>((resolve, reject) => {
    signal?.addEventListener("abort", () => reject(signal.reason));
    worker.onerror = () => reject(new Error("The page's worker did not start. Reload the page."));
    worker.onmessage = ({ data }) => {
      if ("error" in data) reject(new Error(data.error));
      else resolve(unpack(data) as never);
    };
    worker.postMessage(...pack({ task, ...inputs }));
  }).finally(() => worker.terminate());
}

/** Takes over `pixels`: use the picture's from here on. */
export async function pictureOf(pixels: ImageData, signal?: AbortSignal): Promise<Picture> {
  if (needsReducing(pixels)) return inBackground("reduce", [pixels], signal);
  return { pixels, reduced: pixels };
}
