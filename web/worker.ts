// The worker behind every async call, and each of its helper threads. It is bundled into one self-contained file.
import { instantiate, type Engine, type Observer } from "./engine/engine.js";
import {
  buffersIn,
  type HelperMessage,
  type JobMessage,
  type WorkerMessage,
} from "./engine/messages.js";
import { abandonment, parentPort } from "./engine/platform.js";
import { becomeHelper, startTeam } from "./engine/team.js";

const PROGRESS_INTERVAL_MS = 50;

const port = parentPort<WorkerMessage | "ready", JobMessage | HelperMessage | ArrayBuffer[]>();
const send = (message: WorkerMessage): void => port.send(message, buffersIn(message));
let itemsBefore = 0;
let single: Engine | undefined;
let threaded: Promise<Engine | undefined> | undefined;

/** Every job has one, so that each iteration of a solver is a heartbeat too. */
function throttledObserver(wantsProgress: boolean): Observer {
  let lastSent = -Infinity;
  return {
    isDue: () => performance.now() - lastSent >= PROGRESS_INTERVAL_MS && wantsProgress,
    report(...progress) {
      send({ progress });
      lastSent = performance.now();
      return true;
    },
  };
}

async function engineFor(job: JobMessage): Promise<Engine> {
  const { module, team, stopFlag } = job;
  // If the team cannot be had, as when a phone refuses the shared memory, one thread does the job.
  if (team)
    threaded ??= startTeam(team.module, job, new URL(import.meta.url)).catch(() => undefined);
  return (
    (team && (await threaded)) ?? (single ??= await instantiate(module, abandonment(stopFlag)))
  );
}

async function usage(): Promise<{ heapBytes: number; itemsDoneByHelpers: number }> {
  const [alone, team] = [single, await threaded].map(
    (engine) => engine?.call("inspect", {}).result as Record<string, number> | undefined,
  );
  const itemsDoneByHelpers = (team?.itemsDoneByHelpers ?? 0) - itemsBefore;
  itemsBefore += itemsDoneByHelpers;
  return { heapBytes: (alone?.heapBytes ?? 0) + (team?.heapBytes ?? 0), itemsDoneByHelpers };
}

port.listen(async (message) => {
  if (Array.isArray(message)) return; // Memory to be freed with this worker.
  try {
    if ("stack" in message) return await becomeHelper(message, () => port.send("ready"));
    const { operation, request, wantsProgress } = message;
    const engine = await engineFor(message);
    request.observer = throttledObserver(wantsProgress);
    const reply = engine.call(operation, request);
    const rows = request.x as { data: Float32Array | Float64Array } | undefined;
    send({ reply, spent: rows?.data, ...(await usage()) });
  } catch (error) {
    send({ crash: String(error) });
  }
});
