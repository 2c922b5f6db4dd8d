import { latest } from "../../kit/latest.ts";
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

/** The same for work done in the worker. It gives the last result, if any, until the next is ready. */
export function derivedAsync<Result>(
  figure: Figure,
  inputs: Dependency[],
  compute: () => Promise<Result>,
): () => Result | undefined {
  let result: Result | undefined;
  let hasFailed = false;
  const recompute = async (): Promise<void> => {
    await figure.seen();
    result = await compute();
    if (hasFailed) figure.status.clear();
    hasFailed = false;
    figure.refresh();
  };
  const update = latest(recompute, (error) => {
    hasFailed = true;
    figure.status.fail(error);
  });
  figure.onRefresh(derived(inputs, update));
  return () => result;
}
