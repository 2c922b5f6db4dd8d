import { PCA } from "linear-factors/pca";
import { fixed, percent } from "../../kit/format.ts";
import { angleOf, degrees, direction, lineAngle, pointOf, project } from "../../kit/geometry.ts";
import type { Point } from "../../kit/pen.ts";
import { circle, curve, dots, plane, REFERENCE, ties, vertical } from "../parts/marks.ts";
import { variance } from "../parts/numbers.ts";
import { cloud } from "../parts/simulate.ts";
import { checkbox, select } from "../runtime/controls.ts";
import { derived } from "../runtime/derived.ts";
import type { Figure } from "../runtime/figure.ts";
import { dial } from "../runtime/handles.ts";

const PLAIN = cloud(40, 24, 1.4, 0.5, 4);
const DATA: Record<string, Point[]> = {
  plain: PLAIN,
  strays: [...PLAIN, [0.3, 3.7], [-0.9, 3.6], [-0.2, -3.7], [0.8, -3.6]],
  units: PLAIN.map(([x, y]) => [x, 2.54 * y]),
};

export default function pcaByHand(figure: Figure): void {
  const data = select(figure, "data", "Data", {
    plain: "A plain cloud",
    strays: "With four stray points",
    units: "x₂ from inches to cm",
  });
  const reveal = checkbox(figure, "reveal", "Show PCA’s answer");

  const points = () => DATA[data.value];
  const pca = derived([data], () => PCA.fit(points(), { nComponents: 1 }));
  const best = () => lineAngle(angleOf(pointOf(pca().loadings.column(0))));
  const kept = (angle: number) => variance(project(points(), angle));
  const error = (angle: number) => kept(angle + 90);

  const plot = figure.plot({
    title: "Each [x], and its shadow on the line along [w]",
    label: "A cloud of points, each joined to its projection on a line",
    height: 320,
    ...plane(4),
    draw(pen) {
      const shadows = project(points(), angle.value).map((h) => direction(angle.value, h));
      circle(pen, 3.4);
      if (reveal.value) pen.lineAlong(direction(best()), REFERENCE);
      pen.lineAlong(direction(angle.value), { color: "w", width: 2 });
      ties(pen, points(), shadows);
      dots(pen, shadows, { color: "h", alpha: 1 });
      dots(pen, points(), { alpha: 0.85, radius: 3 });
    },
  });
  const angle = dial(figure, plot, { label: "Direction of the line", value: 140, radius: 3.4 });

  const tried = derived([data], () => new Set<number>());
  const errors = figure.plot({
    title: "The error at each angle you have tried",
    label: "Mean squared error against the angle of the line",
    height: 320,
    x: { domain: [0, 180], label: "angle", ticks: [0, 45, 90, 135, 180], format: degrees },
    y: { domain: [0, 1], label: "mean squared error" },
    draw(pen) {
      if (reveal.value) {
        curve(pen, error, { color: "noise", width: 1.5 });
        vertical(pen, best());
      }
      const now = lineAngle(angle.value);
      const trail = [...tried().add(now)].map((at): Point => [at, error(at)]);
      dots(pen, trail, { color: "w" });
      dots(pen, [[now, error(now)]], { color: "w", alpha: 1, radius: 5 });
    },
  });
  figure.onRefresh(
    derived([data], () => errors.setAxes({ y: { domain: [0, 1.1 * kept(best())] } })),
  );

  figure.readout("Your angle", () => degrees(lineAngle(angle.value)));
  figure.readout("Your error", () => fixed(error(angle.value), 3));
  figure.readout("Variance kept", () => percent(kept(angle.value) / (kept(0) + kept(90))));
  figure.readout("PCA’s angle", () => (reveal.value ? degrees(best()) : "?"));
  figure.readout("PCA’s error", () => (reveal.value ? fixed(error(best()), 3) : "?"));
}
