import { askWorker } from "../kit/background.ts";
import { inSlices } from "../kit/slices.ts";
import { needsReducing, type Picture } from "./picture.ts";
import type { TASKS } from "./pixel-tasks.ts";
import { pack, type Parts, unpack } from "./transfer.ts";

type Tasks = typeof TASKS;

/** Values that one turn of the event loop works through: a few milliseconds' worth. */
export const SLICE_LENGTH = 1 << 22;

export async function copyOf({ data, width, height }: ImageData): Promise<ImageData> {
  const copy = new ImageData(width, height);
  await inSlices(data.length, SLICE_LENGTH, (start, end) =>
    copy.data.set(data.subarray(start, end), start),
  );
  return copy;
}

/**
 * Runs a task in a worker, which takes over any ImageData among the inputs:
 * pass a copy of one that is still needed.
 */
export async function inBackground<Task extends keyof Tasks>(
  task: Task,
  inputs: Parameters<Tasks[Task]>,
  signal: AbortSignal,
): Promise<Awaited<ReturnType<Tasks[Task]>>> {
  const start = () => new Worker(new URL("./pixel-worker.ts", import.meta.url), { type: "module" });
  return unpack((await askWorker(start, pack({ task, ...inputs }), signal)) as Parts) as never;
}

/** Takes over `pixels`: use the picture's from here on. */
export async function pictureOf(pixels: ImageData, signal: AbortSignal): Promise<Picture> {
  if (needsReducing(pixels)) return inBackground("reduce", [pixels], signal);
  return { pixels, reduced: pixels };
}
