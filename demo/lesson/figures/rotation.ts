import { FactorAnalysis, rotate } from "linear-factors";
import { fixed, subscripted } from "../../kit/format.ts";
import {
  angleOf,
  columnsOf,
  degrees,
  direction,
  ORIGIN,
  pointsOf,
  times,
  turned,
} from "../../kit/geometry.ts";
import { circle, dots, plane, symbol } from "../parts/marks.ts";
import { variance } from "../parts/numbers.ts";
import { drawSources, mix } from "../parts/simulate.ts";
import { button } from "../runtime/controls.ts";
import { derived } from "../runtime/derived.ts";
import type { Figure } from "../runtime/figure.ts";
import { dial } from "../runtime/handles.ts";

/** How much each simulated test draws on a verbal and on a numerical skill. */
const TESTS = {
  reading: [0.85, 0.1],
  spelling: [0.6, 0.02],
  essay: [0.72, 0.3],
  algebra: [0.12, 0.85],
  geometry: [0.28, 0.66],
  sums: [0.02, 0.58],
};
const NAMES = Object.keys(TESTS);

export default function rotation(figure: Figure): void {
  const truth = Object.values(TESTS);
  const noise = truth.map(([verbal, numerical]) => Math.sqrt(1 - verbal ** 2 - numerical ** 2));
  const scores = mix(truth, drawSources("gaussian", 2, 2000, 5), noise);
  const fitted = FactorAnalysis.fit(scores, { nComponents: 2, rotation: "none" });
  const tests = pointsOf(fitted.loadings);

  const plot = figure.plot({
    title: "Each test’s row of [W], and the factors’ axes",
    label: "Six tests as points, with a pair of axes that can be turned",
    height: 320,
    ...plane(1.32),
    axes: "none",
    draw(pen) {
      circle(pen, 1.05);
      ["h₁", "h₂"].forEach((name, j) => {
        const tip = direction(angle.value + 90 * j, 1.05);
        pen.segment(times(tip, -1), ORIGIN, { color: "h", width: 1, alpha: 0.5 });
        pen.arrow(ORIGIN, tip, { color: "h" });
        symbol(pen, name, tip, "h");
      });
      dots(pen, tests, { color: "w", alpha: 1, radius: 4 });
      tests.forEach((at, i) => {
        const isInner = Math.hypot(...at) < 0.65;
        pen.text(NAMES[i], at, { align: isInner ? "right" : "left", dx: isInner ? -8 : 8 });
      });
    },
  });
  const angle = dial(figure, plot, { label: "First axis", color: "h", value: 0, radius: 1.05 });

  const loadings = derived([angle], () => tests.map((row) => [...turned(row, -angle.value)]));
  const likelihood = derived([angle], () => {
    const { mean, noiseVariance } = fitted;
    return FactorAnalysis.fromParameters({ loadings: loadings(), mean, noiseVariance }).score(
      scores,
    );
  });

  [0, 1].forEach((j) =>
    figure.plot({
      title: `Loadings on [${subscripted("h", j)}]`,
      label: `Each test’s loading on factor ${j + 1}`,
      width: j === 0 ? 10 : 7,
      height: 320,
      x: { domain: [-1, 1], ticks: [-1, 0, 1], format: (value) => fixed(value, 0) },
      y: {
        domain: [5.6, -0.6],
        ticks: [...NAMES.keys()],
        format: (i) => (j === 0 ? NAMES[i] : ""),
      },
      margin: { left: j === 0 ? 60 : 8 },
      draw: (pen) =>
        loadings().forEach((row, i) => pen.rect([0, i - 0.25], [row[j], i + 0.25], { color: "w" })),
    }),
  );

  button(figure, "Turn to varimax", () => {
    const { matrix } = rotate(fitted.loadings, { rotation: "varimax", normalize: false });
    // Either axis could come first; the one that is 90° behind the other does.
    const [one, other] = columnsOf(matrix).map(angleOf);
    angle.value = (other - one + 360) % 360 < 180 ? one : other;
  });

  const spread = (j: number) => variance(loadings().map((row) => row[j] ** 2));
  figure.readout("Angle", () => degrees(angle.value));
  figure.readout("Log-likelihood", () => fixed(likelihood(), 6));
  figure.readout("Varimax criterion", () => fixed(spread(0) + spread(1), 3));
}
