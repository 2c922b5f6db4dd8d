// The options that both autoencoders are trained with.
import { FIT_RULES, type FitOptions } from "../options/common.js";
import * as rules from "../options/rules.js";

/** How an autoencoder is trained: by Adam, on mini-batches, for a set number of steps. */
export interface TrainingOptions<Snapshot> extends FitOptions<Snapshot> {
  /** Passes over the rows. Default: as many as make 4,000 steps, within 2 to 500. */
  epochs?: number | undefined;
  /** The rows in a step. Default: a sixteenth of them, from 32 up to 256 (sparse) or 128 (variational). */
  batchSize?: number | undefined;
  /** Adam's largest step, for data scaled to unit size. The default falls as the network widens. */
  learningRate?: number | undefined;
}

/** @internal */
export const TRAINING_RULES: rules.Rules<TrainingOptions<unknown>> = {
  epochs: rules.positive,
  batchSize: rules.count,
  learningRate: rules.share,
  ...FIT_RULES,
};
