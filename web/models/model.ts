// What all models share: their members, and how they are fitted, made, saved and applied.
import { isObject, requireRoom, type VectorLike } from "../data/arrays.js";
import { Matrix } from "../data/matrix.js";
import { refuseRawRows } from "../data/raw-rows.js";
import {
  requireColumns,
  shapeError,
  tableWithColumns,
  type MatrixLike,
  type RowsLike,
  type Table,
} from "../data/table.js";
import { run, type Job } from "../engine/job.js";
import { LinearFactorsError } from "../errors.js";
import type { Report, SeedOptions } from "../options/common.js";
import { requireValue, wholeNumber } from "../options/rules.js";
import * as field from "../saving/fields.js";
import { envelopeOf, writeSaved, type Saved } from "../saving/format.js";
import { rearranged, type Arrangement } from "./alignment.js";
import type { ModelKind } from "./kind.js";
import { summaryOf } from "./summary.js";

/** The parameters that every model can be made from. */
export interface ModelParameters {
  /** W, features × components. */
  loadings: MatrixLike;
  /** b. Default: zeros. */
  mean?: VectorLike | undefined;
  /** A name for each feature. */
  featureNames?: readonly string[] | undefined;
}

/** A feature with its loading on one component. */
export interface WeightedFeature {
  /** Its name, or its index if the features have no names. */
  readonly feature: string | number;
  /** Its index. */
  readonly index: number;
  /** Its loading, with its sign. */
  readonly loading: number;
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
  const parts = { ...value };
  for (const key of Object.keys(parts)) parts[key] = frozenForm(parts[key]);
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

  /** The loadings and their figures, as a labelled table of text. It needs no `init()`. */
  summary(): string {
    return summaryOf(this, this.#kind.declared, this.#shownName, this.#loadingNames);
  }

  /** The `count` features whose loadings on a component are largest in size. It needs no `init()`. */
  topFeatures(component: number, count = 10): WeightedFeature[] {
    requireValue(component, wholeNumber(0, this.nComponents - 1), "component");
    requireValue(count, wholeNumber(0), "count");
    const names = this.#loadingNames;
    const loadings = this.#loadingsCalled(this.#shownName).column(component);
    return Array.from(loadings, (loading, index) => ({
      feature: names?.[index] ?? index,
      index,
      loading,
    }))
      .sort((a, b) => Math.abs(b.loading) - Math.abs(a.loading))
      .slice(0, count);
  }

  /**
   * The same model, with its components ordered and signed to match those of another model, or the
   * columns of a matrix of loadings. Components that find no partner come last.
   */
  alignTo(reference: LinearModel | MatrixLike): this {
    const kind = this.#kind;
    const parameters = this.#parameters;
    const { type, fields, freedom } = kind.declared;
    if (!freedom) {
      throw new LinearFactorsError("option", `The components of this ${type} cannot be reordered.`);
    }
    // Another model is compared in a form of the loadings that both have.
    const other =
      isObject(reference) && "loadings" in reference
        ? (reference as Record<string, unknown>)
        : undefined;
    const name = !other || other[this.#shownName] ? this.#shownName : "loadings";
    const target = field.matrix("d", "k")(
      other ? other[name] : reference,
      "reference",
      new Map(),
    ) as Matrix;
    if (target.rows !== this.mean.length) {
      throw shapeError(
        `The reference has ${target.rows} features, but the model has ${this.mean.length}.`,
      );
    }
    const featureNames = other?.featureNames as readonly string[] | undefined;
    requireColumns({ cols: 0, featureNames }, 0, this.featureNames, "the model to align");
    const { signs } = freedom;
    const signsAreFree = typeof signs === "function" ? signs(parameters) : signs;
    const arrangement = run<Arrangement, Arrangement, unknown>({
      operation: "matchComponents",
      inputs: { loadings: this.#loadingsCalled(name), reference: target, signsAreFree },
    });
    return new (this.constructor as new (parts: ModelParts) => this)({
      kind,
      parameters: rearranged(parameters, fields, freedom, arrangement),
      nSamples: this.nSamples,
      featureNames: this.featureNames,
      report: this.report,
    });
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

  /** Factors and rotated components are read in their standardized form, as papers print them. */
  get #shownName(): string {
    return "factorCorrelation" in this ? "standardizedLoadings" : "loadings";
  }

  #loadingsCalled(name: string): Matrix {
    return (this as unknown as Record<string, Matrix>)[name];
  }

  /** The names of the rows of `loadings`, which have none if the input is expanded first. */
  get #loadingNames(): readonly string[] | undefined {
    return this.inputWidth === this.mean.length ? this.featureNames : undefined;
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
    const { keepsSparse } = this.#kind.declared.operations[method];
    const data = tableWithColumns(
      rows,
      this.inputWidth,
      this.featureNames,
      "the model",
      keepsSparse,
    );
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
    const featureNames = this.#loadingNames;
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
