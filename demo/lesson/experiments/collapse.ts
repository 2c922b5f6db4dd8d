// A linear encoder of two outputs, trained by gradient descent to give neighbouring moments like codes.
import { SFA } from "linear-factors";
import { dot } from "../../kit/numbers.ts";
import type { Point } from "../../kit/pen.ts";
import { list } from "../parts/numbers.ts";
import { drawSources, mix, wave } from "../parts/simulate.ts";

const LENGTH = 600;
const RATE = 0.03;
export const LAST_STAGE = 40;
/** Much happens early and little late, so the stages grow longer. */
export const stepsAt = (stage: number): number =>
  stage <= 10 ? stage : Math.round(Number((10 ** (stage / 10)).toPrecision(2)));

export type Rules = "none" | "variance" | "both";

/** A point that goes round a figure of eight, and two sources of noise, mixed into four sensors. */
function sensors() {
  const sources = [wave(LENGTH, 11), wave(LENGTH, 22), ...drawSources("gaussian", 2, LENGTH)];
  return mix(
    drawSources("gaussian", 4, 5, 2).map((row) => row.slice(0, 4)),
    sources,
  );
}

export interface Stage {
  codes: () => Point[];
  /** The mean squared step of the code, which is the loss before any rule is added. */
  loss: number;
}

/**
 * The loss is Σⱼ Δ(hⱼ), plus Σⱼ max(0, 1 − σⱼ)² for the first rule, and cov(h₁, h₂)² for the second.
 * The weights aⱼ act on SFA's features, which are only the whitened sensors, turned. There
 * σⱼ = ‖aⱼ‖, the covariance is a₁ · a₂, and Δ(hⱼ) = Σᵢ slownessᵢ aⱼᵢ².
 */
export function train(rules: Rules): Stage[] {
  const x = sensors();
  const sfa = SFA.fit(x);
  const { slowness } = sfa;
  const features = [...sfa.transform(x)];

  function descend(own: number[], other: number[]): number[] {
    const spread = Math.hypot(...own);
    const outwards = rules === "none" ? 0 : Math.max(0, 1 - spread) / spread;
    const apart = rules === "both" ? dot(own, other) : 0;
    return own.map((a, i) => a - 2 * RATE * ((slowness[i] - outwards) * a + apart * other[i]));
  }

  let weights = [
    [0.5, 0.35, 0.7, -0.4],
    [0.3, -0.45, 0.4, 0.7],
  ];
  let steps = 0;
  return list(LAST_STAGE + 1, (stage) => {
    for (; steps < stepsAt(stage); steps++)
      weights = weights.map((own, j) => descend(own, weights[1 - j]));
    const [first, second] = weights;
    return {
      codes: () => features.map((row): Point => [dot(first, row), dot(second, row)]),
      loss: dot(
        slowness,
        first.map((a, i) => a * a + second[i] ** 2),
      ),
    };
  });
}
