// The three ways that a model comes to be: from a fit, from parameters, and from its saved form.
import { Table } from "../data/table.js";
import { run, type Job } from "../engine/job.js";
import type { FitOptions, Report } from "../options/common.js";
import { anything, checkOptions, name, type Rules } from "../options/rules.js";
import * as field from "../saving/fields.js";
import type { Saved } from "../saving/format.js";
import type { LinearModel, ModelParts, ModelParameters } from "./model.js";

type Values = Record<string, unknown>;

export interface Fitted {
  model: Values;
  report: Report;
}

const REPORT_FIELDS = {
  converged: field.flag,
  reason: field.where(name),
  iterations: field.wholeNumber(0),
  trace: field.list(field.number()),
  warnings: field.list(field.record({ code: field.where(name), message: field.where(name) })),
};

export const COMMON_FIELDS = { loadings: field.matrix("d", "k"), mean: field.vector("d") };

function reportOf(reason: "running" | "given"): Report {
  const converged = reason === "given";
  return { converged, reason, iterations: 0, trace: new Float64Array(), warnings: [] };
}

export class ModelKind<Model extends LinearModel> {
  constructor(
    readonly type: string,
    readonly create: (parts: ModelParts) => Model,
    /** Every parameter, in the order that it is saved. */
    readonly fields: field.Fields,
    /** Refuses parameters that do not go together, and gives the number of input columns. */
    readonly inputWidth = (parameters: Values): number => (parameters.mean as Float64Array).length,
  ) {}

  /** Makes models of what C++ returns for a fit to `nSamples` rows. */
  maker(
    nSamples: number,
    featureNames?: readonly string[],
  ): (raw: Values, report?: Report) => Model {
    return (raw, report = reportOf("running")) => {
      const present = Object.keys(this.fields).filter((key) => raw[key] !== undefined);
      const parameters = Object.fromEntries(present.map((key) => [key, raw[key]]));
      return this.create({ type: this.type, parameters, nSamples, featureNames, report });
    };
  }

  fitJob(
    operation: string,
    { rows, ...input }: Pick<Job<unknown>, "data" | "inputs" | "featureNames"> & { rows: number },
    options: FitOptions<Model>,
  ): Job<Model, Fitted, Model> {
    const make = this.maker(rows, input.data?.featureNames ?? input.featureNames);
    const finish = ({ model, report }: Fitted): Model => make(model, report);
    return { operation, ...input, options, finish, snapshot: (raw: Values) => make(raw) };
  }

  /**
   * `defaults` lists the parameters that may be given beside the common ones. `operation`, if
   * named, checks them further and derives the rest.
   */
  fromParameters(
    given: ModelParameters,
    defaults: (d: number, k: number) => Values,
    operation?: string,
  ): Model {
    const names = [...Object.keys(COMMON_FIELDS), ...Object.keys(defaults(0, 0))];
    const rules = Object.fromEntries([...names, "featureNames"].map((key) => [key, anything]));
    const checked = checkOptions(
      given,
      rules as Rules<ModelParameters>,
      `${this.type}.fromParameters`,
    );
    const { loadings } = field.readFields(checked, { loadings: COMMON_FIELDS.loadings });
    const { rows: d, cols: k } = Table.of(loadings);
    const values: Values = { mean: new Float64Array(d), ...defaults(d, k), ...checked };
    const used = names.filter((key) => !operation || values[key] !== undefined);
    const model = field.readFields(
      values,
      Object.fromEntries(used.map((key) => [key, this.fields[key]])),
    );
    const derived = operation && run<Values, Values, unknown>({ operation, inputs: { model } });
    return this.maker(0, field.readNames(checked, d))(
      { ...model, ...(derived as Values) },
      reportOf("given"),
    );
  }

  load(saved: Saved): Model {
    const parameters = field.readFields(saved, this.fields);
    const fields = { nSamples: field.wholeNumber(0), report: field.record(REPORT_FIELDS) };
    const { nSamples, report } = field.readFields(saved, fields) as {
      nSamples: number;
      report: Report;
    };
    const featureNames = field.readNames(saved, this.inputWidth(parameters));
    const trace = Float64Array.from(report.trace);
    return this.maker(nSamples, featureNames)(parameters, { ...report, trace });
  }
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
