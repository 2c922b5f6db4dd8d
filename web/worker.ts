// The worker behind every async call. It is bundled into one self-contained file.
import { instantiate, type Engine, type Observer } from "./engine/engine.js";
import { buffersIn, type JobMessage, type WorkerMessage } from "./engine/messages.js";
import { parentPort } from "./engine/platform.js";

const PROGRESS_INTERVAL_MS = 50;

const port = parentPort<WorkerMessage, JobMessage>();
const send = (message: WorkerMessage): void => port.send(message, buffersIn(message));
let engine: Engine | undefined;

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

port.listen(async ({ module, operation, request, wantsProgress }) => {
  try {
    engine ??= await instantiate(module);
    if (wantsProgress) request.observer = throttledObserver();
    send({ reply: engine[operation](request) });
  } catch (error) {
    send({ crash: String(error) });
  }
});
