// Never run: ecosystem.test.js checks its types.
import type { Tensor as TfTensor } from "@tensorflow/tfjs-core";
import type { RecordBatch, Table } from "apache-arrow";
import * as library from "linear-factors";
import type { LiveSeparator, Separation } from "linear-factors/audio";
import type { Tensor } from "onnxruntime-common";

const { Matrix, PCA } = library;

declare const data: Table | RecordBatch | Tensor | TfTensor | boolean[][] | BigInt64Array[];
const scores = PCA.fit(data).transform(data);
postMessage(scores, { transfer: [scores.data.buffer] });
new Blob([...scores, scores.column(0)]);

// Arrays of any buffer still go in.
declare const shared: Float64Array;
export const wrapped = new Matrix({ data: shared, rows: 1, cols: 1 });
export const stored: library.FloatArray = shared;

/** The names of the members, and of the members' results, that might lie on a shared buffer. */
type MayBeShared<T> = {
  [Name in keyof T]-?: T[Name] extends (...args: never[]) => infer Result
    ? Flag<Result, Name>
    : Flag<T[Name], Name>;
}[keyof T];
type Flag<T, Name> = T extends ArrayBufferView
  ? T["buffer"] extends ArrayBuffer
    ? never
    : Name
  : never;
type InAny<T> = T extends unknown ? MayBeShared<T> : never;

declare const offender: InAny<
  | library.Model
  | library.Matrix
  | library.SparseMatrix
  | library.Moments
  | library.Report
  | library.Outliers
  | library.Scree
  | library.SamplingAdequacy
>;
export const none: never = offender;

declare const live: LiveSeparator;
declare const separation: Separation;
new Blob([...live.process([shared, shared]), ...separation.sources]);
