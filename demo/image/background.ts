import { needsReducing, type Picture } from "./picture.ts";
import type { TASKS } from "./pixel-tasks.ts";
import type { Reply, Request } from "./pixel-worker.ts";

type Tasks = typeof TASKS;

/** Values that one turn of the event loop works through: a few milliseconds' worth. */
const SLICE_LENGTH = 1 << 22;

/** Calls `work` for each slice of a long array, and lets the page respond in between. */
export async function inSlices(
  length: number,
  work: (start: number, end: number) => void,
): Promise<void> {
  for (let start = 0; start < length; start += SLICE_LENGTH) {
    if (start > 0) await new Promise((resolve) => setTimeout(resolve));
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
  const transfer = inputs.flatMap((part) => (part instanceof ImageData ? [part.data.buffer] : []));
  return new Promise<never>((resolve, reject) => {
    signal?.addEventListener("abort", () => reject(signal.reason));
    worker.onerror = () => reject(new Error("The page's worker did not start. Reload the page."));
    worker.onmessage = ({ data }: MessageEvent<Reply>) => {
      if ("error" in data) reject(new Error(data.error));
      else resolve(data.result as never);
    };
    worker.postMessage({ task, inputs } satisfies Request, transfer);
  }).finally(() => worker.terminate());
}

/** Takes over `pixels`: use the picture's from here on. */
export async function pictureOf(pixels: ImageData, signal?: AbortSignal): Promise<Picture> {
  if (needsReducing(pixels)) return inBackground("reduce", [pixels], signal);
  return { pixels, reduced: pixels };
}
