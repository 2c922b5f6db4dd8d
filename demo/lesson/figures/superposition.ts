import { percent, subscripted } from "../../kit/format.ts";
import { ORIGIN, times } from "../../kit/geometry.ts";
import { legibility, unpack } from "../experiments/superposition.ts";
import { plane, REFERENCE, symbol } from "../parts/marks.ts";
import { measured } from "../parts/numbers.ts";
import { pixels, signed } from "../parts/tiles.ts";
import { slider } from "../runtime/controls.ts";
import { derivedAsync } from "../runtime/derived.ts";
import type { Figure } from "../runtime/figure.ts";

const LETTERS = "ABCDEFG";

export default function superposition(figure: Figure): void {
  const count = slider(figure, "concepts", {
    label: "Concepts",
    min: 4,
    max: LETTERS.length,
    step: 1,
    value: 5,
  });
  const chance = slider(figure, "chance", {
    label: "How often each is on",
    min: 0.02,
    max: 0.4,
    step: 0.01,
    value: 0.04,
    format: (value) => percent(value),
  });
  const result = derivedAsync(
    figure,
    "Training…",
    { count, chance },
    ({ count, chance }, { signal }) => unpack(count, chance, signal),
  );

  figure.plot({
    title: "Two neurons, [x₁] and [x₂], and the columns of [W]",
    label: "The neurons’ activity, the concepts’ true directions, and those that were learned",
    width: 18,
    height: 320,
    ...plane(1.45, "", ""),
    draw(pen) {
      const shown = result();
      if (!shown) return;
      pen.points(shown.x.column(0), shown.x.column(1), { color: "x", alpha: 0.45, radius: 1.3 });
      shown.directions.forEach((tip, j) => {
        pen.segment(ORIGIN, times(tip, 1.25), REFERENCE);
        pen.text(LETTERS[j], times(tip, 1.36));
      });
      for (const atom of shown.atoms) pen.arrow(ORIGIN, atom, { color: "w", width: 1.25 });
    },
  });
  figure.plot({
    title: "What each neuron [x] and each unit [h] responds to",
    label:
      "The correlation of each neuron, and of each of the autoencoder’s units, with each concept",
    width: 15,
    height: 320,
    axes: "none",
    x: { domain: [-0.16, 1] },
    y: { domain: [1, -0.08] },
    draw(pen) {
      const shown = result();
      if (!shown) return;
      const { length } = shown.directions;
      const rowHeight = 1 / (length + 2.5);
      shown.directions.forEach((_, j) => pen.text(LETTERS[j], [(j + 0.5) / length, -0.04]));
      for (const [name, rows, first] of [
        ["x", shown.neurons, 0],
        ["h", shown.units, 2.5],
      ] as const) {
        const top = (row: number) => (first + row) * rowHeight;
        pixels(pen, rows.flat(), length, signed(name, 1), [
          [0, top(0)],
          [1, top(rows.length)],
        ]);
        rows.forEach((_, i) => symbol(pen, subscripted(name, i), [0, top(i + 0.5)], name, [-1, 0]));
      }
    },
  });

  const match = (rows?: number[][]) => measured(rows && legibility(rows));
  figure.readout("A concept’s match to its best neuron", () => match(result()?.neurons));
  figure.readout("To its best unit", () => match(result()?.units));
}
