import { answerTask } from "../kit/background.ts";
import { TASKS } from "./pixel-tasks.ts";
import { pack, type Parts, unpack } from "./transfer.ts";

answerTask(async (message: Parts) => {
  const { task, ...inputs } = unpack(message);
  const run = TASKS[task as keyof typeof TASKS] as (...inputs: unknown[]) => Promise<object>;
  return pack(await run(...Object.values(inputs)));
});
