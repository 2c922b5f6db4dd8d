import { PPCA } from "linear-factors";
import { fixed } from "../../kit/format.ts";
import { ORIGIN, pointOf, pointsOf } from "../../kit/geometry.ts";
import type { Point } from "../../kit/pen.ts";
import { recordSteps } from "../parts/history.ts";
import { dots, ellipse, horizontal, path, plane, ties } from "../parts/marks.ts";
import { list } from "../parts/numbers.ts";
import { cloud, EXPECT_WARNINGS } from "../parts/simulate.ts";
import { select, stepper } from "../runtime/controls.ts";
import { derived } from "../runtime/derived.ts";
import type { Figure } from "../runtime/figure.ts";

const LAST_STEP = 12;
/** Starts that point well away from the answer, so that there is something to watch. */
const SEEDS = { a: 142, b: 68, c: 48 };

export default function em(figure: Figure): void {
  const points = cloud(50, 35, 1.45, 0.8, 6);
  const best = PPCA.fit(points, { nComponents: 1 }).score(points);

  const step = stepper(figure, { label: "Iteration", first: 1, last: LAST_STEP, perSecond: 1.5 });
  const start = select(figure, "start", "Random start", { a: "A", b: "B", c: "C" });

  const models = derived([start], () =>
    recordSteps<PPCA>((watch) =>
      PPCA.fit(points, {
        nComponents: 1,
        method: "em",
        seed: SEEDS[start.value],
        maxIterations: LAST_STEP,
        ...watch,
        ...EXPECT_WARNINGS,
      }),
    ),
  );
  const modelAt = (iteration: number) => models()[Math.min(iteration, models().length) - 1];
  const model = () => modelAt(step.value);

  figure.plot({
    title: "The model so far, and where it puts each [x]",
    label: "The data, the model’s contour, and each point’s reconstruction",
    height: 300,
    ...plane(3.2),
    draw(pen) {
      const loading = pointOf(model().loadings.column(0));
      const rebuilt = pointsOf(model().inverseTransform(model().transform(points)));
      ellipse(pen, model().covariance(), "x");
      pen.lineAlong(loading, { color: "w", width: 1, alpha: 0.6 });
      ties(pen, points, rebuilt, { alpha: 0.4 });
      dots(pen, rebuilt, { color: "h", alpha: 1 });
      dots(pen, points, { alpha: 0.85, radius: 3 });
      pen.arrow(ORIGIN, loading, { color: "w", width: 3 });
    },
  });
  const climb = figure.plot({
    title: "Log-likelihood per point",
    label: "The log-likelihood after each iteration, rising to its maximum",
    height: 300,
    x: { domain: [1, LAST_STEP], label: "iteration" },
    y: { domain: [best - 1, best] },
    draw(pen) {
      const trace = list(step.value, (i): Point => [i + 1, modelAt(i + 1).score(points)]);
      horizontal(pen, best);
      pen.text("the maximum, in closed form", [LAST_STEP, best], { align: "right", dy: -11 });
      path(pen, trace, { color: "w", width: 2 });
      dots(pen, trace, { color: "w", alpha: 1, radius: 3 });
    },
  });
  figure.onRefresh(
    derived([start], () => {
      const gap = best - modelAt(1).score(points);
      climb.setAxes({ y: { domain: [best - 1.08 * gap, best + 0.12 * gap] } });
    }),
  );

  figure.readout("Log-likelihood", () => fixed(model().score(points), 4));
  figure.readout("Maximum", () => fixed(best, 4));
  figure.readout("Noise [σ²]", () => fixed(model().noiseVariance, 3));
}
