// A call as data. Each public function describes its job once, and runs it here or in the worker.
import { columnLabel, LinearFactorsError } from "../errors.js";
import { loadedFor } from "./binaries.js";
import type { Observer, Reply, Request } from "./engine.js";
import { isRows, ownedCopy, type ProgressArguments, type Rows } from "./messages.js";
import { runInWorker } from "./queue.js";

interface Warning {
  code: string;
  message: string;
}

/** The options that the engine acts on itself. */
interface Controls<Snapshot> {
  signal?: AbortSignal | undefined;
  onProgress?(progress: {
    iteration: number;
    objective: number;
    fraction: number;
    snapshot(): Snapshot;
  }): void;
  onWarning?(warning: Warning): void;
}

export interface Job<Result, Raw = Result, Snapshot = unknown> {
  /** A function of cpp/bindings. */
  operation: string;
  /** The rows to work on, which decide the precision. */
  data?: Rows;
  /** Checked options. Callbacks and the signal stay here, and the rest goes to C++. */
  options?: Controls<Snapshot> & object;
  /** Whatever else the operation takes. */
  inputs?: Request;
  /** For messages, if the data has none. */
  featureNames?: readonly string[] | undefined;
  /** The size of input from which the job takes about 50 ms, and so is worth threads. */
  threadsFromMegabytes?: number | undefined;
  finish?(raw: Raw): Result;
  snapshot?(raw: never): Snapshot;
}

function requestOf<Snapshot>(job: Job<unknown, never, Snapshot>): Request {
  const { signal, onProgress, onWarning, ...settings } = job.options ?? {};
  signal?.throwIfAborted();
  return { ...settings, x: job.data, single: job.data?.single, ...job.inputs };
}

function progressListener<Snapshot>(
  job: Job<unknown, never, Snapshot>,
): ((...progress: ProgressArguments) => void) | undefined {
  const onProgress = job.options?.onProgress;
  if (!onProgress) return undefined;
  let fraction = 0;
  return (iteration, objective, estimate, raw) => {
    fraction = Math.max(fraction, estimate);
    const snapshot = (): Snapshot => job.snapshot?.(raw as never) as Snapshot;
    onProgress({ iteration, objective, fraction, snapshot });
  };
}

export function warn(warning: Warning, onWarning: Controls<unknown>["onWarning"]): void {
  if (onWarning) onWarning(warning);
  else console.warn(`linear-factors (${warning.code}): ${warning.message}`);
}

function conclude<Result, Raw, Snapshot>(job: Job<Result, Raw, Snapshot>, reply: Reply): Result {
  const names = job.data?.featureNames ?? job.featureNames;
  const withNames = (message: string): string =>
    message.replace(/\{(\d+)\}/g, (_, column) => columnLabel(Number(column), names));
  if (reply.code) throw new LinearFactorsError(reply.code, withNames(reply.message ?? ""));

  const raw = reply.result as Raw & { report?: { warnings: Warning[] } };
  if (raw?.report) {
    const warnings = raw.report.warnings.map(({ code, message }) => ({
      code,
      message: withNames(message),
    }));
    raw.report = { ...raw.report, warnings };
    for (const warning of warnings) warn(warning, job.options?.onWarning);
  }
  return job.finish ? job.finish(raw) : (raw as Result);
}

export function run<Result, Raw, Snapshot>(job: Job<Result, Raw, Snapshot>): Result {
  const { engine } = loadedFor(job.operation);
  const request = requestOf(job);
  const listener = progressListener(job);
  let failure: unknown;
  if (listener) {
    request.observer = {
      isDue: () => true,
      report(...progress) {
        try {
          listener(...progress);
          job.options?.signal?.throwIfAborted();
          return true;
        } catch (error) {
          failure = error;
          return false;
        }
      },
    } satisfies Observer;
  }
  const reply = engine.call(job.operation, request);
  if ("result" in reply || reply.code) return conclude(job, reply);
  const unread = Object.values(request)
    .filter(isRows)
    .find((rows) => rows.failure);
  throw unread ? unread.failure : failure;
}

/** Takes a function, so that a failed check rejects and does not throw. */
export async function runAsync<Result, Raw, Snapshot>(
  describeJob: () => Job<Result, Raw, Snapshot>,
): Promise<Result> {
  const job = describeJob();
  const reply = await runInWorker({
    operation: job.operation,
    request: ownedCopy(requestOf(job)) as Request,
    threadsFromMegabytes: job.threadsFromMegabytes,
    signal: job.options?.signal,
    onProgress: progressListener(job),
  });
  return conclude(job, reply);
}
