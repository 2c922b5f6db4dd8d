import { ReadError } from "./table.ts";
import type { Reply, Tasks } from "./worker.ts";

type Result<Task extends keyof Tasks> = Awaited<ReturnType<Tasks[Task]>>;

/** Reads or writes a file in a worker of its own, whose memory goes when the task ends. */
export function inBackground<Task extends keyof Tasks>(
  task: Task,
  args: Parameters<Tasks[Task]>,
  signal: AbortSignal,
): Promise<Result<Task>> {
  signal.throwIfAborted();
  const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
  return new Promise<Result<Task>>((resolve, reject) => {
    signal.addEventListener("abort", () => reject(signal.reason));
    worker.onerror = () => reject(new Error("The file reader could not start. Reload the page."));
    worker.onmessage = ({ data }: MessageEvent<Reply<Result<Task>>>) => {
      if ("result" in data) resolve(data.result);
      else reject(new ReadError(data.message, data.choices));
    };
    worker.postMessage({ task, args });
  }).finally(() => worker.terminate());
}
