// A model is declared once, as a `ModelKind`. The declaration drives its calls, the three ways that
// it comes to be (a fit, parameters and its saved form), its messages and the conformance tests.
import { shapeError, Table } from "../data/table.js";
import { run, type Job } from "../engine/job.js";
import { describe } from "../errors.js";
import { Moments } from "../moments.js";
import type { FitOptions, Report } from "../options/common.js";
import { anything, checkOptions, name, type Rule, type Rules } from "../options/rules.js";
import * as field from "../saving/fields.js";
import { readSaved, type Saved } from "../saving/format.js";
import type { Freedom } from "./alignment.js";
import type { LinearModel, ModelParts, ModelParameters } from "./model.js";

type Values = Record<string, unknown>;

export interface Fitted {
  model: Values;
  report: Report;
}

/** A method that calls C++. */
export interface Operation {
  /** The name that cpp/bindings exposes it by. */
  binding: string;
  options?: Record<string, Rule>;
  /** Turns the checked options into those that C++ reads, where the two differ. */
  translate?(options: Values): Values;
  /** Whether C++ takes sparse rows as they are. Otherwise they reach it dense. */
  keepsSparse?: boolean;
  /** As in a `Job`. */
  threadsFromMegabytes?: number;
}

export interface Declaration {
  /** The class's name in messages and saved models, which no minifier changes. */
  type: string;
  /** What a fit takes, beside complete rows. */
  takes: { gaps: boolean; moments: boolean };
  /** By the name of the method. That of `fromParameters`, if any, checks and completes a model. */
  operations: Record<"fit" | "transform" | "inverseTransform", Operation> &
    Record<string, Operation>;
  /** Every parameter, in the order that it is saved. */
  fields: field.Fields;
  /** Gives the model `alignTo`. Mostly `{ signs: true }`, or `{ signs: false }` for the order alone. */
  freedom?: Freedom;
  /** What `fromParameters` takes beside the common fields, with the defaults for d × k loadings. */
  givenFields?(d: number, k: number): Values;
  /** Refuses parameters that do not go together, and gives the number of input columns. */
  inputWidth?(parameters: Values): number;
}

const REPORT_FIELDS = {
  converged: field.flag,
  reason: field.where(name),
  iterations: field.wholeNumber(0),
  trace: field.list(field.number()),
  warnings: field.list(field.record({ code: field.where(name), message: field.where(name) })),
};

export const COMMON_FIELDS = { loadings: field.matrix("d", "k"), mean: field.vector("d") };

/** Of a model that fits from `Moments`, which may be a published matrix without its units. */
export const MOMENTS_FIELDS = {
  assumedDeviations: field.optional(field.vector("d", field.NONNEGATIVE)),
};

/** W h + b. */
export const LINEAR_DECODER: Operation = { binding: "decode" };

function reportOf(reason: "running" | "given"): Report {
  const converged = reason === "given";
  return { converged, reason, iterations: 0, trace: new Float64Array(), warnings: [] };
}

export class ModelKind<Model extends LinearModel> {
  constructor(
    private readonly Class: new (parts: ModelParts) => Model,
    readonly declared: Declaration,
  ) {
    // The tests find every model of an entry point by this.
    Object.defineProperty(Class, "declared", { value: declared });
  }

  /** The job of a method, with its options checked, but as yet no data and no model. */
  job<Result>(method: string, options?: object): Job<Result> {
    const { type, operations } = this.declared;
    const { binding, options: rules = {}, translate, threadsFromMegabytes } = operations[method];
    const checked = checkOptions(options as Values, rules, `${type}.${method}`);
    return { operation: binding, options: translate?.(checked) ?? checked, threadsFromMegabytes };
  }

  /** Makes models of what C++ returns for a fit to `nSamples` rows. */
  maker(
    nSamples: number,
    featureNames?: readonly string[],
  ): (raw: Values, report?: Report) => Model {
    return (raw, report = reportOf("running")) => {
      const present = Object.keys(this.declared.fields).filter((key) => raw[key] !== undefined);
      const parameters = Object.fromEntries(present.map((key) => [key, raw[key]]));
      return new this.Class({ kind: this, parameters, nSamples, featureNames, report });
    };
  }

  fitJob(source: unknown, options?: FitOptions<Model>): Job<Model, Fitted, Model> {
    const job = this.job<never>("fit", options);
    const { type, takes, operations } = this.declared;
    if (source instanceof Moments && !takes.moments) {
      throw shapeError(`${type}.fit needs the rows themselves, and cannot fit from Moments.`);
    }
    const { rows, ...input } = Moments.inputOf(source, operations.fit.keepsSparse);
    const makeModel = this.maker(rows, input.data?.featureNames ?? input.featureNames);
    const assumed =
      source instanceof Moments ? source.state.statistics?.assumedDeviations : undefined;
    const make = (raw: Values, report?: Report): Model =>
      makeModel({ ...raw, assumedDeviations: assumed?.slice() }, report);
    const finish = ({ model, report }: Fitted): Model => make(model, report);
    return Object.assign(job, input, { finish, snapshot: (raw: Values) => make(raw) });
  }

  fromParameters(given: ModelParameters): Model {
    const { type, fields, operations, givenFields } = this.declared;
    const names = Object.keys({ ...COMMON_FIELDS, ...givenFields?.(0, 0) });
    const rules = Object.fromEntries([...names, "featureNames"].map((key) => [key, anything]));
    const checked = checkOptions(given, rules as Rules<ModelParameters>, `${type}.fromParameters`);
    const { loadings } = field.readFields(checked, { loadings: COMMON_FIELDS.loadings });
    const { rows: d, cols: k } = Table.of(loadings);
    const values: Values = { mean: new Float64Array(d), ...givenFields?.(d, k), ...checked };
    const isCompleted = "fromParameters" in operations;
    const used = names.filter((key) => !isCompleted || values[key] !== undefined);
    const model = field.readFields(
      values,
      Object.fromEntries(used.map((key) => [key, fields[key]])),
    );
    const derived =
      isCompleted && run({ ...this.job<Values>("fromParameters"), inputs: { model } });
    return this.maker(0, field.readNames(checked, d))({ ...model, ...derived }, reportOf("given"));
  }

  load(saved: Saved): Model {
    const parameters = field.readFields(saved, this.declared.fields);
    const fields = { nSamples: field.wholeNumber(0), report: field.record(REPORT_FIELDS) };
    const { nSamples, report } = field.readFields(saved, fields) as {
      nSamples: number;
      report: Report;
    };
    const width = this.declared.inputWidth?.(parameters) ?? (parameters.mean as number[]).length;
    const trace = Float64Array.from(report.trace);
    return this.maker(nSamples, field.readNames(saved, width))(parameters, { ...report, trace });
  }
}

/** An entry point's `loadModel`. `otherwise` is the advice for a model of none of its `kinds`. */
export function loadOneOf<Model extends LinearModel>(
  kinds: readonly Pick<ModelKind<Model>, "declared" | "load">[],
  json: unknown,
  otherwise: string,
): Model {
  return readSaved(json, (saved) => {
    const kind = kinds.find(({ declared }) => declared.type === saved.type);
    if (kind) return kind.load(saved);
    const cure = saved.type === "Moments" ? "Use Moments.fromJSON." : otherwise;
    throw new SyntaxError(`Its type is ${describe(saved.type)}. ${cure}`);
  });
}

/** Options with `initialLoadings` checked, also against `nComponents`. */
export function withInitialLoadings<
  Options extends { initialLoadings?: unknown; nComponents?: number | undefined },
>(options: Options): Options {
  if (options.initialLoadings === undefined) return options;
  const sizes: field.Sizes = new Map();
  if (options.nComponents) sizes.set("k", { size: options.nComponents, source: "as nComponents" });
  const initialLoadings = COMMON_FIELDS.loadings(options.initialLoadings, "initialLoadings", sizes);
  return { ...options, initialLoadings };
}
