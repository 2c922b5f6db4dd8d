import { isObject } from "../data/arrays.js";
import type { Matrix } from "../data/matrix.js";
import { tableWithColumns, type MatrixLike, type Table } from "../data/table.js";
import { run, runAsync, type Job } from "../engine/job.js";
import { ICA, ICA_KIND } from "../models/ica.js";
import type { Fitted } from "../models/kind.js";
import { FIT_RULES, type FitOptions } from "../options/common.js";
import * as rules from "../options/rules.js";
import { placesOf } from "./electrodes.js";
import {
  checkSignalOptions,
  named,
  requireBelowNyquist,
  SIGNAL_RULES,
  signalTable,
  type SignalOptions,
} from "./options.js";

/** What a component may be, other than the brain's. */
export type ArtifactKind = "blink" | "eye-movement" | "heart" | "line" | "muscle";

/** What {@link removeArtifacts} takes out of one component. */
export interface Removal {
  /** The component's index. */
  readonly component: number;
  /** Decides which part of the component goes. Left out, all of it goes but its mean. */
  readonly kind?: ArtifactKind | undefined;
  /** Of the mains, in hertz. Only `"line"` needs it. */
  readonly frequency?: number | undefined;
}

/** A component that was marked. */
export interface Artifact extends Removal {
  /** What it was taken for. */
  readonly kind: ArtifactKind;
  /** From 0.5, where the weakest sign of that kind is just strong enough, towards 1. */
  readonly score: number;
  /** In hertz: that of the mains, or how often the blinks, glances or beats come. 0 for muscle. */
  readonly frequency: number;
}

/** Options of {@link cleanEeg}. */
export interface CleanEegOptions extends SignalOptions, FitOptions<ICA> {
  /** The kinds to take out. Default: all but `"muscle"`. */
  kinds?: readonly ArtifactKind[] | undefined;
  /** The cutoff, in hertz, for the copy that is fitted. The result is not filtered. Default: 1. */
  highPass?: number | undefined;
  /** Default: the rank of the good channels, or fewer if the recording is short. */
  nComponents?: number | undefined;
}

/** The result of {@link cleanEeg}. */
export interface CleanedEeg {
  /** The rows as they were given, less the artefacts. */
  readonly data: Matrix;
  /** The ICA of the high-passed copy. Flat and wild channels have weights of 0. */
  readonly model: ICA;
  /** What was taken out. */
  readonly removed: Artifact[];
  /** All that was marked, of whatever kind. */
  readonly artifacts: Artifact[];
  /** The indices of the channels that hardly move. They are unchanged. */
  readonly flatChannels: number[];
  /** The indices of the channels that are far larger than the rest, and unlike them. They are unchanged. */
  readonly wildChannels: number[];
  /** The runs of rows that were left out of the fit, as wild or as flat in every channel. */
  readonly badStretches: {
    /** The index of its first row. */
    readonly first: number;
    /** The number of its rows. */
    readonly count: number;
  }[];
}

const EEG_RULES = {
  ...SIGNAL_RULES,
  sampleRate: rules.numberWhere("from 40 to 100,000 (hertz)", (rate) => rate >= 40 && rate <= 1e5),
};
const CLEAN_RULES: rules.Rules<CleanEegOptions> = {
  ...EEG_RULES,
  kinds: rules.rule(
    'an array such as ["blink", "heart"]',
    (value) => Array.isArray(value) && Array.from(value).every(rules.name.accepts),
  ),
  highPass: rules.positive,
  nComponents: rules.count,
  ...FIT_RULES,
};

function modelJob<Result>(
  operation: string,
  model: ICA,
  rows: MatrixLike,
  given: SignalOptions,
  table: rules.Rules<SignalOptions>,
): Job<Result> & { data: Table; inputs: Record<string, unknown> } {
  const isIca = rules.rule("an ICA", (value) => value instanceof ICA);
  rules.requireValue(model, isIca, `The first argument of ${operation}`);
  const options = checkSignalOptions(given, table, operation);
  const data = tableWithColumns(rows, model.mean.length, model.featureNames, "the model");
  const { inputs = {}, featureNames } = model.job(operation);
  return { operation, data, options, inputs, featureNames: data.featureNames ?? featureNames };
}

function findJob(model: ICA, rows: MatrixLike, options: SignalOptions): Job<Artifact[]> {
  const job = modelJob<Artifact[]>("findArtifacts", model, rows, options, EEG_RULES);
  job.inputs.places = placesOf(job.featureNames);
  return job;
}

function removeJob(
  model: ICA,
  rows: MatrixLike,
  artifacts: readonly Removal[],
  options: SignalOptions,
): Job<Matrix> {
  const job = modelJob<Matrix>("removeArtifacts", model, rows, options, SIGNAL_RULES);
  const isList = (value: unknown): boolean =>
    Array.isArray(value) && Array.from(value).every(isObject);
  rules.requireValue(artifacts, rules.rule("an array of { component, kind }", isList), "artifacts");
  job.inputs.artifacts = artifacts.map(({ component, kind, frequency }, i) => {
    const what = `artifacts[${i}].`;
    rules.requireValue(component, rules.wholeNumber(0, model.nComponents - 1), `${what}component`);
    if (kind !== undefined) rules.requireValue(kind, rules.name, `${what}kind`);
    if (kind !== "line") return { component, kind };
    requireBelowNyquist(frequency, options.sampleRate, `${what}frequency`);
    return { component, kind, frequency };
  });
  job.finish = (raw) => named(raw, { featureNames: job.featureNames });
  return job;
}

function cleanJob(
  rows: MatrixLike,
  given: CleanEegOptions,
): Job<CleanedEeg, Omit<CleanedEeg, "model"> & Fitted, ICA> {
  const options = checkSignalOptions(given, CLEAN_RULES, "cleanEeg");
  if (options.highPass) requireBelowNyquist(options.highPass, options.sampleRate, "highPass");
  const data = signalTable(rows);
  const makeModel = ICA_KIND.maker(data.rows, data.featureNames);
  return {
    operation: "cleanEeg",
    threadsFromMegabytes: 4,
    data,
    options,
    inputs: { places: placesOf(data.featureNames) },
    snapshot: (raw: Fitted["model"]) => makeModel(raw),
    finish: ({ report, ...raw }) => ({
      ...raw,
      data: named(raw.data, data),
      model: makeModel(raw.model, report),
      flatChannels: [...raw.flatChannels],
      wildChannels: [...raw.wildChannels],
    }),
  };
}

/**
 * Marks the components that are blinks, eye movements, heartbeat, line noise or muscle. The data may
 * be filtered or not. Electrode names among its `featureNames` make the marks surer.
 */
export function findArtifacts(model: ICA, data: MatrixLike, options: SignalOptions): Artifact[] {
  return run(findJob(model, data, options));
}

/** {@link findArtifacts} in a worker. */
export function findArtifactsAsync(
  model: ICA,
  data: MatrixLike,
  options: SignalOptions,
): Promise<Artifact[]> {
  return runAsync(() => findJob(model, data, options));
}

/** Takes artefacts out of unfiltered rows, and leaves the brain signal that shares their components. */
export function removeArtifacts(
  model: ICA,
  data: MatrixLike,
  artifacts: readonly Removal[],
  options: SignalOptions,
): Matrix {
  return run(removeJob(model, data, artifacts, options));
}

/** {@link removeArtifacts} in a worker. */
export function removeArtifactsAsync(
  model: ICA,
  data: MatrixLike,
  artifacts: readonly Removal[],
  options: SignalOptions,
): Promise<Matrix> {
  return runAsync(() => removeJob(model, data, artifacts, options));
}

/** Fits ICA to a high-passed copy of an EEG, and takes the artefacts out of the unfiltered rows. */
export function cleanEeg(data: MatrixLike, options: CleanEegOptions): CleanedEeg {
  return run(cleanJob(data, options));
}

/** {@link cleanEeg} in a worker. */
export function cleanEegAsync(data: MatrixLike, options: CleanEegOptions): Promise<CleanedEeg> {
  return runAsync(() => cleanJob(data, options));
}
