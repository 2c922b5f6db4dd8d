// What all models share: their members, and how they are fitted, made, saved and applied.
import { isObject, requireRoom, type VectorLike } from "../data/arrays.js";
import { Matrix } from "../data/matrix.js";
import { refuseRawRows } from "../data/raw-rows.js";
import { tableWithColumns, type MatrixLike, type RowsLike, type Table } from "../data/table.js";
import { run, type Job } from "../engine/job.js";
import { LinearFactorsError } from "../errors.js";
import type { Report, SeedOptions } from "../options/common.js";
import { requireValue, wholeNumber } from "../options/rules.js";
import { envelopeOf, writeSaved, type Saved } from "../saving/format.js";
import type { ModelKind } from "./kind.js";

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
  kind: Pick<ModelKind<LinearModel>, "declared" | "job">;
  /** What C++ needs of the model. */
  parameters: Record<string, unknown>;
  nSamples: number;
  featureNames: readonly string[] | undefined;
  report: Report;
}

/** Turns a plain matrix from C++ into a Matrix, and −0, which JSON lacks, into 0. */
function frozenForm(value: unknown): unknown {
  if (value instanceof Float64Array) for (let i = 0; i < value.length; i++) value[i] += 0;
  if (Array.isArray(value)) return Object.freeze(value.map(frozenForm));
  if (!isObject(value)) return value === 0 ? 0 : value;
  const parts = Object.fromEntries(
    Object.entries(value).map(([key, part]) => [key, frozenForm(part)]),
  );
  return "data" in value ? new Matrix(parts as unknown as Matrix) : Object.freeze(parts);
}

/** A model x = W h + b + noise. It is immutable, holds plain typed arrays, and needs no freeing. */
export abstract class LinearModel {
  /** The class's name, as in the saved format. */
  declare readonly type: string;
  /** W, features × components. */
  declare readonly loadings: Matrix;
  /** b. */
  declare readonly mean: Float64Array<ArrayBuffer>;
  /**
   * Only after a fit to a published matrix that came without its means or deviations: the deviations
   * that rows are taken to have. Rows that look raw are then refused.
   */
  declare readonly assumedDeviations?: Float64Array<ArrayBuffer>;
  /** The number of components, k. */
  readonly nComponents: number;
  /** The number of rows fitted, or 0 for a model from parameters. */
  readonly nSamples: number;
  /** The names of the data's columns, if it had any. */
  readonly featureNames: readonly string[] | undefined;
  /** How the fit ended. */
  readonly report: Report;
  readonly #kind: ModelParts["kind"];
  readonly #parameters: Record<string, unknown>;

  /** @internal */
  constructor(parts: ModelParts) {
    if (!parts?.kind?.declared) {
      const message = "A model has no public constructor. Use its static fit, as in PCA.fit(rows).";
      throw new LinearFactorsError("option", message);
    }
    this.#kind = parts.kind;
    this.#parameters = frozenForm(parts.parameters) as Record<string, unknown>;
    Object.assign(this, envelopeOf(parts.kind.declared.type), this.#parameters);
    this.nComponents = (this.#parameters.loadings as Matrix).cols;
    this.nSamples = parts.nSamples;
    this.featureNames = parts.featureNames;
    this.report = frozenForm(parts.report) as Report;
    Object.freeze(this);
  }

  /** W h + b for each row h. */
  inverseTransform(scores: RowsLike): Matrix {
    const data = tableWithColumns(scores, this.nComponents, undefined, "h in this model");
    requireRoom(data.rows, this.mean.length, data.single, "A result");
    const job = this.methodJob<Matrix>("inverseTransform");
    return run(this.inFeatures(Object.assign(job, { data, featureNames: undefined })));
  }

  /** A plain object that `loadModel` reads back with no bit lost. */
  toJSON(): Saved {
    const { nSamples, featureNames, report } = this;
    return writeSaved(this.type, {
      nSamples,
      featureNames,
      ...this.#parameters,
      report,
    });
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

  /**
   * @internal The job of a method that the model's kind declares. These add to one object, since
   * copies of it would take as long as all the rest of a call on one row.
   */
  protected methodJob<Result>(method: string, options?: object, inputs?: object): Job<Result> {
    const job = this.#kind.job<Result>(method, options);
    return Object.assign(job, this.job<Result>(job.operation, inputs));
  }

  /** @internal The same, on rows with the model's columns. */
  protected rowsJob<Result>(
    method: string,
    rows: RowsLike,
    options?: object,
    inputs?: object,
  ): Job<Result> & { data: Table } {
    const job = this.methodJob<Result>(method, options, inputs);
    const data = tableWithColumns(rows, this.inputWidth, this.featureNames, "the model");
    if (this.assumedDeviations) refuseRawRows(data, this.mean, this.assumedDeviations);
    return Object.assign(job, { data });
  }

  /** @internal The job of a `transform` whose scores are dense. */
  protected scoresJob(rows: RowsLike, options?: object): Job<Matrix> {
    const job = this.rowsJob<Matrix>("transform", rows, options);
    requireRoom(job.data.rows, this.nComponents, job.data.single, "A result");
    job.finish = (raw) => new Matrix(raw);
    return job;
  }

  /** @internal A job whose result has the data's columns. */
  protected inFeatures(job: Job<Matrix>): Job<Matrix> {
    const featureNames = this.inputWidth === this.mean.length ? this.featureNames : undefined;
    job.finish = ({ data, rows, cols }) => new Matrix({ data, rows, cols, featureNames });
    return job;
  }

  /** @internal The job of `sample`. */
  protected sampleJob(count: number, options?: SeedOptions): Job<Matrix> {
    requireValue(count, wholeNumber(0), "The number of rows");
    requireRoom(count, this.mean.length, false, "A sample");
    return this.inFeatures(this.methodJob("sample", options, { count }));
  }
}
