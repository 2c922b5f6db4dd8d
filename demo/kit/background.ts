// Long work of a page's own, done in a worker that answers one task.

type Reply = { result: unknown } | { message: string; details: object };

/**
 * Posts a task to a new worker that runs `answerTask`, and ends the worker, which frees its memory,
 * as soon as it answers or is aborted. `revive` turns a failure back into an error.
 */
export function askWorker(
  start: () => Worker,
  message: [task: unknown, options?: StructuredSerializeOptions],
  signal: AbortSignal,
  revive: (message: string, details: never) => Error = (message) => new Error(message),
): Promise<unknown> {
  signal.throwIfAborted();
  const worker = start();
  return new Promise((resolve, reject) => {
    signal.addEventListener("abort", () => reject(signal.reason));
    worker.onerror = () => reject(new Error("The page's worker did not start. Reload the page."));
    worker.onmessage = ({ data }: MessageEvent<Reply>) => {
      if ("result" in data) resolve(data.result);
      else reject(revive(data.message, data.details as never));
    };
    worker.postMessage(...message);
  }).finally(() => worker.terminate());
}

/** The worker's side. An error's own fields go back beside its message. */
export function answerTask<Task>(
  run: (task: Task) => Promise<[result: unknown, options: StructuredSerializeOptions]>,
): void {
  onmessage = async ({ data }) => {
    try {
      const [result, options] = await run(data);
      postMessage({ result } satisfies Reply, options);
    } catch (error) {
      const { message, ...details } = error as Error;
      postMessage({ message, details } satisfies Reply);
    }
  };
}
