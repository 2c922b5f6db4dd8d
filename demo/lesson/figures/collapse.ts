import { fixed, grouped } from "../../kit/format.ts";
import { project } from "../../kit/geometry.ts";
import type { Point } from "../../kit/pen.ts";
import { LAST_STAGE, stepsAt, train } from "../experiments/collapse.ts";
import { dots, path, plane } from "../parts/marks.ts";
import { correlation, variance } from "../parts/numbers.ts";
import { select, stepper } from "../runtime/controls.ts";
import { derived } from "../runtime/derived.ts";
import type { Figure } from "../runtime/figure.ts";

/** The chart's floor, as a power of ten. */
const LEAST_LOSS = -4;

export default function collapse(figure: Figure): void {
  const stage = stepper(figure, {
    label: "Steps of training",
    last: LAST_STAGE,
    perSecond: 7,
    format: (value) => grouped(stepsAt(value)),
  });
  const rules = select(figure, "rules", "Rules", {
    none: "None",
    variance: "Variance 1",
    both: "Variance 1, and no correlation",
  });
  const stages = derived([rules], () => train(rules.value));
  const codes = derived([stages, stage], () => stages()[stage.value].codes());

  figure.plot({
    title: "The code [h] of each moment",
    label: "The codes of all the moments, which shrink to a point, a line or a figure of eight",
    height: 300,
    ...plane(2.6, "h₁", "h₂"),
    draw: (pen) => dots(pen, codes(), { color: "h", alpha: 0.45 }),
  });
  figure.plot({
    title: "The loss: the mean squared step of [h]",
    label: "The loss as training goes on, on a logarithmic scale",
    height: 300,
    x: {
      domain: [0, LAST_STAGE],
      ticks: [0, 10, 20, 30, 40],
      format: (value) => grouped(stepsAt(value)),
      label: "steps",
    },
    y: {
      domain: [LEAST_LOSS, 0.7],
      ticks: [-4, -3, -2, -1, 0],
      format: (power) => fixed(10 ** power, -power),
    },
    margin: { left: 50, right: 22 },
    draw(pen) {
      const trace = stages()
        .slice(0, stage.value + 1)
        .map(({ loss }, i): Point => [i, Math.max(LEAST_LOSS, Math.log10(loss))]);
      path(pen, trace, { color: "w", width: 2 });
      dots(pen, trace.slice(-1), { color: "w", alpha: 1, radius: 4 });
    },
  });

  const outputs = () => [project(codes(), 0), project(codes(), 90)] as const;
  const variances = () => outputs().map(variance);
  figure.readout("Loss", () => fixed(stages()[stage.value].loss, 3));
  figure.readout("Variances", () =>
    variances()
      .map((value) => fixed(value))
      .join(" and "),
  );
  figure.readout("Correlation", () =>
    Math.min(...variances()) < 0.005 ? "none" : fixed(correlation(...outputs())),
  );
}
