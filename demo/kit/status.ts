import { button } from "./controls.ts";
import { type Child, el } from "./dom.ts";
import { duration } from "./format.ts";
import { forVisitors } from "./wording.ts";

export type Tone = "info" | "warning" | "error";

export function notice(tone: Tone, ...content: Child[]): HTMLElement {
  return el("p", { class: `notice ${tone}` }, ...content);
}

/** Spread this into the options of an `…Async` call. */
export interface Job {
  signal: AbortSignal;
  onProgress: (progress: { fraction: number }) => void;
  /** One with a `code` is the library's, and is reworded for visitors. */
  onWarning: (warning: { message: string; code?: string }) => void;
}

/** The rate of progress is not judged on less time than this. */
const SETTLING_MS = 500;

/** Gives the seconds left at each fraction. The clock starts at the first, after any queueing. */
function timeLeftEstimator(): (fraction: number) => number | undefined {
  let first: { time: number; fraction: number } | undefined;
  return (fraction) => {
    first ??= { time: performance.now(), fraction };
    const [elapsed, gained] = [performance.now() - first.time, fraction - first.fraction];
    if (elapsed < SETTLING_MS || gained <= 0) return undefined;
    return ((1 - fraction) * elapsed) / gained / 1000;
  };
}

/** The place where a page reports: progress with a Cancel button, then warnings and errors. */
export class Status {
  readonly element: HTMLElement;
  private readonly text = el("span");
  private readonly bar = el("progress", { "aria-label": "Progress" });
  private readonly timeLeft = el("span", { class: "time-left" });
  private readonly messages = el("div", { class: "status-messages", "aria-live": "polite" });
  private readonly work: HTMLElement;
  private running?: AbortController;

  constructor({ showsTimeLeft = false } = {}) {
    this.timeLeft.hidden = !showsTimeLeft;
    const cancel = () => {
      this.cancel();
      this.show("info", "Cancelled.");
    };
    const cancelButton = button("Cancel", cancel, { small: true });
    this.work = el(
      "div",
      { class: "status-work", hidden: true },
      this.text,
      this.bar,
      this.timeLeft,
      cancelButton,
    );
    this.element = el("div", { class: "status" }, this.work, this.messages);
  }

  /**
   * Runs one job, and cancels the one before. Resolves to its result, or to `undefined` if it was
   * cancelled or it failed, in which case the error's message is shown.
   */
  async run<Result>(
    text: string,
    work: (job: Job) => Promise<Result>,
  ): Promise<Result | undefined> {
    this.cancel();
    this.clear();
    this.running = new AbortController();
    const { signal } = this.running;
    this.text.textContent = text;
    this.bar.removeAttribute("value");
    this.timeLeft.textContent = "";
    this.work.hidden = false;
    const secondsLeft = timeLeftEstimator();
    try {
      const result = await work({
        signal,
        onProgress: ({ fraction }) => {
          if (signal.aborted || !Number.isFinite(fraction)) return;
          this.bar.value = fraction;
          const seconds = secondsLeft(fraction);
          if (seconds !== undefined) this.timeLeft.textContent = `${duration(seconds)} left`;
        },
        onWarning: (warning) => {
          if (!signal.aborted) this.show("warning", forVisitors(warning));
        },
      });
      return signal.aborted ? undefined : result;
    } catch (error) {
      if (!signal.aborted) this.fail(error);
      return undefined;
    } finally {
      if (!signal.aborted) {
        this.running = undefined;
        this.work.hidden = true;
      }
    }
  }

  cancel(): void {
    this.running?.abort();
    this.running = undefined;
    this.work.hidden = true;
  }

  /** Adds a message, unless the same one is showing. */
  show(tone: Tone, ...content: Child[]): void {
    const message = notice(tone, ...content);
    const isShown = [...this.messages.children].some((other) => other.isEqualNode(message));
    if (!isShown) this.messages.append(message);
  }

  readonly fail = (error: unknown): void => {
    this.show("error", forVisitors(error));
  };

  clear(): void {
    this.messages.replaceChildren();
  }
}
