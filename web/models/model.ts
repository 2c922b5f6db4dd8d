// What all models share: their members, and how they are fitted, made, saved and applied.
import { isObject, requireRoom, type VectorLike } from "../data/arrays.js";
import { Matrix } from "../data/matrix.js";
import { tableWithColumns, type MatrixLike, type RowsLike, type Table } from "../data/table.js";
import { run, type Job } from "../engine/job.js";
import { LinearFactorsError } from "../errors.js";
import {
  CALL_RULES,
  SEED_RULES,
  type CallOptions,
  type Report,
  type SeedOptions,
} from "../options/common.js";
import { checkOptions, requireValue, wholeNumber } from "../options/rules.js";
import { writeSaved, type Saved } from "../saving/format.js";

/** The parameters that every model can be made from. */
export interface ModelParameters {
  /** W, features × components. */
  loadings: MatrixLike;
  /** b. Default: zeros. */
  mean?: VectorLike | undefined;
  /** A name for each feature. */
  featureNames?: readonly string[] | undefined;
}

/** @internal */
export interface ModelParts {
  /** The class's name in saved models, which no minifier changes. */
  type: string;
  /** What C++ needs of the model. */
  parameters: Record<string, unknown>;
  nSamples: number;
  featureNames: readonly string[] | undefined;
  report: Report;
}

/** Turns a plain matrix from C++ into a Matrix, and −0, which JSON lacks, into 0. */
function adopt(value: unknown): unknown {
  if (value instanceof Float64Array) for (let i = 0; i < value.length; i++) value[i] += 0;
  if (Array.isArray(value)) return Object.freeze(value.map(adopt));
  if (!isObject(value)) return value === 0 ? 0 : value;
  const adopted = Object.fromEntries(
    Object.entries(value).map(([key, part]) => [key, adopt(part)]),
  );
  return "data" in value ? new Matrix(adopted as unknown as Matrix) : Object.freeze(adopted);
}

/** A model x = W h + b + noise. It is immutable, holds plain typed arrays, and needs no freeing. */
export abstract class LinearModel {
  /** W, features × components. */
  declare readonly loadings: Matrix;
  /** b. */
  declare readonly mean: Float64Array;
  /** The number of components, k. */
  readonly nComponents: number;
  /** The number of rows fitted, or 0 for a model from parameters. */
  readonly nSamples: number;
  /** The names of the data's columns, if it had any. */
  readonly featureNames: readonly string[] | undefined;
  /** How the fit ended. */
  readonly report: Report;
  readonly #type: string;
  readonly #parameters: Record<string, unknown>;

  /** @internal */
  constructor(parts: ModelParts) {
    if (typeof parts?.type !== "string") {
      const message = "A model has no public constructor. Use its static fit, as in PCA.fit(rows).";
      throw new LinearFactorsError("option", message);
    }
    this.#type = parts.type;
    this.#parameters = adopt(parts.parameters) as Record<string, unknown>;
    Object.assign(this, this.#parameters);
    this.nComponents = (this.#parameters.loadings as Matrix).cols;
    this.nSamples = parts.nSamples;
    this.featureNames = parts.featureNames;
    this.report = adopt(parts.report) as Report;
    Object.freeze(this);
  }

  /** W h + b for each row h. */
  inverseTransform(scores: RowsLike): Matrix {
    return this.decodeWith("decode", scores);
  }

  /** A plain object that `loadModel` reads back with no bit lost. */
  toJSON(): Saved {
    const { nSamples, featureNames, report } = this;
    return writeSaved(this.#type, { nSamples, featureNames, ...this.#parameters, report });
  }

  /** @internal The number of columns that `transform` takes. */
  protected get inputWidth(): number {
    return this.mean.length;
  }

  /** @internal A job on this model. */
  job<Result>(operation: string, inputs?: object): Job<Result> {
    return {
      operation,
      inputs: { model: this.#parameters, ...inputs },
      featureNames: this.featureNames,
    };
  }

  /** @internal A job on this model and on rows with its columns. */
  protected rowsJob<Result>(
    operation: string,
    rows: RowsLike,
    options?: CallOptions,
  ): Job<Result> & { data: Table } {
    const data = tableWithColumns(rows, this.inputWidth, this.featureNames, "the model");
    return { ...this.job<Result>(operation), data, options };
  }

  /** @internal The same, for a result with one column per component. */
  protected scoresJob(operation: string, rows: RowsLike, options?: CallOptions): Job<Matrix> {
    const job = this.rowsJob<Matrix>(operation, rows, options);
    requireRoom(job.data.rows, this.nComponents, job.data.single, "A result");
    return { ...job, finish: (raw) => new Matrix(raw) };
  }

  /** @internal A job whose result has the data's columns. */
  protected inFeatures(job: Job<Matrix>): Job<Matrix> {
    const featureNames = this.inputWidth === this.mean.length ? this.featureNames : undefined;
    return { ...job, finish: (raw) => new Matrix({ ...raw, featureNames }) };
  }

  /** @internal */
  protected decodeWith(operation: string, scores: RowsLike): Matrix {
    const data = tableWithColumns(scores, this.nComponents, undefined, "h in this model");
    requireRoom(data.rows, this.mean.length, data.single, "A result");
    return run(this.inFeatures({ ...this.job<Matrix>(operation), data, featureNames: undefined }));
  }

  /** @internal */
  protected sampleWith(operation: string, count: number, options?: SeedOptions): Matrix {
    requireValue(count, wholeNumber(0), "The number of rows");
    requireRoom(count, this.mean.length, false, "A sample");
    const checked = checkOptions(options, SEED_RULES, "sample");
    return run(this.inFeatures(this.job(operation, { count, ...checked })));
  }
}

/** @internal */
export function callOptions(options: CallOptions | undefined, call: string): CallOptions {
  return checkOptions(options, CALL_RULES, call);
}
