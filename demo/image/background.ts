import { askWorker } from "../kit/background.ts";
import type { TASKS } from "./pixel-tasks.ts";

type Tasks = typeof TASKS;

/** Runs a task in a worker, on a copy of its inputs. */
export function inBackground<Task extends keyof Tasks>(
  task: Task,
  inputs: Parameters<Tasks[Task]>,
  signal: AbortSignal,
): Promise<Awaited<ReturnType<Tasks[Task]>>[0]> {
  const start = () => new Worker(new URL("./pixel-worker.ts", import.meta.url), { type: "module" });
  return askWorker(start, [[task, inputs]], signal) as never;
}
