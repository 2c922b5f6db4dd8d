// What the calls on sampled signals share.
import { Matrix } from "../data/matrix.js";
import { shapeError, Table } from "../data/table.js";
import { CALL_RULES, type CallOptions } from "../options/common.js";
import * as rules from "../options/rules.js";

/** Options of every call on sampled signals. */
export interface SignalOptions extends CallOptions {
  /** In hertz. */
  sampleRate: number;
  /** The lengths of the parts between pauses, or of epochs. Nothing crosses from one to the next. */
  sequenceLengths?: ArrayLike<number> | undefined;
}

export const SIGNAL_RULES = {
  sampleRate: rules.positive,
  sequenceLengths: rules.counts,
  ...CALL_RULES,
};

export function checkSignalOptions<Options extends SignalOptions>(
  options: Options,
  table: rules.Rules<Options>,
  call: string,
): Options {
  return rules.checkAllOptions(options, table, call, ["sampleRate"]);
}

export function requireBelowNyquist(hertz: unknown, sampleRate: number, what: string): void {
  const expected = `above 0 and below ${sampleRate / 2}, half the sample rate`;
  const rule = rules.numberWhere(expected, (value) => value > 0 && value < sampleRate / 2);
  rules.requireValue(hertz, rule, what);
}

/** @internal Refuses what can only be channels × samples. */
export function signalTable(like: unknown): Table {
  const table = Table.of(like);
  const { rows, cols } = table;
  if (rows === 0 || (cols <= Math.max(rows, 1024) && (rows > 1 || cols === 1))) return table;
  throw shapeError(
    `The data is ${rows} × ${cols}, but rows are samples and columns are channels. ` +
      "If each array is a channel, pass Matrix.fromColumns(channels).",
  );
}

/** @internal */
export const named = (raw: Matrix, { featureNames }: Pick<Table, "featureNames">): Matrix =>
  new Matrix({ ...raw, featureNames });
