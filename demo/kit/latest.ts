/**
 * For sliders and drags: runs `work` once at a time. Of the calls that arrive meanwhile only the
 * last is kept, and it runs next. Nothing is aborted, because that would restart the worker.
 */
export function latest<Args extends unknown[]>(
  work: (...args: Args) => Promise<unknown>,
  onError: (error: unknown) => void,
): (...args: Args) => void {
  let waiting: Args | undefined;
  let isRunning = false;

  async function drain(): Promise<void> {
    isRunning = true;
    while (waiting) {
      const args = waiting;
      waiting = undefined;
      await work(...args).catch(onError);
    }
    isRunning = false;
  }

  return (...args) => {
    waiting = args;
    if (!isRunning) void drain();
  };
}
