import { isVector, type VectorLike } from "../data/arrays.js";
import type { Matrix } from "../data/matrix.js";
import { trainingTable, type MatrixLike, type RowsLike } from "../data/table.js";
import { run, runAsync, type Job } from "../engine/job.js";
import { ITERATIVE_RULES, type CallOptions, type IterativeOptions } from "../options/common.js";
import * as rules from "../options/rules.js";
import * as field from "../saving/fields.js";
import { COMMON_FIELDS, ModelKind, withInitialLoadings, type Fitted } from "./kind.js";
import { callOptions, LinearModel, type ModelParameters } from "./model.js";

/** Options of {@link ICA.fit}. */
export interface ICAOptions extends IterativeOptions<ICA> {
  /** The number of sources. Default: the data's rank. */
  nComponents?: number | undefined;
  /**
   * `"auto"`, the default, starts with FastICA and ends with Picard; all three seek the same
   * optimum. `"infomax"` is extended Infomax, whose sources need not be exactly uncorrelated.
   */
  algorithm?: "auto" | "fastica" | "picard" | "infomax" | undefined;
  /** FastICA for one source after another, instead of all at once. Default: false. */
  deflation?: boolean | undefined;
  /** The measure of non-Gaussianity. Default: `"logcosh"`. */
  contrast?: "logcosh" | "exp" | "kurtosis" | undefined;
  /** An earlier fit's `loadings` to start from. The new fit keeps their order and signs. */
  initialLoadings?: MatrixLike | undefined;
}

const RULES: rules.Rules<ICAOptions> = {
  nComponents: rules.count,
  algorithm: rules.name,
  deflation: rules.flag,
  contrast: rules.name,
  initialLoadings: rules.anything,
  ...ITERATIVE_RULES,
};

/** Independent component analysis: non-Gaussian sources, mixed without noise. */
export class ICA extends LinearModel {
  /** k × d: the sources are `unmixing · (x − mean)`, and have unit variance. */
  declare readonly unmixing: Matrix;
  /** Each source's excess kurtosis. Absent from a snapshot and a model from parameters. */
  declare readonly kurtosis: Float64Array;
  /** An estimate of each source's negentropy, in nats. Absent where `kurtosis` is. */
  declare readonly negentropy: Float64Array;

  /** Learns the sources of complete rows. */
  static fit(data: MatrixLike, options?: ICAOptions): ICA {
    return run(fitJob(data, options));
  }

  /** {@link ICA.fit} in a worker. */
  static fitAsync(data: MatrixLike, options?: ICAOptions): Promise<ICA> {
    return runAsync(() => fitJob(data, options));
  }

  /** A model from a known mixing matrix. `unmixing` is its inverse, or its pseudoinverse. */
  static fromParameters(parameters: ModelParameters): ICA {
    return ICA_KIND.fromParameters(parameters, () => ({}), "icaFromParameters");
  }

  /** The sources at each row. */
  transform(data: RowsLike, options?: CallOptions): Matrix {
    return run(this.#transformJob(data, options));
  }

  /** {@link ICA.transform} in a worker. */
  transformAsync(data: RowsLike, options?: CallOptions): Promise<Matrix> {
    return runAsync(() => this.#transformJob(data, options));
  }

  /** The data less what the components at `indices` contribute to it. */
  remove(data: RowsLike, indices: ArrayLike<number>, options?: CallOptions): Matrix {
    return run(this.#removeJob(data, indices, options));
  }

  /** {@link ICA.remove} in a worker. */
  removeAsync(data: RowsLike, indices: ArrayLike<number>, options?: CallOptions): Promise<Matrix> {
    return runAsync(() => this.#removeJob(data, indices, options));
  }

  /** Each source's correlation with `reference`, a signal with one value per row. */
  correlate(data: RowsLike, reference: VectorLike): Float64Array {
    const job = this.rowsJob<Float64Array>("icaCorrelate", data);
    const sizes: field.Sizes = new Map([
      ["n", { size: job.data.rows, source: "rows in the data" }],
    ]);
    const checked = field.vector("n")(reference, "reference", sizes);
    return run({ ...job, inputs: { ...job.inputs, reference: checked } });
  }

  #transformJob(data: RowsLike, options?: CallOptions): Job<Matrix> {
    return this.scoresJob("icaTransform", data, callOptions(options, "transform"));
  }

  #removeJob(data: RowsLike, indices: ArrayLike<number>, options?: CallOptions): Job<Matrix> {
    rules.requireValue(indices, rules.rule("an array of component numbers", isVector), "indices");
    const chosen = Array.from(indices);
    const component = rules.wholeNumber(0, this.nComponents - 1);
    chosen.forEach((index, i) => rules.requireValue(index, component, `indices[${i}]`));
    const job = this.rowsJob<Matrix>("icaRemove", data, callOptions(options, "remove"));
    return this.inFeatures({ ...job, inputs: { ...job.inputs, indices: [...new Set(chosen)] } });
  }
}

/** @internal */
export const ICA_KIND = new ModelKind("ICA", (parts) => new ICA(parts), {
  ...COMMON_FIELDS,
  unmixing: field.matrix("k", "d"),
  kurtosis: field.optional(field.vector("k")),
  negentropy: field.optional(field.vector("k")),
});

function fitJob(rows: MatrixLike, options?: ICAOptions): Job<ICA, Fitted, ICA> {
  const checked = rules.checkOptions(options, RULES, "ICA.fit");
  const data = trainingTable(rows);
  return ICA_KIND.fitJob("icaFit", { data, rows: data.rows }, withInitialLoadings(checked));
}

/**
 * How far `unmixing` (k × d) is from undoing `mixing` (d × k), whatever the sources' order and
 * scale: 0 for a perfect separation, and 1 at worst.
 */
export function amariDistance(unmixing: MatrixLike, mixing: MatrixLike): number {
  const fields = { unmixing: field.matrix("k", "d"), mixing: field.matrix("d", "k") };
  const inputs = field.readFields({ unmixing, mixing }, fields);
  return run<number, number, unknown>({ operation: "amariDistance", inputs });
}
