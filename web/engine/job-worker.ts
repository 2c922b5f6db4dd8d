// The caller's hold on one worker and its helper threads, from its start until it stops.
import { buffersIn, takeSpare, type JobMessage, type WorkerMessage } from "./messages.js";
import { startThread, startTimer, watch, type Thread } from "./platform.js";

/** WebAssembly memory never shrinks, so a worker that holds this much is stopped once it is idle. */
const LARGE_BYTES = 64 * 2 ** 20;
const IDLE_MS = 2000;

export interface WorkerListener {
  receive(message: Extract<WorkerMessage, { progress: unknown } | { reply: unknown }>): void;
  died(cause: unknown): void;
}

export class JobWorker {
  readonly #module: WebAssembly.Module;
  readonly #thread: Thread<JobMessage | ArrayBuffer[], WorkerMessage>;
  readonly #lifelines: MessagePort[] = [];
  #team: JobMessage["team"];
  /** Present while a job runs. */
  #listener: WorkerListener | undefined;
  #sentBytes = 0;
  #cancelRetirement: (() => void) | undefined;
  #isStopped = false;

  constructor(module: WebAssembly.Module) {
    this.#module = module;
    // Bundlers recognize this very form, copy the file and rewrite the URL.
    this.#thread = startThread(new URL("./worker.js", import.meta.url), this.#die);
    this.#thread.listen((message) => this.#receive(message));
  }

  /** Helpers never leave their loop, so another team takes another worker. */
  canRun({ module, team }: JobMessage): boolean {
    const mine = this.#team;
    const hasRoom =
      !team || !mine || (team.module === mine.module && team.threads === mine.threads);
    return !this.#isStopped && module === this.#module && hasRoom;
  }

  run(job: JobMessage, listener: WorkerListener): void {
    const buffers = buffersIn(job.request);
    this.#cancelRetirement?.();
    this.#listener = listener;
    this.#team = job.team ?? this.#team;
    this.#sentBytes = buffers.reduce((total, buffer) => total + buffer.byteLength, 0);
    this.#thread.holdProcess(true);
    this.#thread.send(job, buffers);
  }

  stop(): void {
    this.#isStopped = true;
    this.#listener = undefined;
    this.#cancelRetirement?.();
    for (const lifeline of this.#lifelines) lifeline.close();
    this.#thread.stop();
  }

  #receive(message: WorkerMessage): void {
    if ("crash" in message) return this.#die(message.crash);
    if ("lifeline" in message) {
      if (this.#isStopped) return message.lifeline.close();
      this.#lifelines.push(message.lifeline);
      return watch(message.lifeline, (cause) => this.#die(`one of its threads died: ${cause}`));
    }
    const listener = this.#listener;
    if (listener && "reply" in message) {
      this.#listener = undefined;
      this.#thread.holdProcess(false);
      if (message.heapBytes + this.#sentBytes >= LARGE_BYTES) {
        this.#cancelRetirement = startTimer(() => this.#retire(), IDLE_MS);
      }
    }
    listener?.receive(message);
  }

  /** The spare array goes down with the worker, since an idle program may never collect it. */
  #retire(): void {
    const spare = buffersIn(takeSpare());
    this.#thread.send(spare, spare);
    this.stop();
  }

  readonly #die = (cause: unknown): void => {
    if (this.#isStopped) return;
    const listener = this.#listener;
    this.stop();
    listener?.died(cause);
  };
}
