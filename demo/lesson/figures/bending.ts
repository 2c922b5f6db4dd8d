import { fixed } from "../../kit/format.ts";
import { pointOf, pointsOf } from "../../kit/geometry.ts";
import type { Point } from "../../kit/pen.ts";
import { bend } from "../experiments/bending.ts";
import { dots, horizontal, path, plane, REFERENCE } from "../parts/marks.ts";
import { list, spaced } from "../parts/numbers.ts";
import { select, stepper } from "../runtime/controls.ts";
import { derived } from "../runtime/derived.ts";
import type { Figure } from "../runtime/figure.ts";

const LAST_STEP = 50;
const CURVE = spaced(-2.5, 2.5, 201).map((h) => [h]);
const MARKED = [-2, -1, 0, 1, 2];

export default function bending(figure: Figure): void {
  const step = stepper(figure, {
    label: "Training",
    last: LAST_STEP,
    perSecond: 6,
    format: (value) => `${(100 * value) / LAST_STEP}%`,
  });
  const shape = select(figure, "data", "Data", { arc: "An arc", islands: "Three islands" });
  const training = derived([shape], () => bend(shape.value));

  /** Training starts from PPCA. Each step's bound is worked out when it is first shown. */
  const stages = derived([training], () => {
    const { points, ppca, networks } = training();
    return list(LAST_STEP + 1, (at) => {
      const model = at === 0 ? ppca : networks[Math.ceil((at * networks.length) / LAST_STEP) - 1];
      return { model, bound: derived([], () => model.score(points)) };
    });
  });
  const stage = () => stages()[step.value];

  figure.plot({
    title: "The data [x], and where the decoder sends each [h]",
    label: "The data, PPCA’s straight line, and the decoder’s curve",
    width: 20,
    height: 300,
    ...plane(2.6),
    y: { domain: [-1.9, 1.7], label: "x₂" },
    draw(pen) {
      const { model } = stage();
      dots(pen, training().points.map(pointOf), { alpha: 0.4 });
      path(pen, pointsOf(training().ppca.inverseTransform(CURVE)), REFERENCE);
      path(pen, pointsOf(model.inverseTransform(CURVE)), { color: "w", width: 2.5 });
      const marks = pointsOf(model.inverseTransform(MARKED.map((h) => [h])));
      dots(pen, marks, { color: "h", alpha: 1, radius: 4.5 });
      marks.forEach((at, i) =>
        pen.text(fixed(MARKED[i], 0), at, { dx: 13 * Math.sign(at[0]), dy: -14 }),
      );
    },
  });
  figure.plot({
    title: "The lower bound, per point",
    label: "The bound on the log-likelihood as training goes on, rising from PPCA’s",
    width: 13,
    height: 300,
    x: {
      domain: [0, LAST_STEP],
      ticks: [0, LAST_STEP / 2, LAST_STEP],
      format: (at) => `${(100 * at) / LAST_STEP}%`,
      label: "training",
    },
    y: { domain: [-3.3, -0.3] },
    draw(pen) {
      const trace = list(step.value + 1, (at): Point => [at, stages()[at].bound()]);
      horizontal(pen, stages()[0].bound());
      pen.text("PPCA", [LAST_STEP, stages()[0].bound()], { align: "right", dy: 12 });
      path(pen, trace, { color: "w", width: 2 });
      dots(pen, trace.slice(-1), { color: "w", alpha: 1, radius: 4 });
    },
  });

  figure.readout("Lower bound", () => fixed(stage().bound()));
  figure.readout("PPCA’s log-likelihood", () => fixed(stages()[0].bound()));
  figure.readout("Noise [σ²]", () => fixed(stage().model.noiseVariance, 3));
}
