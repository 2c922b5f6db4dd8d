import { askWorker } from "../kit/background.ts";
import { ReadError } from "./table.ts";
import type { Tasks } from "./worker.ts";

/** Reads or writes a file in a worker. */
export async function inBackground<Task extends keyof Tasks>(
  task: Task,
  args: Parameters<Tasks[Task]>,
  signal: AbortSignal,
): Promise<Awaited<ReturnType<Tasks[Task]>>> {
  const start = () => new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
  const revive = (message: string, { choices }: ReadError) => new ReadError(message, choices);
  return (await askWorker(start, [{ task, args }], signal, revive)) as never;
}
