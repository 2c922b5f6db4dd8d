import { PCA, SFA } from "linear-factors";
import { legend } from "../../kit/controls.ts";
import { fixed, percent } from "../../kit/format.ts";
import { angleBetween, degrees, direction, pointOf, pointsOf } from "../../kit/geometry.ts";
import { path, plane, REFERENCE } from "../parts/marks.ts";
import { alignedWith, meanSquaredStep, variance } from "../parts/numbers.ts";
import { mix, wave, withColumns } from "../parts/simulate.ts";
import { slider } from "../runtime/controls.ts";
import { derived } from "../runtime/derived.ts";
import type { Figure } from "../runtime/figure.ts";

const LENGTH = 400;

export default function slownessPenalty(figure: Figure): void {
  const [slow, fast] = [wave(LENGTH, 2), wave(LENGTH, 31)];
  const x = mix(withColumns(direction(75, 0.9), direction(15, 1.5)), [slow, fast]);
  const principal = pointOf(PCA.fit(x).loadings.column(0));
  const slowest = pointOf(SFA.fit(x).filters.row(0));

  const penalty = slider(figure, "penalty", {
    label: "Slowness penalty λ",
    min: 0.1,
    max: 1000,
    value: 0.1,
    log: true,
    format: (value) => fixed(value, value < 10 ? 1 : 0),
  });
  const fit = derived([penalty], () => {
    const model = PCA.fit(x, { nComponents: 1, slownessPenalty: penalty.value });
    return { axis: pointOf(model.loadings.column(0)), h: model.transform(x).column(0) };
  });

  figure.plot({
    title: "The path of [x], and the direction [w]",
    label: "A loud fast signal mixed with a quiet slow one, and the chosen direction",
    width: 14,
    ...plane(2.9, "", ""),
    draw(pen) {
      path(pen, pointsOf(x), { color: "x", width: 1, alpha: 0.45 });
      for (const [name, axis] of [
        ["PCA", principal],
        ["SFA", slowest],
      ] as const) {
        const reach = (2.5 * Math.sign(axis[1])) / Math.hypot(...axis);
        pen.lineAlong(axis, REFERENCE);
        pen.text(name, [reach * axis[0], reach * axis[1]], { dx: -16, dy: -12 });
      }
      pen.lineAlong(fit().axis, { color: "w", width: 2.5 });
    },
  });
  figure.plot({
    title: "The code [h], scaled to variance 1",
    label: "The code over time, with the slow source",
    note: legend([
      ["code", "h"],
      ["the slow source (dashed)", "ink"],
    ]),
    width: 20,
    x: { domain: [0, LENGTH], label: "time" },
    y: { domain: [-2.3, 2.3] },
    draw(pen) {
      pen.trace(alignedWith(slow, fit().h), { color: "h", width: 1.5 });
      pen.trace(slow, REFERENCE);
    },
  });

  const total = variance(x.column(0)) + variance(x.column(1));
  figure.readout("Variance kept", () => percent(variance(fit().h) / total));
  figure.readout("Mean squared step", () => fixed(meanSquaredStep(fit().h), 3));
  figure.readout("Angle to SFA", () => degrees(angleBetween(fit().axis, slowest)));
}
