import { Results } from "../../kit/results.ts";
import type { Job } from "../../kit/status.ts";
import type { Figure } from "./figure.ts";

/** Anything that the visitor sets: a slider, a menu, a handle. */
export interface Input<Value> {
  value: Value;
}

/** What a result depends on: a setting, or another result. */
type Dependency = Input<unknown> | (() => unknown);

/** A result that is computed again only when one of its inputs has changed. */
export function derived<Result>(inputs: Dependency[], compute: () => Result): () => Result {
  let kept: { values: unknown[]; result: Result } | undefined;
  return () => {
    const values = inputs.map((input) => (typeof input === "function" ? input() : input.value));
    if (!kept || kept.values.some((value, i) => value !== values[i])) {
      kept = { values, result: compute() };
    }
    return kept.result;
  };
}

type Values<Inputs> = {
  [Name in keyof Inputs]: Inputs[Name] extends Input<infer Value> ? Value : never;
};

/** A number or a point, which a drag changes by degrees. */
const isGradual = (value: unknown) => typeof value === "number" || Array.isArray(value);

/**
 * The same for work done in the worker, which is given the inputs' values and reads no control.
 * Until it is done there is no result, except during a gradual change: then the last one stays, and
 * the figure marks it as stale.
 */
export function derivedAsync<Inputs extends Record<string, Input<unknown>>, Result>(
  figure: Figure,
  description: string,
  inputs: Inputs,
  compute: (values: Values<Inputs>, job: Job) => Promise<Result>,
): () => Result | undefined {
  const names = Object.keys(inputs);
  const results = new Results<Values<Inputs>, { values: Values<Inputs>; result: Result }>({
    controls: figure.controls,
    settings: () =>
      Object.fromEntries(names.map((name) => [name, inputs[name].value])) as Values<Inputs>,
    describe: () => description,
    async make(values, job) {
      await figure.seen();
      job.signal.throwIfAborted();
      return { values, result: await compute(values, job) };
    },
    onChange: figure.refresh,
  });
  figure.settings.listeners.add(() => results.update());
  figure.onRefresh(() => results.state === "none" && results.start());
  figure.watch(results);

  return () => {
    const made = results.current ?? (results.state === "stopped" ? undefined : results.previous);
    const stillApplies = (name: string) =>
      isGradual(inputs[name].value) || made?.values[name] === inputs[name].value;
    return names.every(stillApplies) ? made?.result : undefined;
  };
}
