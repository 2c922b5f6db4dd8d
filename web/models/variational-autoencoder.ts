import { Matrix } from "../data/matrix.js";
import { shapeError, type MatrixLike, type RowsLike } from "../data/table.js";
import { run, runAsync } from "../engine/job.js";
import { CALL_RULES, SEED_RULES, type CallOptions, type SeedOptions } from "../options/common.js";
import * as rules from "../options/rules.js";
import * as field from "../saving/fields.js";
import { signed, type Arrangement } from "./alignment.js";
import { COMMON_FIELDS, ModelKind } from "./kind.js";
import { LinearModel } from "./model.js";
import { TRAINING_RULES, type TrainingOptions } from "./training.js";

/** Options of {@link VariationalAutoencoder.fit}. */
export interface VariationalAutoencoderOptions extends TrainingOptions<VariationalAutoencoder> {
  /** The dimension of h. Default: 2. */
  nComponents?: number | undefined;
  /** The width of the encoder's hidden layer, and of the decoder's. 0 is linear. Default: 64. */
  hiddenUnits?: number | undefined;
  /** Divides each column by its standard deviation. Default: false. */
  scale?: boolean | undefined;
  /** `"ppca"`, the default, starts at PPCA's solution; `"random"` starts at small weights. */
  start?: "ppca" | "random" | undefined;
  /**
   * The share of the rows that are not trained on, and that choose the best weights met on the way.
   * Default: a tenth, up to 1,000 rows, and none for a linear network.
   */
  heldOut?: number | undefined;
}

/** A network with one hidden layer beside a direct path: y = [x, 1, max(0, [x, 1] U)] V. */
export interface Perceptron {
  /** U, (inputs + 1) × hidden units. A linear network has none. */
  readonly hidden?: Matrix;
  /** V, (inputs + 1 + hidden units) × outputs. */
  readonly output: Matrix;
}

const FIT_RULES: rules.Rules<VariationalAutoencoderOptions> = {
  nComponents: rules.count,
  hiddenUnits: rules.wholeNumber(0),
  scale: rules.flag,
  start: rules.name,
  heldOut: rules.numberWhere("a share from 0 to 0.5", (share) => share >= 0 && share <= 0.5),
  ...TRAINING_RULES,
};

/**
 * A variational autoencoder: PPCA's Gaussian prior and noise, with a network in place of W h. Under
 * the prior, `loadings` and `mean` are the decoder's best linear approximation.
 */
export class VariationalAutoencoder extends LinearModel {
  /** What each column was divided by: ones, without the option `scale`. */
  declare readonly scale: Float64Array<ArrayBuffer>;
  /** σ², of the columns divided by `scale`. */
  declare readonly noiseVariance: number;
  /** From (x − b) / scale to the posterior's k means, and then its k log deviations. */
  declare readonly encoder: Perceptron;
  /** From h to (x − b) / scale. */
  declare readonly decoder: Perceptron;

  /** The width of each hidden layer. */
  get hiddenUnits(): number {
    return this.decoder.hidden?.cols ?? 0;
  }

  /** Trains both networks to raise the evidence lower bound. */
  static fit(data: MatrixLike, options?: VariationalAutoencoderOptions): VariationalAutoencoder {
    return run(VARIATIONAL_AUTOENCODER_KIND.fitJob(data, options));
  }

  /** {@link VariationalAutoencoder.fit} in a worker. */
  static fitAsync(
    data: MatrixLike,
    options?: VariationalAutoencoderOptions,
  ): Promise<VariationalAutoencoder> {
    return runAsync(() => VARIATIONAL_AUTOENCODER_KIND.fitJob(data, options));
  }

  /** The mean of each row's posterior over h. */
  transform(data: RowsLike, options?: CallOptions): Matrix {
    return run(this.scoresJob(data, options));
  }

  /** {@link VariationalAutoencoder.transform} in a worker. */
  transformAsync(data: RowsLike, options?: CallOptions): Promise<Matrix> {
    return runAsync(() => this.scoresJob(data, options));
  }

  /** The decoder's output for each row h, in the data's units. */
  override inverseTransform(scores: RowsLike): Matrix {
    return super.inverseTransform(scores);
  }

  /** The standard deviations of each row's posterior. A component that is not used has about 1. */
  posteriorDeviations(data: RowsLike): Matrix {
    return new Matrix(run(this.rowsJob<Matrix>("posteriorDeviations", data)));
  }

  /** The mean evidence lower bound of the rows, which compares with PPCA's `score`. */
  score(data: RowsLike, options?: CallOptions): number {
    return run(this.rowsJob<number>("score", data, options));
  }

  /** {@link VariationalAutoencoder.score} in a worker. */
  scoreAsync(data: RowsLike, options?: CallOptions): Promise<number> {
    return runAsync(() => this.rowsJob<number>("score", data, options));
  }

  /** Each row's evidence lower bound, from 32 or more fixed draws. It is exact for a linear network. */
  scoreSamples(data: RowsLike, options?: CallOptions): Float64Array<ArrayBuffer> {
    return run(this.rowsJob<Float64Array<ArrayBuffer>>("scoreSamples", data, options));
  }

  /** {@link VariationalAutoencoder.scoreSamples} in a worker. */
  scoreSamplesAsync(data: RowsLike, options?: CallOptions): Promise<Float64Array<ArrayBuffer>> {
    return runAsync(() => this.rowsJob<Float64Array<ArrayBuffer>>("scoreSamples", data, options));
  }

  /** `n` rows drawn from the model, noise included. */
  sample(n: number, options?: SeedOptions): Matrix {
    return run(this.sampleJob(n, options));
  }
}

const PERCEPTRON = field.record({
  hidden: field.optional(field.matrix("inputs", "units")),
  output: field.matrix("activations", "outputs"),
});

function requireLayers(network: Perceptron, name: string, inputs: number, outputs: number): void {
  const { hidden: { rows, cols } = { rows: inputs + 1, cols: 0 }, output } = network;
  if (rows === inputs + 1 && output.rows === rows + cols && output.cols === outputs) return;
  throw shapeError(
    `The layers of ${name} do not lead from ${inputs} inputs to ${outputs} outputs.`,
  );
}

/** Its outputs are the k means, which change sign, and then the k log deviations, which do not. */
function movedEncoder(encoder: Perceptron, { order, signs }: Arrangement): Perceptron {
  const outputs = {
    order: [...Array.from(order), ...Array.from(order, (from) => order.length + from)],
    signs: [...Array.from(signs), ...Array.from(signs, () => 1)],
  };
  return { ...encoder, output: signed(encoder.output, outputs, ["", "k"]) as Matrix };
}

/** The first k rows of each layer read h. */
function movedDecoder(decoder: Perceptron, { order, signs }: Arrangement): Perceptron {
  const length = decoder.output.rows;
  const rows = {
    order: Array.from({ length }, (_, i) => order[i] ?? i),
    signs: Array.from({ length }, (_, i) => signs[i] ?? 1),
  };
  const move = (layer: Matrix): Matrix => signed(layer, rows, ["k", ""]) as Matrix;
  return { ...(decoder.hidden && { hidden: move(decoder.hidden) }), output: move(decoder.output) };
}

/** @internal */
export const VARIATIONAL_AUTOENCODER_KIND = new ModelKind(VariationalAutoencoder, {
  type: "VariationalAutoencoder",
  takes: { gaps: false, moments: false },
  operations: {
    fit: { binding: "variationalFit", options: FIT_RULES, threadsFromMegabytes: 4 },
    transform: { binding: "variationalTransform", options: CALL_RULES, threadsFromMegabytes: 32 },
    inverseTransform: { binding: "variationalDecode" },
    posteriorDeviations: { binding: "variationalDeviations" },
    score: { binding: "variationalScore", options: CALL_RULES, threadsFromMegabytes: 2 },
    scoreSamples: {
      binding: "variationalScoreSamples",
      options: CALL_RULES,
      threadsFromMegabytes: 2,
    },
    sample: { binding: "variationalSample", options: SEED_RULES },
  },
  fields: {
    ...COMMON_FIELDS,
    scale: field.vector("d", field.POSITIVE),
    noiseVariance: field.number(field.POSITIVE),
    encoder: PERCEPTRON,
    decoder: PERCEPTRON,
  },
  freedom: { signs: true, exceptions: { encoder: movedEncoder, decoder: movedDecoder } },
  inputWidth({ loadings, encoder, decoder }) {
    const { rows: d, cols: k } = loadings as Matrix;
    requireLayers(encoder as Perceptron, "encoder", d, 2 * k);
    requireLayers(decoder as Perceptron, "decoder", k, d);
    return d;
  },
});
