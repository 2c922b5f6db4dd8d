import { PCA } from "linear-factors/pca";
import { fixed, percent } from "../../kit/format.ts";
import { sum } from "../../kit/numbers.ts";
import { TABLES } from "../../samples/index.ts";
import { bars } from "../parts/marks.ts";
import { EXPECT_WARNINGS } from "../parts/simulate.ts";
import { FULL_INK, loadTable } from "../parts/tables.ts";
import { cell, inked, largestMagnitude, sheet, signed, tile } from "../parts/tiles.ts";
import { slider } from "../runtime/controls.ts";
import { derived } from "../runtime/derived.ts";
import type { Figure } from "../runtime/figure.ts";

const MOST_COMPONENTS = 40;

export default async function digits(figure: Figure): Promise<void> {
  const { features, classes } = await loadTable(TABLES.digits);
  const n = features.rows;
  const full = PCA.fit(features, EXPECT_WARNINGS); // three pixels are always blank
  const eigenvalues = full.explainedVariance.map((value) => (value * (n - 1)) / n);

  const k = slider(figure, "k", {
    label: "Components kept, k",
    min: 1,
    max: MOST_COMPONENTS,
    step: 1,
    value: 6,
  });
  const digit = slider(figure, "digit", { label: "Digit", min: 0, max: 9, step: 1, value: 3 });

  const example = () => classes.indexOf(String(digit.value));
  const trip = derived([k], () => {
    const pca = PCA.fit(features, { nComponents: k.value });
    const codes = pca.transform(features);
    return {
      codes,
      decoded: pca.inverseTransform(codes),
      error: pca.reconstructionError(features),
    };
  });

  const picture = (title: string, label: string, values: () => ArrayLike<number>) =>
    figure.plot({
      title,
      label,
      width: 4,
      ...sheet(1, 1),
      draw: (pen) => tile(pen, values(), inked("x", FULL_INK), [0, 0], { gap: 0 }),
    });
  picture("A digit [x]", "A handwritten digit", () => features.row(example()));
  figure.plot({
    title: "Encoded: [h]",
    label: "The code of the digit, as a bar for each component",
    width: 9,
    aspect: 9 / 4,
    axes: "none",
    x: { domain: [-1, MOST_COMPONENTS - 0.9] },
    y: { domain: [-28, 28] },

    draw(pen) {
      const whole = full.transform(features.row(example())).row(0);
      bars(pen, whole, { color: "noise", alpha: 0.25, breadth: 0.75 });
      bars(pen, trip().codes.row(example()), { color: "h", breadth: 0.75 });
    },
  });
  picture("Decoded", "The digit rebuilt from its code", () => trip().decoded.row(example()));

  figure.newRow();
  figure.plot({
    title: "The columns of [W], as images",
    label: "The principal components as images, with the dropped ones faded",
    ...sheet(10, 4),
    draw(pen) {
      for (let j = 0; j < MOST_COMPONENTS; j++) {
        const column = full.loadings.column(j);
        const contrast = largestMagnitude(column) * (j < k.value ? 1 : 7);
        tile(pen, column, signed("w", contrast), cell(j, 10));
      }
    },
  });
  figure.plot({
    title: "The eigenvalues, kept and dropped",
    label: "The eigenvalues in falling order, with the kept ones marked",
    aspect: 2.5,
    x: { domain: [-1, eigenvalues.length], ticks: [0, 19, 39, 59], format: (i) => String(i + 1) },
    y: { domain: [0, 1.05 * eigenvalues[0]] },
    draw(pen) {
      bars(pen, eigenvalues, { color: "noise", alpha: 0.6, breadth: 0.75 });
      bars(pen, eigenvalues.slice(0, k.value), { color: "h", breadth: 0.75 });
    },
  });

  const dropped = () => sum(eigenvalues.slice(k.value));
  figure.readout("Mean squared error", () => fixed(trip().error));
  figure.readout("Sum of dropped eigenvalues", () => fixed(dropped()));
  figure.readout("Variance kept", () => percent(1 - dropped() / sum(eigenvalues)));
}
