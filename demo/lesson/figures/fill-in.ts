import { PPCA } from "linear-factors";
import { fixed } from "../../kit/format.ts";
import type { Numbers } from "../../kit/numbers.ts";
import type { Point } from "../../kit/pen.ts";
import { TABLES } from "../../samples/index.ts";
import { list, squaredDistance } from "../parts/numbers.ts";
import { FULL_INK, loadTable } from "../parts/tables.ts";
import { cell, inked, sheet, tile } from "../parts/tiles.ts";
import { button, seedButton, slider } from "../runtime/controls.ts";
import { derived, type Input } from "../runtime/derived.ts";
import { eraser } from "../runtime/eraser.ts";
import type { Figure } from "../runtime/figure.ts";
import type { Codec } from "../runtime/settings.ts";

const SIDE = 8;
const SAMPLE_COUNT = 7;
/** The first rows of the table are the digits 0 to 9. No model here is trained on them. */
const HELD_OUT = 10;

/** A bit for each erased pixel, the first pixel in the lowest. */
const MASK: Codec<bigint> = {
  expected: "up to 16 hexadecimal digits",
  parse: (text) => (/^[\da-f]{1,16}$/i.test(text) ? BigInt(`0x${text}`) : undefined),
  format: (mask) => mask.toString(16),
};
const THREE_ROWS = 0xffffff000000n;

export default async function fillIn(figure: Figure): Promise<void> {
  const { features, classes } = await loadTable(TABLES.digits);
  const training = list(features.rows - HELD_OUT, (i) => i + HELD_OUT);
  const fitTo = (indices: number[], nComponents: number) =>
    PPCA.fit(
      indices.map((i) => features.row(i)),
      { nComponents },
    );
  const model = fitTo(training, 20);

  const digit = slider(figure, "digit", { label: "Digit", min: 0, max: 9, step: 1, value: 3 });
  const mask: Input<bigint> = { value: 0n };

  mask.value = figure.settings.add("erased", MASK, THREE_ROWS, () => mask.value);
  button(figure, "Restore the digit", () => (mask.value = 0n));
  const seed = seedButton(figure, "Sample again");

  const original = () => features.row(digit.value);
  const erased = () => list(SIDE * SIDE, (i) => i).filter((i) => (mask.value >> BigInt(i)) & 1n);
  const damaged = derived([digit, mask], () => {
    const values = Array.from(original());
    for (const i of erased()) values[i] = NaN;
    return values;
  });
  const filled = derived([digit, mask], () => model.impute(damaged()).row(0));

  const canvas = figure.plot({
    title: "Rub out some pixels",
    label: "The digit with its erased pixels crossed out",
    width: 5,
    ...sheet(1, 1),
    // The handle's y grows upwards, so that the arrow keys move it as they should.
    y: { domain: [0, 1] },
    draw(pen) {
      const remaining = damaged().map((value) => value || 0);
      tile(pen, remaining, inked("x", FULL_INK), [0, 0], { gap: 0 });
      for (const [x, y] of erased().map((i) => cell(i, SIDE))) {
        const at = (dx: number, dy: number): Point => [(x + dx) / SIDE, 1 - (y + dy) / SIDE];
        pen.rect(at(0, 0), at(1, 1), { color: "surface" });
        pen.segment(at(0.35, 0.35), at(0.65, 0.65), { color: "rule-strong", width: 1 });
        pen.segment(at(0.35, 0.65), at(0.65, 0.35), { color: "rule-strong", width: 1 });
      }
    },
  });
  eraser(figure, canvas, SIDE, (pixel) => (mask.value |= 1n << BigInt(pixel)));

  function pictures(title: string, count: number, values: (index: number) => Numbers): void {
    figure.plot({
      title,
      label: title,
      width: count > 1 ? 17 : 5,
      ...sheet(count, 1),
      draw(pen) {
        const gap = count > 1 ? 0.04 : 0;
        for (let i = 0; i < count; i++) tile(pen, values(i), inked("x", FULL_INK), [i, 0], { gap });
      },
    });
  }
  pictures("Filled in", 1, filled);
  pictures("The original", 1, original);

  const specialist = derived([digit], () =>
    fitTo(
      training.filter((i) => classes[i] === classes[digit.value]),
      10,
    ),
  );
  const sampleFrom = (source: () => PPCA) =>
    derived([digit, seed], () => source().sample(SAMPLE_COUNT, { seed: seed.value }));
  const [general, special] = [sampleFrom(() => model), sampleFrom(specialist)];
  figure.newRow();
  pictures("Samples from the model of all ten digits", SAMPLE_COUNT, (i) => general().row(i));
  pictures("Samples from a model of this digit alone", SAMPLE_COUNT, (i) => special().row(i));

  function errorOf(guess: Numbers): string {
    const at = (values: Numbers) => erased().map((i) => values[i]);
    const total = squaredDistance(at(guess), at(original()));
    return mask.value ? fixed(Math.sqrt(total / erased().length)) : "none";
  }
  figure.readout("Pixels erased", () => String(erased().length));
  figure.readout("PPCA’s error", () => errorOf(filled()));
  figure.readout("Error of guessing [b]", () => errorOf(model.mean));
}
