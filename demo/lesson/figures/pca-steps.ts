import { PCA } from "linear-factors/pca";
import { fixed } from "../../kit/format.ts";
import { angleOf, ORIGIN, plus, pointOf, times, turned } from "../../kit/geometry.ts";
import { clamp } from "../../kit/numbers.ts";
import type { Point } from "../../kit/pen.ts";
import type { PlotAxis } from "../../kit/plot.ts";
import { reducedMotion } from "../../kit/theme.ts";
import { TABLES } from "../../samples/index.ts";
import { dots, path, ring, ties } from "../parts/marks.ts";
import { covariance, list, variance } from "../parts/numbers.ts";
import { loadTable } from "../parts/tables.ts";
import { stepper } from "../runtime/controls.ts";
import { derived } from "../runtime/derived.ts";
import type { Figure } from "../runtime/figure.ts";

const STEPS = [
  "The data",
  "Subtract the mean",
  "Find the eigenvectors",
  "Turn them onto the axes",
  "Drop the smaller",
  "Turn back, add the mean",
];
const [PETAL_LENGTH, PETAL_WIDTH] = [2, 3];

export default async function pcaSteps(figure: Figure): Promise<void> {
  const { features } = await loadTable(TABLES.iris);
  const flowers = list(features.rows, (i): [number, number] => [
    features.get(i, PETAL_LENGTH),
    features.get(i, PETAL_WIDTH),
  ]);
  const pca = PCA.fit(flowers);
  const scores = pca.transform(flowers);
  const [centre, tilt] = [pointOf(pca.mean), angleOf(pointOf(pca.loadings.column(0)))];
  const spreads = Array.from(pca.explainedVariance, Math.sqrt);
  const codes = list(scores.rows, (i) => pointOf(scores.row(i)));

  const step = stepper(figure, {
    label: "Step",
    last: STEPS.length - 1,
    perSecond: 0.6,
    format: (index) => STEPS[index],
  });

  /** Where a point with this code is at a step, or part of the way between two steps. */
  function place([along, across]: Point, at: number): Point {
    const done = (index: number) => clamp(at - index + 1);
    const rotated = turned([along, across * (1 - done(4))], tilt * (1 - done(3) + done(5)));
    return plus(rotated, times(centre, 1 - done(1) + done(5)));
  }

  let shown = step.value;
  /** The view stays on the cloud, so that it is the origin that is seen to move. */
  function aroundTheMean(): Record<"x" | "y", PlotAxis> {
    const [x, y] = place(ORIGIN, shown);
    return { x: { domain: [x - 4.2, x + 4] }, y: { domain: [y - 1.7, y + 1.7] } };
  }

  const plot = figure.plot({
    title: "Petals of 150 irises, in centimetres",
    label: "Petal length against petal width, at the chosen step of PCA",
    aspect: 2.3,
    equal: true,
    axes: "cross",
    ...aroundTheMean(),
    draw(pen) {
      const at = (code: Point) => place(code, shown);
      if (shown === 5) {
        dots(pen, flowers, { color: "noise", alpha: 0.3 });
        ties(pen, flowers, codes.map(at), { alpha: 0.3 });
      }
      dots(pen, codes.map(at), { color: shown > 2.5 && shown < 4.5 ? "h" : "x", radius: 2.5 });
      if (shown > 1.5) {
        const contour = ring(2).map(([u, v]) => at([u * spreads[0], v * spreads[1]]));
        if (shown < 4) path(pen, contour, { color: "noise", width: 1 });
        pen.arrow(at(ORIGIN), at([1, 0]), { color: "w" });
        pen.arrow(at(ORIGIN), at([0, 1]), { color: "w" });
      }
      dots(pen, [at(ORIGIN)], { color: "b", alpha: 1, radius: 5 });
    },
  });

  let glide = 0;
  figure.onRefresh(
    derived([step], () => {
      if (reducedMotion.matches || Math.abs(step.value - shown) > 2) shown = step.value;
      const thisGlide = ++glide;
      void figure.animate((seconds) => {
        if (thisGlide !== glide) return false;
        const left = step.value - shown;
        shown =
          Math.abs(left) < 1.5 * seconds ? step.value : shown + Math.sign(left) * 1.5 * seconds;
        plot.setAxes(aroundTheMean());
        return shown !== step.value;
      });
    }),
  );

  const axis = (index: number) => codes.map((code) => place(code, step.value)[index]);
  figure.readout("Variance across", () => fixed(variance(axis(0))));
  figure.readout("Variance up", () => fixed(variance(axis(1))));
  figure.readout("Covariance", () => fixed(covariance(axis(0), axis(1))));
}
