import { button } from "../kit/controls.ts";
import type { Job, Status } from "../kit/status.ts";

/**
 * Gives a function that brings `results` up to date by running `work`. Results that no longer
 * match the controls, because the work failed or was cancelled, are hidden until it is run again.
 * So they are if it gives false, because it has nothing to show yet.
 */
export function refresher(
  status: Status,
  results: HTMLElement,
  work: (job: Job) => Promise<unknown>,
): () => Promise<void> {
  const again = button("Run again", refresh);
  let runs = 0;
  again.hidden = true;
  again.style.alignSelf = "start";
  status.element.after(again);

  async function refresh(): Promise<void> {
    const run = ++runs;
    let signal: AbortSignal | undefined;
    results.ariaBusy = "true";
    again.hidden = true;
    const isDone = await status.run("Fitting…", (job) => {
      signal = job.signal;
      return work(job).then((outcome) => outcome !== false);
    });
    if (run !== runs) return;
    results.ariaBusy = "false";
    results.hidden = !isDone;
    again.hidden = !signal?.aborted;
  }

  return refresh;
}
