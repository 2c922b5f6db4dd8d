import type { VectorLike } from "../data/arrays.js";
import type { Matrix } from "../data/matrix.js";
import type { MatrixLike, RowsLike } from "../data/table.js";
import { run, runAsync, type Job } from "../engine/job.js";
import {
  CALL_RULES,
  ITERATIVE_RULES,
  type CallOptions,
  type IterativeOptions,
} from "../options/common.js";
import * as rules from "../options/rules.js";
import * as field from "../saving/fields.js";
import { COMMON_FIELDS, LINEAR_DECODER, ModelKind, withInitialLoadings } from "./kind.js";
import { LinearModel, type ModelParameters } from "./model.js";
import { chosenComponents } from "./removal.js";

/** Options of {@link ICA.fit}. */
export interface ICAOptions extends IterativeOptions<ICA> {
  /** The number of sources. Default: the data's rank. */
  nComponents?: number | undefined;
  /**
   * `"auto"`, the default, starts with FastICA and ends with Picard. The others are the published
   * methods alone. `"infomax"` is extended Infomax, whose sources need not be exactly uncorrelated.
   */
  algorithm?: "auto" | "fastica" | "picard" | "infomax" | undefined;
  /** FastICA for one source after another, instead of all at once. Default: false. */
  deflation?: boolean | undefined;
  /**
   * The measure of non-Gaussianity. By default `"logcosh"`, to which the algorithm `"auto"` adds
   * the sources' histograms where they tell more, as of skewed sources.
   */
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
  declare readonly kurtosis: Float64Array<ArrayBuffer>;
  /** An estimate of each source's negentropy, in nats. Absent where `kurtosis` is. */
  declare readonly negentropy: Float64Array<ArrayBuffer>;
  /** Each source's share of the columns' summed variances. Absent where `kurtosis` is. */
  declare readonly explainedVarianceRatio: Float64Array<ArrayBuffer>;

  /** Learns the sources of complete rows. */
  static fit(data: MatrixLike, options?: ICAOptions): ICA {
    return run(ICA_KIND.fitJob(data, options));
  }

  /** {@link ICA.fit} in a worker. */
  static fitAsync(data: MatrixLike, options?: ICAOptions): Promise<ICA> {
    return runAsync(() => ICA_KIND.fitJob(data, options));
  }

  /** A model from a known mixing matrix. `unmixing` is its inverse, or its pseudoinverse. */
  static fromParameters(parameters: ModelParameters): ICA {
    return ICA_KIND.fromParameters(parameters);
  }

  /** The sources at each row. */
  transform(data: RowsLike, options?: CallOptions): Matrix {
    return run(this.scoresJob(data, options));
  }

  /** {@link ICA.transform} in a worker. */
  transformAsync(data: RowsLike, options?: CallOptions): Promise<Matrix> {
    return runAsync(() => this.scoresJob(data, options));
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
  correlate(data: RowsLike, reference: VectorLike): Float64Array<ArrayBuffer> {
    const job = this.rowsJob<Float64Array<ArrayBuffer>>("correlate", data);
    const sizes: field.Sizes = new Map([
      ["n", { size: job.data.rows, source: "rows in the data" }],
    ]);
    const checked = field.vector("n")(reference, "reference", sizes);
    return run({ ...job, inputs: { ...job.inputs, reference: checked } });
  }

  #removeJob(data: RowsLike, indices: ArrayLike<number>, options?: CallOptions): Job<Matrix> {
    const inputs = chosenComponents(indices, this.nComponents);
    return this.inFeatures(this.rowsJob("remove", data, options, inputs));
  }
}

/** @internal */
export const ICA_KIND = new ModelKind(ICA, {
  type: "ICA",
  takes: { gaps: false, moments: false },
  operations: {
    fit: {
      binding: "icaFit",
      options: RULES,
      translate: withInitialLoadings,
      threadsFromMegabytes: 4,
    },
    fromParameters: { binding: "icaFromParameters" },
    transform: { binding: "icaTransform", options: CALL_RULES },
    inverseTransform: LINEAR_DECODER,
    remove: { binding: "icaRemove", options: CALL_RULES },
    correlate: { binding: "icaCorrelate" },
  },
  fields: {
    ...COMMON_FIELDS,
    unmixing: field.matrix("k", "d"),
    kurtosis: field.optional(field.vector("k")),
    negentropy: field.optional(field.vector("k")),
    explainedVarianceRatio: field.optional(field.vector("k", field.NONNEGATIVE)),
  },
  freedom: { signs: true },
});

/**
 * How far `unmixing` (k × d) is from undoing `mixing` (d × k), whatever the sources' order and
 * scale: 0 for a perfect separation, and 1 at worst.
 */
export function amariDistance(unmixing: MatrixLike, mixing: MatrixLike): number {
  const fields = { unmixing: field.matrix("k", "d"), mixing: field.matrix("d", "k") };
  const inputs = field.readFields({ unmixing, mixing }, fields);
  return run<number, number, unknown>({ operation: "amariDistance", inputs });
}
