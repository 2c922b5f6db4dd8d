import { Worker } from "node:worker_threads";
import { onTestFinished, vi } from "vitest";

/** Watches the package's workers for the rest of a test: those that get jobs, and their replies. */
export function watchWorkers() {
  const seen = { workers: [], replies: [] };
  const { postMessage } = Worker.prototype;
  const spy = vi.spyOn(Worker.prototype, "postMessage").mockImplementation(function (...args) {
    if (!seen.workers.includes(this)) {
      seen.workers.push(this);
      const note = (message) => message.reply && seen.replies.push(message);
      this.prependListener("message", note);
      onTestFinished(() => this.off("message", note));
    }
    return postMessage.apply(this, args);
  });
  onTestFinished(() => spy.mockRestore());
  return seen;
}
