// The worker behind every async call, and each of its helper threads. It is bundled into one self-contained file.
import type { FloatArray } from "./data/arrays.js";
import { instantiate, type Engine, type Observer } from "./engine/engine.js";
import {
  buffersIn,
  type HelperMessage,
  type JobMessage,
  type WorkerMessage,
} from "./engine/messages.js";
import { parentPort } from "./engine/platform.js";
import { becomeHelper, startTeam } from "./engine/team.js";

const PROGRESS_INTERVAL_MS = 50;

const port = parentPort<WorkerMessage, JobMessage | HelperMessage>();
const send = (message: WorkerMessage): void => port.send(message, buffersIn(message));
let single: Engine | undefined;
let threaded: Promise<Engine | undefined> | undefined;

function throttledObserver(): Observer {
  let lastSent = -Infinity;
  return {
    isDue: () => performance.now() - lastSent >= PROGRESS_INTERVAL_MS,
    report(...progress) {
      send({ progress });
      lastSent = performance.now();
      return true;
    },
  };
}

async function engineFor({ module, team }: JobMessage): Promise<Engine> {
  // If the team cannot be had, as when a phone refuses the shared memory, one thread does the job.
  if (team) threaded ??= startTeam(team, new URL(import.meta.url)).catch(() => undefined);
  return (team && (await threaded)) ?? (single ??= await instantiate(module));
}

port.listen(async (message) => {
  try {
    if ("stack" in message) return await becomeHelper(message, () => port.send({ reply: {} }));
    const { operation, request, wantsProgress } = message;
    const engine = await engineFor(message);
    if (wantsProgress) request.observer = throttledObserver();
    const rows = request.x as { data: FloatArray } | undefined;
    send({ reply: engine[operation](request), spent: rows?.data });
  } catch (error) {
    send({ crash: String(error) });
  }
});
