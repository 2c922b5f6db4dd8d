import { amariDistance, ICA, PCA } from "linear-factors";
import { legend } from "../../kit/controls.ts";
import { fixed } from "../../kit/format.ts";
import { columnsOf, direction, ORIGIN, pair, pointOf, pointsOf } from "../../kit/geometry.ts";
import { recordSteps } from "../parts/history.ts";
import { dots, plane, REFERENCE } from "../parts/marks.ts";
import { drawSources, EXPECT_WARNINGS, mix, priorNames, withColumns } from "../parts/simulate.ts";
import { select, stepper } from "../runtime/controls.ts";
import { derived } from "../runtime/derived.ts";
import type { Figure } from "../runtime/figure.ts";

const COLUMNS = [pointOf([1, 0.5]), pointOf([1, 2])];
const MIXING = withColumns(...COLUMNS);
const EXAMPLE = pointOf([3, 3]);
const LAST_STEP = 6;
/** In the whitened plane, and far from both sources. */
const START_ANGLE = 104;

export default function fastica(figure: Figure): void {
  const step = stepper(figure, { label: "Iteration", last: LAST_STEP, perSecond: 1 });
  const prior = select(figure, "prior", "Sources", priorNames("bursts", "uniform", "gaussian"));

  const x = derived([prior], () => mix(MIXING, drawSources(prior.value, 2, 3000, 7)));
  const models = derived([prior], () => {
    // A pair of perpendicular directions in the whitened data, taken back to the plane of x.
    const axes = [direction(START_ANGLE), direction(START_ANGLE - 90)];
    const start = withColumns(...pointsOf(PCA.fit(x(), { whiten: true }).inverseTransform(axes)));
    const steps = recordSteps<ICA>((watch) =>
      ICA.fit(x(), {
        algorithm: "fastica",
        initialLoadings: start,
        maxIterations: LAST_STEP,
        ...watch,
        ...EXPECT_WARNINGS,
      }),
    );
    return [ICA.fromParameters({ loadings: start }), ...steps];
  });
  const model = () => models()[Math.min(step.value, models().length - 1)];
  const decoded = () => pointOf(model().transform(EXAMPLE).row(0));

  figure.plot({
    title: "The mixture [x], and the estimate of [W]",
    label: "The mixed data, with the true and the estimated mixing directions",
    note: legend([
      ["estimated columns", "w"],
      ["true directions (dashed)", "ink"],
    ]),
    height: 300,
    ...plane(4),
    draw(pen) {
      dots(pen, pointsOf(x()), { radius: 1, alpha: 0.45 });
      for (const column of COLUMNS) pen.lineAlong(column, { ...REFERENCE, alpha: 0.7 });
      for (const column of columnsOf(model().loadings)) {
        pen.arrow(ORIGIN, column, { color: "w", width: 3 });
      }
      dots(pen, [EXAMPLE], { color: "ink", alpha: 1, radius: 4.5 });
      pen.text("(3, 3)", EXAMPLE, { align: "left", dx: 9 });
    },
  });
  figure.plot({
    title: "The sources [h] that this estimate gives",
    label: "The recovered sources, which line up with the axes as the fit goes on",
    height: 300,
    ...plane(3.6, "h₁", "h₂"),
    draw(pen) {
      dots(pen, pointsOf(model().transform(x())), { color: "h", radius: 1, alpha: 0.55 });
      dots(pen, [decoded()], { color: "ink", alpha: 1, radius: 4.5 });
    },
  });

  figure.readout("Amari distance", () => fixed(amariDistance(model().unmixing, MIXING), 3));
  figure.readout("[h] for [x] = (3, 3)", () => pair(decoded()));
}
