// A result belongs to the settings that made it. Pages get their results from here, so that none
// is shown or saved under other settings.
import { el } from "./dom.ts";
import { type Job, Status } from "./status.ts";

/** Stale work gets this long to finish, since an abort restarts the worker and a drag wants frames. */
const GRACE_MS = 300;

export interface ResultsOptions<Settings, Value> {
  /** Holds the controls. Call `update` for any change that fires no `input` event in it. */
  controls: HTMLElement;
  /** All that a result depends on. Plain objects are compared by content, the rest by identity. */
  settings(): Settings;
  /** Shown beside the progress bar, such as "Fitting…". */
  describe(settings: Settings): string;
  /** Reads no control. A draft stands as the result until the work ends, or if it is cancelled. */
  make(settings: Settings, job: Job, draft: (value: Value) => void): Promise<Value>;
  /** The settings, the result or the state may have changed. */
  onChange(): void;
}

/** "stopped" is cancelled or failed. */
export type State = "none" | "making" | "made" | "stopped";

interface Run<Settings, Value> {
  readonly settings: Settings;
  /** Its warnings and errors stay with it, and no other work erases them. */
  readonly status: Status;
  state: Exclude<State, "none"> | "waiting";
  done?: Promise<void>;
  value?: Value;
  /** Callers of `obtain` that are waiting for it. */
  holders: number;
}

const isPlain = (value: unknown): value is Record<string, unknown> => value?.constructor === Object;

function isSame(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (!isPlain(a) || !isPlain(b)) return false;
  return Object.keys({ ...a, ...b }).every((key) => isSame(a[key], b[key]));
}

const isUnderWay = ({ state }: Run<unknown, unknown>) => state === "waiting" || state === "making";

/** The results of one kind of work. The last one is remembered, in case its settings return. */
export class Results<Settings, Value> {
  /** The progress and messages of the present settings' work, and of any that is being waited for. */
  readonly element = el("div", { class: "results-status" });
  private readonly options: ResultsOptions<Settings, Value>;
  private runs: Run<Settings, Value>[] = [];

  constructor(options: ResultsOptions<Settings, Value>) {
    this.options = options;
    options.controls.addEventListener("input", () => this.update());
  }

  /** The result of the present settings, if there is one. */
  get current(): Value | undefined {
    return this.runFor()?.value;
  }

  /** Of the work on the present settings. */
  get state(): State {
    const state = this.runFor()?.state ?? "none";
    return state === "waiting" ? "making" : state;
  }

  /** A result of any settings: only to show, marked as stale, while the next is being made. */
  get previous(): Value | undefined {
    return this.runs.findLast((run) => run.state === "made")?.value;
  }

  /** Starts on the present settings, unless their result is there or on its way. */
  start(): void {
    this.ensure(this.options.settings());
    this.update();
  }

  /**
   * The result of these settings, whatever becomes of the controls meanwhile: for a download, or
   * for work that builds on it. Gives `undefined` if it fails or is cancelled, or `signal` aborts.
   */
  async obtain(settings: Settings, signal?: AbortSignal): Promise<Value | undefined> {
    const run = this.ensure(settings);
    run.holders++;
    this.update();
    await new Promise((resolve) => {
      signal?.addEventListener("abort", resolve);
      void run.done?.then(resolve);
    });
    run.holders--;
    this.update();
    return signal?.aborted ? undefined : run.value;
  }

  /** Lets go of all finished results, as when their input is closed. */
  forget(): void {
    this.runs.filter((run) => !isUnderWay(run)).forEach((run) => this.drop(run));
  }

  /** Gives up what belongs to other settings. */
  update(): void {
    const spare = this.current === undefined ? this.previous : undefined;
    for (const run of this.runs) {
      const isWanted = this.isWanted(run);
      run.status.element.hidden = !isWanted;
      if (isWanted || (run.state === "made" && run.value === spare)) continue;
      if (run.state === "making") setTimeout(() => this.expire(run), GRACE_MS);
      else this.drop(run);
    }
    this.options.onChange();
  }

  private runFor(settings = this.options.settings()): Run<Settings, Value> | undefined {
    return this.runs.find((run) => isSame(run.settings, settings));
  }

  private isWanted(run: Run<Settings, Value>): boolean {
    return run.holders > 0 || run === this.runFor();
  }

  private expire(run: Run<Settings, Value>): void {
    if (run.state === "making" && !this.isWanted(run)) this.drop(run);
  }

  private drop(run: Run<Settings, Value>): void {
    this.runs = this.runs.filter((other) => other !== run);
    run.status.cancel();
    run.status.element.remove();
  }

  private ensure(settings: Settings): Run<Settings, Value> {
    const known = this.runFor(settings);
    if (known && (isUnderWay(known) || known.value !== undefined)) return known;
    if (known) this.drop(known);
    const status = new Status({ showsTimeLeft: true });
    const run: Run<Settings, Value> = { settings, status, state: "waiting", holders: 0 };
    run.done = this.work(run);
    this.runs.push(run);
    this.element.append(status.element);
    return run;
  }

  private async work(run: Run<Settings, Value>): Promise<void> {
    const { describe, make, onChange } = this.options;
    const stale = this.runs.filter((other) => other.state === "making" && !this.isWanted(other));
    const value = await run.status.run(describe(run.settings), async (job) => {
      await Promise.all(stale.map(({ done }) => done));
      job.signal.throwIfAborted();
      run.state = "making";
      return make(run.settings, job, (draft) => {
        run.value = draft;
        onChange();
      });
    });
    run.state = value === undefined ? "stopped" : "made";
    run.value = value ?? run.value;
    this.update();
  }
}
