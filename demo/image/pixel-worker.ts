import { TASKS } from "./pixel-tasks.ts";
import { pack, unpack } from "./transfer.ts";

self.onmessage = async ({ data }) => {
  try {
    const { task, ...inputs } = unpack(data);
    const run = TASKS[task as keyof typeof TASKS] as (...inputs: unknown[]) => Promise<object>;
    self.postMessage(...pack(await run(...Object.values(inputs))));
  } catch (error) {
    self.postMessage({ error: (error as Error).message });
  }
};
