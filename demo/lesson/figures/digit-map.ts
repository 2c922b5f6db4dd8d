import { pair, pointsOf } from "../../kit/geometry.ts";
import { indexOfLargest } from "../../kit/numbers.ts";
import type { Point } from "../../kit/pen.ts";
import { category } from "../../kit/theme.ts";
import { TABLES } from "../../samples/index.ts";
import { type DigitMap, mapDigits } from "../experiments/digit-map.ts";
import { dots, plane } from "../parts/marks.ts";
import { list, measured, spaced, squaredDistance } from "../parts/numbers.ts";
import { FULL_INK, loadTable } from "../parts/tables.ts";
import { cell, inked, sheet, tile } from "../parts/tiles.ts";
import { select } from "../runtime/controls.ts";
import { derived, derivedAsync } from "../runtime/derived.ts";
import type { Figure } from "../runtime/figure.ts";
import { point } from "../runtime/handles.ts";

const REACH = 2.8;
const SIDE = 9;
const GRID = list(SIDE * SIDE, (i) => {
  const places = spaced(-2, 2, SIDE);
  return [places[i % SIDE], -places[Math.floor(i / SIDE)]];
});

/** Where a kind's label goes. A kind may form several clusters, so its mean would not do. */
function mostCrowded(points: Point[]): Point {
  const neighbours = points.map(
    (at) => points.filter((other) => squaredDistance(at, other) < 0.1).length,
  );
  return points[indexOfLargest(neighbours)];
}

export default async function digitMap(figure: Figure): Promise<void> {
  const { features, classes } = await loadTable(TABLES.digits);
  const kind = select(figure, "model", "Model", { vae: "Variational autoencoder", ppca: "PPCA" });
  const made = new Map<string, DigitMap>();
  const map = derivedAsync(figure, "Training…", { kind }, async ({ kind }, job) => {
    const result = made.get(kind) ?? (await mapDigits(features, kind, job));
    made.set(kind, result);
    return result;
  });
  const groups = derived([map], () => {
    const codes = map()?.codes;
    const points = codes ? pointsOf(codes) : [];
    return list(codes ? 10 : 0, (digit) => points.filter((_, i) => classes[i] === String(digit)));
  });

  const middles = derived([groups], () => groups().map(mostCrowded));

  const plot = figure.plot({
    title: "Each digit’s code [h]",
    label:
      "The codes of all the digits, coloured by kind, with a point that can be moved among them",
    width: 15,
    height: 320,
    ...plane(REACH, "h₁", "h₂"),
    draw(pen) {
      groups().forEach((points, digit) =>
        dots(pen, points, { color: category(digit), alpha: 0.6, radius: 1.5 }),
      );
      middles().forEach((middle, digit) => {
        dots(pen, [middle], { color: category(digit), alpha: 1, radius: 10 });
        dots(pen, [middle], { color: "surface", alpha: 1, radius: 8.5 });
        pen.text(String(digit), middle);
      });
    },
  });
  const box = [-2.6, 2.6] as const;
  const h = point(figure, plot, "h", {
    label: "A code h",
    color: "h",
    value: [0.8, 0.8],
    x: box,
    y: box,
    step: 0.1,
  });

  figure.plot({
    title: "Decoded: [x]",
    label: "The image that the chosen code decodes to",
    width: 6,
    ...sheet(1, 1),
    draw(pen) {
      const image = map()?.model.inverseTransform(h.value).row(0);
      if (image) tile(pen, image, inked("x", FULL_INK), [0, 0], { gap: 0 });
    },
  });
  const grid = derived([map], () => map()?.model.inverseTransform(GRID).toArray());
  figure.plot({
    title: "The plane from −2 to 2, decoded",
    label: "The images that a grid of codes decode to",
    width: 14,
    ...sheet(SIDE, SIDE),
    draw: (pen) =>
      grid()?.forEach((image, i) => tile(pen, image, inked("x", FULL_INK), cell(i, SIDE))),
  });

  figure.readout("This [h]", () => pair(h.value));
  figure.readout("Error over all the digits", () => measured(map()?.error));
}
