import type { Matrix } from "../data/matrix.js";
import { SparseMatrix } from "../data/sparse-matrix.js";
import type { MatrixLike, RowsLike } from "../data/table.js";
import { run, runAsync, type Job } from "../engine/job.js";
import { CALL_RULES, type CallOptions } from "../options/common.js";
import * as rules from "../options/rules.js";
import * as field from "../saving/fields.js";
import { signed } from "./alignment.js";
import { DICTIONARY_DECODERS, DictionaryModel } from "./dictionary.js";
import { COMMON_FIELDS, ModelKind } from "./kind.js";
import { TRAINING_RULES, type TrainingOptions } from "./training.js";

/** Options of {@link SparseAutoencoder.fit}. */
export interface SparseAutoencoderOptions extends TrainingOptions<SparseAutoencoder> {
  /** The number of units. Default: four times the number of columns. */
  nComponents?: number | undefined;
  /** The most units in a row's code. Default: a tenth of the columns, within 1 to 32. */
  nonzeros?: number | undefined;
  /** Keeps the largest outputs above 0, or if false the largest in magnitude. Default: true. */
  nonnegative?: boolean | undefined;
}

const FIT_RULES: rules.Rules<SparseAutoencoderOptions> = {
  nComponents: rules.count,
  nonzeros: rules.count,
  nonnegative: rules.flag,
  ...TRAINING_RULES,
};

/**
 * A sparse autoencoder. A row's code h is the `nonzeros` largest of E (x − b) + c, found in one
 * step, and W h + b rebuilds the row. The columns of `loadings` have unit length.
 */
export class SparseAutoencoder extends DictionaryModel {
  /** E, components × features. */
  declare readonly encoder: Matrix;
  /** c. */
  declare readonly encoderBias: Float64Array<ArrayBuffer>;
  /** The most units in a row's code. */
  declare readonly nonzeros: number;
  /** Whether the codes are kept at 0 or above. */
  declare readonly nonnegative: boolean;

  /** Trains the network, and orders its units by the sum of their squared codes. */
  static fit(data: MatrixLike, options?: SparseAutoencoderOptions): SparseAutoencoder {
    return run(SPARSE_AUTOENCODER_KIND.fitJob(data, options));
  }

  /** {@link SparseAutoencoder.fit} in a worker. */
  static fitAsync(
    data: MatrixLike,
    options?: SparseAutoencoderOptions,
  ): Promise<SparseAutoencoder> {
    return runAsync(() => SPARSE_AUTOENCODER_KIND.fitJob(data, options));
  }

  /** The code of each row. */
  transform(data: RowsLike, options?: CallOptions): SparseMatrix {
    return run(this.#transformJob(data, options));
  }

  /** {@link SparseAutoencoder.transform} in a worker. */
  transformAsync(data: RowsLike, options?: CallOptions): Promise<SparseMatrix> {
    return runAsync(() => this.#transformJob(data, options));
  }

  /** The mean over rows of ½ ‖x − W h − b‖², which training lowers. */
  objective(data: RowsLike, options?: CallOptions): number {
    return run(this.rowsJob<number>("objective", data, options));
  }

  /** {@link SparseAutoencoder.objective} in a worker. */
  objectiveAsync(data: RowsLike, options?: CallOptions): Promise<number> {
    return runAsync(() => this.rowsJob<number>("objective", data, options));
  }

  #transformJob(data: RowsLike, options?: CallOptions): Job<SparseMatrix> {
    const job = this.rowsJob<SparseMatrix>("transform", data, options);
    const shape = { rows: job.data.rows, cols: this.nComponents };
    job.finish = (codes) => new SparseMatrix({ ...codes, ...shape });
    return job;
  }
}

/** @internal */
export const SPARSE_AUTOENCODER_KIND = new ModelKind(SparseAutoencoder, {
  type: "SparseAutoencoder",
  takes: { gaps: false, moments: false },
  operations: {
    fit: { binding: "sparseAutoencoderFit", options: FIT_RULES, threadsFromMegabytes: 0.25 },
    transform: {
      binding: "sparseAutoencoderTransform",
      options: CALL_RULES,
      threadsFromMegabytes: 2,
    },
    objective: {
      binding: "sparseAutoencoderObjective",
      options: CALL_RULES,
      threadsFromMegabytes: 2,
    },
    ...DICTIONARY_DECODERS,
  },
  fields: {
    ...COMMON_FIELDS,
    encoder: field.matrix("k", "d"),
    encoderBias: field.vector("k"),
    nonzeros: field.where(rules.count),
    nonnegative: field.flag,
  },
  freedom: { signs: ({ nonnegative }) => !nonnegative, exceptions: { encoderBias: signed } },
});
