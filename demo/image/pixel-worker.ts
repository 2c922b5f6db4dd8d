import { answerTask } from "../kit/background.ts";
import { type Answer, TASKS } from "./pixel-tasks.ts";

answerTask(async ([task, inputs]: [keyof typeof TASKS, unknown[]]) => {
  const run = TASKS[task] as (...inputs: unknown[]) => Answer<unknown>;
  const [result, ...transfer] = await run(...inputs);
  return [result, { transfer }];
});
