import { peak } from "../../kit/numbers.ts";
import { TABLES } from "../../samples/index.ts";
import { decompose } from "../experiments/parts.ts";
import { measured } from "../parts/numbers.ts";
import { FULL_INK, loadTable } from "../parts/tables.ts";
import { cell, inked, largestMagnitude, sheet, signed, tile } from "../parts/tiles.ts";
import { slider } from "../runtime/controls.ts";
import { derivedAsync } from "../runtime/derived.ts";
import type { Figure } from "../runtime/figure.ts";

const [COLUMNS, ROWS] = [4, 4];
/** The height of a row of columns, with room for their amounts. */
const ROW_HEIGHT = 1.22;
const NAMES = { pca: "PCA", nmf: "NMF" };

export default async function parts(figure: Figure): Promise<void> {
  const { features, classes } = await loadTable(TABLES.digits);
  const k = slider(figure, "k", {
    label: "Components, k",
    min: 4,
    max: COLUMNS * ROWS,
    step: 1,
    value: 16,
  });
  const digit = slider(figure, "digit", { label: "Digit", min: 0, max: 9, step: 1, value: 3 });
  const fits = derivedAsync(figure, "Learning the parts…", { k }, ({ k }, { signal }) =>
    decompose(features, k, signal),
  );
  const example = () => classes.indexOf(String(digit.value));

  for (const method of ["pca", "nmf"] as const) {
    figure.plot({
      title: `${NAMES[method]}: the columns of [W], and their amounts [h]`,
      label: `${NAMES[method]}’s components as images, the amount of each in one digit, and their sum`,
      width: 15,
      ...sheet(COLUMNS + 2, ROWS * ROW_HEIGHT),
      draw(pen) {
        const fit = fits()?.[method];
        if (!fit) return;
        const amounts = fit.codes.row(example());
        fit.columns.forEach((column, j) => {
          const [x, row] = cell(j, COLUMNS);
          const y = row * ROW_HEIGHT;
          tile(pen, column, signed("w", largestMagnitude(column)), [x, y]);
          // A bar from the middle: to the right if the column is added, and to the left if taken away.
          const length = (0.46 * amounts[j]) / peak(amounts);
          pen.rect([x + 0.04, y + 1], [x + 0.96, y + 1.12], { color: "sunken" });
          pen.rect([x + 0.5, y + 1], [x + 0.5 + length, y + 1.12], {
            color: length < 0 ? "noise" : "h",
          });
        });
        Object.entries({ "a digit": features, "the sum": fit.rebuilt }).forEach(
          ([name, images], i) => {
            const top = 2 * ROW_HEIGHT * i;
            tile(pen, images.row(example()), inked("x", FULL_INK), [COLUMNS + 0.2, top], {
              size: 1.8,
            });
            pen.text(name, [COLUMNS + 1.1, top + 2], { color: "muted" });
          },
        );
      },
    });
  }

  for (const method of ["pca", "nmf"] as const) {
    figure.readout(`${NAMES[method]}’s error`, () => measured(fits()?.[method].error));
    figure.readout(`Pixels in a column of ${NAMES[method]}`, () =>
      measured(fits()?.[method].extent, 0),
    );
  }
}
