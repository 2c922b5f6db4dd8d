// The line of async calls. A busy worker cannot hear an abort, so the line is kept here and workers
// get one job at a time; an abort replaces a worker only if it has been handed that job.
import { LinearFactorsError } from "../errors.js";
import { loadFor, teamFor } from "./binaries.js";
import type { Reply, Request } from "./engine.js";
import { JobWorker, type WorkerListener } from "./job-worker.js";
import { buffersIn, keepSpare, type ProgressArguments } from "./messages.js";
import { lackOfWorkers } from "./platform.js";
import type { Binary } from "./sources.js";

export interface Task {
  operation: string;
  /** It owns its arrays, which are transferred. */
  request: Request;
  threadsFromMegabytes: number | undefined;
  signal: AbortSignal | undefined;
  onProgress: ((...progress: ProgressArguments) => void) | undefined;
}

interface Ticket extends Task {
  resolve(reply: Reply): void;
  reject(reason: unknown): void;
  /** Set once the job is posted. */
  worker?: JobWorker;
}

/** Most operations make one quick pass over their input. */
const USUAL_THREADS_FROM_MEGABYTES = 24;

const waiting = new Set<Ticket>();
let running: Ticket | undefined;
const workers = new Map<Binary, JobWorker>();

/** Ends a call that has no reply, wherever it is in the line. */
function drop(ticket: Ticket, reason: unknown): void {
  ticket.reject(reason);
  waiting.delete(ticket);
  if (ticket !== running) return;
  ticket.worker?.stop();
  next();
}

function listenerFor(ticket: Ticket): WorkerListener {
  return {
    receive(message) {
      if ("reply" in message) {
        keepSpare(message.spent);
        ticket.resolve(message.reply);
        return next();
      }
      try {
        ticket.onProgress?.(...message.progress);
      } catch (error) {
        drop(ticket, error);
      }
    },
    died(cause) {
      const message =
        lackOfWorkers() ??
        `The worker stopped: ${cause}. The next async call starts a new one. A content security ` +
          "policy must allow worker-src 'self', or blob: if the package comes from another origin.";
      drop(ticket, new LinearFactorsError("not-initialized", message, { cause }));
    },
  };
}

/** Whether a job earns the threaded binary's download and start-up. */
function isLarge({ request, threadsFromMegabytes = USUAL_THREADS_FROM_MEGABYTES }: Task): boolean {
  const bytes = buffersIn(request).reduce((total, buffer) => total + buffer.byteLength, 0);
  return bytes >= threadsFromMegabytes * 2 ** 20;
}

async function start(ticket: Ticket): Promise<void> {
  const { operation, request, onProgress } = ticket;
  const base = await loadFor(operation);
  const team = isLarge(ticket) ? await teamFor(base) : undefined;
  if (running !== ticket) return;
  const job = { module: base.module, team, operation, request, wantsProgress: !!onProgress };
  const listener = listenerFor(ticket);
  try {
    let worker = workers.get(base.binary);
    if (!worker?.canRun(job)) {
      worker?.stop();
      worker = new JobWorker(base.module);
      workers.set(base.binary, worker);
    }
    ticket.worker = worker;
    worker.run(job, listener);
  } catch (cause) {
    listener.died(cause);
  }
}

function next(): void {
  const [ticket] = waiting;
  running = ticket;
  if (!ticket) return;
  waiting.delete(ticket);
  start(ticket).catch((error: unknown) => drop(ticket, error));
}

export function runInWorker(task: Task): Promise<Reply> {
  const { signal } = task;
  let onAbort = (): void => {};
  return new Promise<Reply>((resolve, reject) => {
    const ticket = { ...task, resolve, reject };
    onAbort = () => drop(ticket, signal?.reason);
    signal?.addEventListener("abort", onAbort);
    waiting.add(ticket);
    if (!running) next();
  }).finally(() => signal?.removeEventListener("abort", onAbort));
}
