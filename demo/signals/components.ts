// What can be said of each component, to help in telling artefacts from signal.
import { type Artifact, type ArtifactKind, ICA, SFA } from "linear-factors";
import { fixed, percent } from "../kit/format.ts";
import { indexOfLargest, peak } from "../kit/numbers.ts";
import { hertz } from "./recording.ts";
import { type Separation, weightsOf } from "./separation.ts";

export interface Component {
  name: string;
  /** One for each channel, from −1 to 1. */
  weights: number[];
  facts: string;
  /** What it is taken for, such as "Blinks", and why. */
  marks: { title: string; reason: string }[];
}

export const KIND_NAMES: Record<ArtifactKind, string> = {
  blink: "Blinks",
  "eye-movement": "Eye movements",
  heart: "Heartbeat",
  line: "Mains hum",
  muscle: "Muscle",
};

function reasonFor({ kind, frequency, score }: Artifact, strongest: string): string {
  const perMinute = `${fixed(60 * frequency, 0)} a minute`;
  const reason = {
    blink: `large bumps to one side, ${perMinute}, strongest at ${strongest}`,
    "eye-movement": `slow${frequency > 0 ? `, with sudden steps, ${perMinute}` : ""}, strongest at ${strongest}`,
    heart: `narrow spikes in a steady rhythm, ${perMinute}`,
    line: `a sharp peak at ${hertz(frequency)}`,
    muscle: `broad power above 30 Hz, strongest at ${strongest}`,
  }[kind];
  return score < 0.6 ? `${reason}. A close call.` : `${reason}.`;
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

export function componentName({ settings }: Separation, k: number): string {
  return `${{ ICA: "IC", PCA: "PC", SFA: "SF" }[settings.method]} ${k + 1}`;
}

export function describeComponent(separation: Separation, k: number): Component {
  const { channels, settings, before, artifacts } = separation;
  const moves = weightsOf(separation, k);
  const standardized = moves.map((weight, j) => weight / (Math.sqrt(before.variances[j]) || 1));
  // Electrodes share a unit. Other channels are compared in their own standard deviations.
  const weights = settings.isEeg ? moves : standardized;
  const largest = peak(weights) || 1;
  const strongest = indexOfLargest(weights.map(Math.abs));
  const { name } = channels[strongest];
  const share = `${percent(Math.min(1, standardized[strongest] ** 2))} of ${name}`;
  return {
    name: componentName(separation, k),
    weights: weights.map((weight) => weight / largest),
    facts: [share, ...trait(separation, k)].join(" · "),
    marks: artifacts
      .filter(({ component }) => component === k)
      .map((artifact) => ({ title: KIND_NAMES[artifact.kind], reason: reasonFor(artifact, name) })),
  };
}
