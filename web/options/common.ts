// The options and results that all calls share.
import * as rules from "./rules.js";

/** A reason to doubt a result. */
export interface Warning {
  /** The kind of doubt, for programs to branch on. */
  readonly code:
    | "not-converged"
    | "rank-deficient"
    | "stopped"
    | "heywood"
    | "gaussian-sources"
    | "glitches"
    | "no-echo"
    | "bad-channels"
    | "bad-stretches"
    | "mono"
    | "faint"
    | "not-separated"
    | "no-factors"
    | "uneven-gaps"
    | "smoothed"
    | "empty-cells"
    | "reversed-items"
    | "resamples"
    | "all-zero-codes";
  /** What happened, and what may help. */
  readonly message: string;
}

/** How a fit ended. */
export interface Report {
  /**
   * Whether the solver met its tolerance, or stalled where the gradient is all but zero. Always
   * true for a closed form.
   */
  readonly converged: boolean;
  /**
   * Why it stopped. It is `"stalled"` if no step gained before the tolerance was met. A snapshot is
   * `"running"`, and a model from parameters `"given"`.
   */
  readonly reason:
    "closed-form" | "tolerance" | "stalled" | "max-iterations" | "schedule" | "running" | "given";
  /** The number of iterations taken. */
  readonly iterations: number;
  /** The objective at each iteration. */
  readonly trace: Float64Array<ArrayBuffer>;
  /** Everything that also went to `onWarning`. */
  readonly warnings: readonly Warning[];
}

/** One iteration of a running call. */
export interface Progress<Snapshot> {
  /** Counted from 1. It is 0 while a fit is still choosing its number of components. */
  readonly iteration: number;
  /** The value that goes into `report.trace`. At iteration 0, the snapshot's mean log-likelihood. */
  readonly objective: number;
  /** An estimate of the share of the work that is done. It never falls. */
  readonly fraction: number;
  /** The model at this iteration, in the solver's own order and signs. It stays valid. */
  snapshot(): Snapshot;
}

/** Options of every call that has an `…Async` twin. */
export interface CallOptions {
  /** Aborts an async call, which then rejects with `signal.reason`. A sync call checks it first. */
  signal?: AbortSignal | undefined;
}

/** Options of every call that can warn. */
export interface WarningOptions extends CallOptions {
  /** Hears of each warning. Default: `console.warn`. */
  onWarning?: ((warning: Warning) => void) | undefined;
}

/** Options of every call that draws random numbers. */
export interface SeedOptions {
  /** The same seed gives the same result. Default: 0. */
  seed?: number | undefined;
}

/** Options of every fit. */
export interface FitOptions<Snapshot> extends WarningOptions, SeedOptions {
  /** Hears of every iteration of a sync call, and of an async one at most every 50 ms. */
  onProgress?: ((progress: Progress<Snapshot>) => void) | undefined;
}

/** Options of every iterative fit. */
export interface IterativeOptions<Snapshot> extends FitOptions<Snapshot> {
  /** Stops with a `"not-converged"` warning after this many iterations. */
  maxIterations?: number | undefined;
  /** When to stop, on a measure that does not depend on the data's scale. */
  tolerance?: number | undefined;
}

/** @internal */
export const CALL_RULES = { signal: rules.signal };
/** @internal */
export const SEED_RULES = { seed: rules.seed };
/** @internal */
export const WARNING_RULES = { ...CALL_RULES, onWarning: rules.callback };
/** @internal */
export const FIT_RULES = { ...WARNING_RULES, ...SEED_RULES, onProgress: rules.callback };
/** @internal */
export const ITERATIVE_RULES = {
  ...FIT_RULES,
  maxIterations: rules.count,
  tolerance: rules.nonnegative,
};
