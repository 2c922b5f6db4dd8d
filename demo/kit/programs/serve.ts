// The worker's side of a runnable program.
import {
  type Check,
  describeError,
  execute,
  type Line,
  type Modules,
  type Program,
} from "./execute.ts";

export interface Request extends Program {
  check?: string;
}

export type Reply = Line | "done";

export const PACKAGE: Modules = {
  "linear-factors": () => import("linear-factors"),
  "linear-factors/pca": () => import("linear-factors/pca"),
  "linear-factors/audio": () => import("linear-factors/audio"),
  "linear-factors/image": () => import("linear-factors/image"),
  "linear-factors/autoencoders": () => import("linear-factors/autoencoders"),
};

/** A loop that prints without end must leave the page free to answer Stop. */
const MOST_LINES = 300;
const MOST_CHARACTERS = 20_000;

export interface ServeOptions {
  /** What programs may import besides the package: `{ "./samples.js": () => import(…) }`. */
  modules?: Modules;
  /** By the names that `makeRunnable` gives as `check`. */
  checks?: Record<string, Check>;
}

/** Call this in a page's worker, which `makeRunnable` starts anew for each run. */
export function servePrograms({ modules, checks = {} }: ServeOptions = {}): void {
  const reply = (message: Reply) => postMessage(message);
  let count = 0;

  function print(line: Line): void {
    if (++count > MOST_LINES) {
      if (count > MOST_LINES + 1) return;
      line = { kind: "warning", text: `Only the first ${MOST_LINES} lines are shown.` };
    }
    const isLong = line.text.length > MOST_CHARACTERS;
    reply(isLong ? { ...line, text: `${line.text.slice(0, MOST_CHARACTERS)}…` } : line);
  }

  function printUncaught(event: ErrorEvent | PromiseRejectionEvent): void {
    event.preventDefault();
    print({ kind: "error", text: describeError("reason" in event ? event.reason : event.error) });
  }

  addEventListener("error", printUncaught);
  addEventListener("unhandledrejection", printUncaught);
  onmessage = async ({ data }: MessageEvent<Request>) => {
    const check = data.check ? checks[data.check] : undefined;
    const outcome = await execute(data, {
      modules: { ...PACKAGE, ...modules },
      print,
      console,
      check,
    });
    if (outcome) reply(outcome);
    reply("done");
  };
}
