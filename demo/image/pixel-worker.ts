import { TASKS } from "./pixel-tasks.ts";

export interface Request {
  task: keyof typeof TASKS;
  inputs: unknown[];
}

export type Reply = { result: unknown } | { error: string };

self.onmessage = async ({ data: { task, inputs } }: MessageEvent<Request>) => {
  try {
    const result = await (TASKS[task] as (...inputs: unknown[]) => Promise<object>)(...inputs);
    const arrays = Object.values(result)
      .map((part) => (part instanceof ImageData ? part.data : part))
      .filter(ArrayBuffer.isView);
    const transfer = [...new Set(arrays.map(({ buffer }) => buffer))];
    self.postMessage({ result } satisfies Reply, { transfer });
  } catch (error) {
    self.postMessage({ error: (error as Error).message } satisfies Reply);
  }
};
