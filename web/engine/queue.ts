// The line of async calls. A busy worker cannot hear an abort, so the line is kept here and the
// worker gets one job at a time; an abort replaces the worker only if its job is the one running.
import { LinearFactorsError } from "../errors.js";
import { FILES } from "../files.js";
import type { Reply, Request } from "./engine.js";
import { ensureLoaded, threadedBuild } from "./init.js";
import { isLarge } from "./large-jobs.js";
import {
  buffersIn,
  keepSpare,
  type JobMessage,
  type ProgressArguments,
  type WorkerMessage,
} from "./messages.js";
import { startThread, type Thread } from "./platform.js";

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
}

const waiting = new Set<Ticket>();
let running: Ticket | undefined;
let worker: Thread<JobMessage, WorkerMessage> | undefined;
let workerThreads: number | undefined;

function stopWorker(): void {
  worker?.stop();
  worker = workerThreads = undefined;
}

/** Ends a call that has no reply, wherever it is in the line. */
function drop(ticket: Ticket, reason: unknown): void {
  ticket.reject(reason);
  waiting.delete(ticket);
  if (ticket !== running) return;
  stopWorker();
  next();
}

function workerDied(cause: unknown): void {
  const message =
    `The worker stopped: ${cause}. The next async call starts a new one. A content security ` +
    "policy must allow worker-src 'self', or blob: if the package comes from another origin.";
  stopWorker();
  if (running) drop(running, new LinearFactorsError("not-initialized", message, { cause }));
}

function receive(ticket: Ticket, message: WorkerMessage): void {
  if ("crash" in message) return workerDied(message.crash);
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
}

function startWorker(): Thread<JobMessage, WorkerMessage> {
  const started = startThread<JobMessage, WorkerMessage>(FILES["worker.js"](), (cause) => {
    if (worker === started) workerDied(cause);
  });
  started.listen((message) => {
    if (worker === started && running) receive(running, message);
  });
  return started;
}

async function start(ticket: Ticket): Promise<void> {
  const { operation, request, onProgress } = ticket;
  const base = await ensureLoaded();
  const team = isLarge(request, ticket.threadsFromMegabytes)
    ? await threadedBuild(base)
    : undefined;
  if (running !== ticket) return;
  // Helpers never leave their loop, so another number of them takes another worker.
  if (team && workerThreads && team.threads !== workerThreads) stopWorker();
  workerThreads = team?.threads ?? workerThreads;
  try {
    worker ??= startWorker();
    worker.holdProcess(true);
    worker.send(
      { module: base.module, team, operation, request, wantsProgress: !!onProgress },
      buffersIn(request),
    );
  } catch (cause) {
    workerDied(cause);
  }
}

function next(): void {
  const [ticket] = waiting;
  running = ticket;
  if (!ticket) return worker?.holdProcess(false);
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
