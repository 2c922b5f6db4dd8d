// Two opinions that are jointly Gaussian, and the answers that a scale allows.
import { Matrix, polychoric } from "linear-factors";
import { correlation, list, spaced, standardized, covariance } from "../parts/numbers.ts";
import { drawSources, EXPECT_WARNINGS } from "../parts/simulate.ts";

const PEOPLE = 3000;
/** How far each question's thresholds are moved. Moved down, most people agree. */
const SHIFTS = { balanced: [0, 0], alike: [-1.2, -1.2], opposed: [-1.2, 1.2] };

export type Wording = keyof typeof SHIFTS;

export interface Survey {
  opinions: number[][];
  thresholds: number[][];
  /** From 1 up. */
  answers: number[][];
  pearson: number;
  polychoric: number;
}

/** Exactly uncorrelated, so that the opinions have just the correlation that is asked for. */
const [SHARED, OWN] = (() => {
  const [first, second] = drawSources("gaussian", 2, PEOPLE, 4);
  const overlap = covariance(first, second);
  return [first, standardized(second.map((value, i) => value - overlap * first[i]))];
})();

export function survey(truth: number, points: number, wording: Wording): Survey {
  const opinions = [
    SHARED,
    list(PEOPLE, (i) => truth * SHARED[i] + Math.sqrt(1 - truth ** 2) * OWN[i]),
  ];
  // The scale divides the opinions from −2 to 2 evenly, and its two ends take all that lie beyond.
  const thresholds = SHIFTS[wording].map((shift) =>
    spaced(shift - 2, shift + 2, points + 1).slice(1, -1),
  );
  const answers = opinions.map((values, j) =>
    values.map((value) => 1 + thresholds[j].filter((threshold) => value > threshold).length),
  );
  return {
    opinions,
    thresholds,
    answers,
    pearson: correlation(answers[0], answers[1]),
    polychoric: polychoric(Matrix.fromColumns(answers), EXPECT_WARNINGS).correlation.get(0, 1),
  };
}
