import { SFA } from "linear-factors";
import { fixed } from "../../kit/format.ts";
import {
  angleOf,
  degrees,
  direction,
  lineAngle,
  minus,
  pointOf,
  project,
} from "../../kit/geometry.ts";
import { circle, dots, path, plane, REFERENCE } from "../parts/marks.ts";
import { meanSquaredStep, variance } from "../parts/numbers.ts";
import { EXPECT_WARNINGS, mix, wave } from "../parts/simulate.ts";
import { whitened } from "../parts/whitening.ts";
import { checkbox, select } from "../runtime/controls.ts";
import { derived } from "../runtime/derived.ts";
import type { Figure } from "../runtime/figure.ts";
import { dial } from "../runtime/handles.ts";

const LENGTH = 400;
const SOURCES = {
  different: [wave(LENGTH, 1.5), wave(LENGTH, 23)],
  equal: [wave(LENGTH, 11), wave(LENGTH, 11, Math.PI / 2)],
};
const MIXING = [
  [1, 0.6],
  [0.3, 1.1],
];

export default function slowByHand(figure: Figure): void {
  const speeds = select(figure, "speeds", "The two sources", {
    different: "One slow, one fast",
    equal: "Equally fast",
  });
  const reveal = checkbox(figure, "reveal", "Show SFA’s answer");

  const points = derived([speeds], () => whitened(mix(MIXING, SOURCES[speeds.value])));
  const steps = derived([speeds], () =>
    points()
      .slice(1)
      .map((next, t) => minus(next, points()[t])),
  );
  const sfa = derived([speeds], () => SFA.fit(points(), EXPECT_WARNINGS));
  const slowest = () => pointOf(sfa().filters.row(0));
  const feature = () => project(points(), angle.value);

  const plot = figure.plot({
    title: "1. The whitened path of [x]",
    label: "The path of a two-dimensional signal, with a line that can be turned",
    width: 15,
    ...plane(2.75, "", ""),
    draw(pen) {
      circle(pen, 2.4);
      path(pen, points(), { color: "x", width: 1, alpha: 0.6 });
      if (reveal.value) pen.lineAlong(slowest(), REFERENCE);
      pen.lineAlong(direction(angle.value), { color: "w", width: 2 });
    },
  });
  const angle = dial(figure, plot, { label: "Direction to look along", value: 10, radius: 2.4 });

  figure.plot({
    title: "2. Its steps, magnified",
    label: "The steps from each moment to the next, with the same line",
    width: 15,
    ...plane(0.6, "", ""),
    draw(pen) {
      dots(pen, steps(), { radius: 1.6 });
      if (reveal.value) pen.lineAlong(slowest(), REFERENCE);
      pen.lineAlong(direction(angle.value), { color: "w", width: 2 });
    },
  });
  figure.newRow();
  figure.plot({
    title: "3. The feature [h]: the path’s shadow on the line",
    label: "The projection over time",
    height: 140,
    x: { domain: [0, LENGTH], label: "time" },
    y: { domain: [-2.2, 2.2] },
    draw: (pen) => pen.trace(feature(), { color: "h", width: 1.5 }),
  });

  figure.readout("Variance", () => fixed(variance(feature())));
  figure.readout("Your mean squared step", () => fixed(meanSquaredStep(feature()), 4));
  figure.readout("SFA’s", () =>
    reveal.value
      ? `${fixed(sfa().slowness[0], 4)} at ${degrees(lineAngle(angleOf(slowest())))}`
      : "?",
  );
}
