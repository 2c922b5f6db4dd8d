import { fixed } from "../../kit/format.ts";
import { survey } from "../experiments/five-points.ts";
import { horizontal, plane, vertical } from "../parts/marks.ts";
import { list } from "../parts/numbers.ts";
import { select, slider } from "../runtime/controls.ts";
import { derived } from "../runtime/derived.ts";
import type { Figure } from "../runtime/figure.ts";

export default function fivePoints(figure: Figure): void {
  const truth = slider(figure, "r", {
    label: "Correlation of the opinions",
    min: 0,
    max: 0.9,
    step: 0.05,
    value: 0.7,
  });
  const points = slider(figure, "points", {
    label: "Points on the scale",
    min: 2,
    max: 7,
    step: 1,
    value: 5,
  });
  const wording = select(figure, "wording", "The two statements", {
    balanced: "Both divide people evenly",
    alike: "Most agree with both",
    opposed: "Most agree with one, few with the other",
  });
  const result = derived([truth, points, wording], () =>
    survey(truth.value, points.value, wording.value),
  );

  figure.plot({
    title: "What people think, cut at the dashed lines",
    label: "Two correlated opinions, with the thresholds between one answer and the next",
    height: 300,
    ...plane(3.3, "opinion 1", "opinion 2"),
    draw(pen) {
      const { opinions, thresholds } = result();
      pen.points(opinions[0], opinions[1], { color: "h", alpha: 0.4, radius: 1 });
      for (const at of thresholds[0]) vertical(pen, at);
      for (const at of thresholds[1]) horizontal(pen, at);
    },
  });
  const ticked = figure.plot({
    title: "What they tick, [x]",
    label: "For each pair of answers, a disc whose area is the number of people who gave it",
    height: 300,
    x: { domain: [0, 1], label: "answer 1" },
    y: { domain: [0, 1], label: "answer 2" },
    equal: true,
    draw(pen) {
      const [first, second] = result().answers;
      const counts = list(points.value, () => list(points.value, () => 0));
      first.forEach((answer, person) => counts[answer - 1][second[person] - 1]++);
      const scale = (0.48 * (pen.x(1) - pen.x(0))) / Math.sqrt(Math.max(...counts.flat()));
      counts.forEach((column, i) =>
        column.forEach((count, j) =>
          pen.points([i + 1], [j + 1], {
            color: "x",
            alpha: 0.75,
            radius: scale * Math.sqrt(count),
          }),
        ),
      );
    },
  });
  figure.onRefresh(
    derived([points], () => {
      const axis = {
        domain: [0.5, points.value + 0.5],
        ticks: list(points.value, (i) => i + 1),
        format: String,
      } as const;
      ticked.setAxes({ x: axis, y: axis });
    }),
  );

  figure.readout("True correlation", () => fixed(truth.value));
  figure.readout("Correlation of the answers", () => fixed(result().pearson));
  figure.readout("Polychoric estimate", () => fixed(result().polychoric));
}
