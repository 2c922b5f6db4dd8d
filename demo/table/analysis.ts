import { listNames } from "../kit/format.ts";
import { sum } from "../kit/numbers.ts";
import type { Job } from "../kit/status.ts";
import type { Dataset } from "./dataset.ts";
import type { Diagnosis } from "./diagnosis.ts";
import { FITS, type Solution } from "./fits.ts";
import { MOST_COMPONENTS, type Settings } from "./settings.ts";
import { type Subscale, subscalesOf } from "./subscales.ts";

export interface Analysis extends Solution {
  dataset: Dataset;
  diagnosis: Diagnosis;
  settings: Required<Settings>;
  /** Of the components. */
  names: string[];
  /** One for each component, if the columns are answers on a scale. */
  subscales: Subscale[];
}

/** Factor analysis cannot go on until these columns are unticked. */
export class RedundantColumns extends Error {
  constructor(readonly names: string[]) {
    super(`${describeRedundant(names)} Factor analysis needs noise of its own in every column.`);
  }
}

export function describeRedundant(names: string[]): string {
  const follows = names.length === 1 ? "follows" : "follow";
  return `${listNames(names.map((name) => `“${name}”`))} ${follows} exactly from other columns, as a total or a copy does.`;
}

/** As many as parallel analysis keeps, but two where there can be, so that there is a map to draw. */
function automaticCount({ names, nSamples }: Dataset, { parallel }: Diagnosis): number {
  const suggested = typeof parallel === "string" ? 0 : parallel.principal.nComponents;
  const most = Math.min(names.length - 1, nSamples - 1, MOST_COMPONENTS);
  return Math.max(1, Math.min(Math.max(2, suggested), most));
}

/** The fit's own default, without a second parallel analysis, where that count is surely identified. */
function automaticFactors({ names }: Dataset, { parallel }: Diagnosis): number | undefined {
  const suggested = typeof parallel === "string" ? 0 : parallel.nComponents;
  const count = Math.min(suggested, MOST_COMPONENTS);
  return count >= 1 && count <= names.length / 3 ? count : undefined;
}

function prefixOf({ model, rotation }: Settings): string {
  if (model === "FactorAnalysis") return "F";
  if (model === "NMF") return "Part ";
  return rotation === "none" ? "PC" : "RC";
}

export async function analyse(
  dataset: Dataset,
  diagnosis: Diagnosis,
  chosen: Settings,
  job: Job,
): Promise<Analysis> {
  const isFactors = chosen.model === "FactorAnalysis";
  if (isFactors && diagnosis.redundant.length > 0) throw new RedundantColumns(diagnosis.redundant);
  const automatic = isFactors ? automaticFactors : automaticCount;
  const wanted = { ...chosen, nComponents: chosen.nComponents ?? automatic(dataset, diagnosis) };
  const solution = await FITS[chosen.model](dataset, wanted, job);
  const { nComponents } = solution.model;
  const hasSubscales = dataset.isOrdinal && (isFactors || chosen.rotation !== "none");
  return {
    ...solution,
    dataset,
    diagnosis,
    settings: { ...chosen, nComponents },
    names: Array.from({ length: nComponents }, (_, k) => `${prefixOf(chosen)}${k + 1}`),
    subscales: hasSubscales ? await subscalesOf(dataset, solution.loadings, job) : [],
  };
}

export function nounOf({ settings: { model } }: Analysis): string {
  return model === "FactorAnalysis" ? "factor" : model === "NMF" ? "part" : "component";
}

export function totalShare({ shares }: Analysis): number {
  return sum(shares ?? []);
}
