// The caller's hold on one worker and its helper threads, from its start until it stops.
import {
  buffersIn,
  takeSpare,
  type JobMessage,
  type WorkerJob,
  type WorkerMessage,
} from "./messages.js";
import {
  canEndWorkers,
  canShareMemory,
  openChannel,
  startThread,
  startTimer,
  watch,
  type Thread,
} from "./platform.js";

/** WebAssembly memory never shrinks, so a worker that holds this much is stopped once it is idle. */
const LARGE_BYTES = 64 * 2 ** 20;
const IDLE_MS = 2000;

export interface WorkerListener {
  receive(message: Exclude<WorkerMessage, { crash: string }>): void;
  died(cause: unknown): void;
}

export class JobWorker {
  readonly #module: WebAssembly.Module;
  readonly #thread: Thread<JobMessage | ArrayBuffer[], WorkerMessage>;
  readonly #lifelines: MessagePort[] = [];
  readonly #stopFlag = canShareMemory() ? new Int32Array(new SharedArrayBuffer(4)) : undefined;
  #team: WorkerJob["team"];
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
  canRun({ module, team }: WorkerJob): boolean {
    const mine = this.#team;
    const hasRoom =
      !team || !mine || (team.module === mine.module && team.threads === mine.threads);
    return !this.#isStopped && module === this.#module && hasRoom;
  }

  run(job: WorkerJob, listener: WorkerListener): void {
    const buffers = buffersIn(job.request);
    this.#cancelRetirement?.();
    this.#listener = listener;
    const newHelpers = job.team && !this.#team ? job.team.threads - 1 : 0;
    const lifelines = Array.from({ length: newHelpers }, () => this.#openLifeline());
    this.#team ??= job.team;
    this.#sentBytes = buffers.reduce((total, buffer) => total + buffer.byteLength, 0);
    this.#thread.holdProcess(true);
    this.#thread.send({ ...job, stopFlag: this.#stopFlag, lifelines }, [...buffers, ...lifelines]);
  }

  stop(): void {
    this.#isStopped = true;
    this.#listener = undefined;
    this.#cancelRetirement?.();
    for (const lifeline of this.#lifelines) lifeline.close();
    if (this.#stopFlag) Atomics.store(this.#stopFlag, 0, 1);
    this.#thread.stop();
  }

  #openLifeline(): MessagePort {
    const { port1, port2 } = openChannel();
    this.#lifelines.push(port1);
    watch(port1, (cause) => this.#die(`one of its threads died: ${cause}`));
    return port2;
  }

  #receive(message: WorkerMessage): void {
    if ("crash" in message) return this.#die(message.crash);
    const listener = this.#listener;
    if (listener && "reply" in message) {
      this.#listener = undefined;
      this.#thread.holdProcess(false);
      if (message.heapBytes + this.#sentBytes >= LARGE_BYTES && canEndWorkers()) {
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
