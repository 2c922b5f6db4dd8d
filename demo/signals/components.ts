// What can be said of each component, to help in telling artefacts from signal.
import { ICA, SFA } from "linear-factors";
import { fixed, percent } from "../kit/format.ts";
import { indexOfLargest, mean, peak } from "../kit/numbers.ts";
import type { Point } from "../kit/pen.ts";
import { hertz } from "./recording.ts";
import { type Separation, weightsOf } from "./separation.ts";

const VOLTS = new Map(Object.entries({ v: 1, mv: 1e-3, uv: 1e-6, µv: 1e-6, μv: 1e-6, nv: 1e-9 }));
/** Blinks that are worth removing make up much of some channel's variance. */
const LEAST_BLINK_SHARE = 0.25;

export interface Component {
  name: string;
  /** One for each channel, from −1 to 1. */
  weights: number[];
  facts: string;
  /** Such as "Blinks?". */
  resemblance?: string;
}

/** In common units where all are voltages or alike. Otherwise in each channel's standard deviations. */
function comparableWeights(separation: Separation, k: number, isScalp: boolean): number[] {
  const { channels, variances } = separation;
  const weights = weightsOf(separation, k).map((weight, j) =>
    isScalp
      ? weight * (VOLTS.get(channels[j].unit.toLowerCase()) ?? 1e-6)
      : weight / (Math.sqrt(variances[j]) || 1),
  );
  const largest = peak(weights) || 1;
  return weights.map((weight) => weight / largest);
}

/** Blinks are rare and large, strongest on the forehead, and of one sign on both sides of it. */
function looksLikeBlinks(
  weights: number[],
  positions: (Point | undefined)[],
  kurtosis: number,
): boolean {
  const meanWhere = (test: (position: Point) => boolean) => {
    const chosen = weights.filter((_, j) => positions[j] && test(positions[j]));
    return Math.abs(mean(chosen));
  };
  const forehead = meanWhere(([, y]) => y > 0.62);
  return kurtosis > 2 && forehead > 0.7 && meanWhere(([, y]) => y < 0) < forehead / 3;
}

function trait({ model, settings }: Separation, k: number): string[] {
  if (model instanceof ICA) return [`kurtosis ${fixed(model.kurtosis[k], 1)}`];
  if (!(model instanceof SFA)) return [];
  // A sine of unit variance and f cycles per sample has the mean squared step (2 sin πf)².
  const cycles = Math.asin(Math.min(1, Math.sqrt(model.slowness[k]) / 2)) / Math.PI;
  const { sampleRate } = settings;
  const pace = sampleRate
    ? hertz(Number((cycles * sampleRate).toPrecision(2)))
    : `a cycle in ${fixed(1 / cycles, 0)} samples`;
  return [`as slow as ${pace}`];
}

export function describeComponents(
  separation: Separation,
  positions?: (Point | undefined)[],
): Component[] {
  const { model, settings, variances } = separation;
  const prefix = { ICA: "IC", PCA: "PC", SFA: "SF" }[settings.method];
  return Array.from({ length: model.nComponents }, (_, k) => {
    const weights = comparableWeights(separation, k, positions !== undefined);
    const shares = weightsOf(separation, k).map((weight, j) => weight ** 2 / (variances[j] || 1));
    const strongest = indexOfLargest(shares);
    const share = `${percent(shares[strongest])} of ${separation.channels[strongest].name}`;
    const isBlinks =
      positions &&
      model instanceof ICA &&
      shares[strongest] > LEAST_BLINK_SHARE &&
      looksLikeBlinks(weights, positions, model.kurtosis[k]);
    return {
      name: `${prefix} ${k + 1}`,
      weights,
      facts: [share, ...trait(separation, k)].join(" · "),
      resemblance: isBlinks ? "Blinks?" : undefined,
    };
  });
}
