import { SFA } from "linear-factors";
import { fixed } from "../../kit/format.ts";
import { Random } from "../../kit/random.ts";
import { lane, lanes, REFERENCE, vertical } from "../parts/marks.ts";
import { alignedWith, correlation, list, meanSquaredStep, standardized } from "../parts/numbers.ts";
import { EXPECT_WARNINGS } from "../parts/simulate.ts";
import { grey, pixels } from "../parts/tiles.ts";
import { checkbox, stepper } from "../runtime/controls.ts";
import { derivedAsync } from "../runtime/derived.ts";
import type { Figure } from "../runtime/figure.ts";

const PIXEL_COUNT = 28;
const FRAME_COUNT = 3000;
const FRAMES_SHOWN = 400;
const WATCHED_PIXEL = 14;
const [STRIPE_PERIOD, BODY_WIDTH, SENSOR_NOISE] = [2.6, 3.4, 0.03];

/** A striped shape wanders to and fro before a row of noisy pixels. */
function film(): { positions: number[]; frames: number[][]; shuffled: number[][] } {
  const random = new Random(5);
  const positions = list(
    FRAME_COUNT,
    (t) => 13.5 + 8.5 * Math.sin(t / 41) + 2 * Math.sin(t / 17.3),
  );
  const frames = positions.map((position) =>
    list(PIXEL_COUNT, (pixel) => {
      const body = Math.exp(-0.5 * ((pixel - position) / BODY_WIDTH) ** 2);
      const stripes = Math.cos((2 * Math.PI * (pixel - position)) / STRIPE_PERIOD);
      return body * stripes + SENSOR_NOISE * random.normal();
    }),
  );
  const shuffled = frames
    .map((frame) => ({ frame, rank: random.uniform() }))
    .sort((a, b) => a.rank - b.rank)
    .map(({ frame }) => frame);
  return { positions, frames, shuffled };
}

export default function stripes(figure: Figure): void {
  const { positions, frames, shuffled } = film();
  const watched = standardized(frames.map((frame) => frame[WATCHED_PIXEL]));
  const shown = <Item>(signal: Item[]) => signal.slice(0, FRAMES_SHOWN + 1);

  const time = stepper(figure, { label: "Frame", last: FRAMES_SHOWN, perSecond: 12 });
  const shuffle = checkbox(figure, "shuffle", "Shuffle the frames before learning");

  const feature = derivedAsync(
    figure,
    "Learning…",
    { shuffle },
    async ({ shuffle }, { signal }) => {
      const options = { degree: 2, nComponents: 1, signal, ...EXPECT_WARNINGS } as const;
      const model = await SFA.fitAsync(shuffle ? shuffled : frames, options);
      return alignedWith(positions, (await model.transformAsync(frames)).column(0));
    },
  );

  figure.plot({
    title: `One frame [x]: a striped shape before ${PIXEL_COUNT} pixels (simulated)`,
    label: "The row of pixels at the chosen frame",
    height: 74,
    axes: "none",
    x: { domain: [0, PIXEL_COUNT] },
    y: { domain: [1.45, 0] },
    draw(pen) {
      pixels(pen, frames[time.value], PIXEL_COUNT, grey(1.1), [
        [0, 0],
        [PIXEL_COUNT, 1],
      ]);
      pen.rect([WATCHED_PIXEL, 1.04], [WATCHED_PIXEL + 1, 1.12], { color: "x" });
      pen.text("the watched pixel", [WATCHED_PIXEL + 0.5, 1.32], { color: "x" });
    },
  });
  figure.newRow();
  figure.plot({
    title: "The watched pixel, and the slowest feature [h] against the true position (dashed)",
    label: "One pixel and the slow feature over time",
    height: 240,
    ...lanes(["pixel", "feature"], FRAMES_SHOWN, "frame", { left: 52 }),
    draw(pen) {
      lane(pen, 0, shown(watched), 3.4, { color: "x", width: 1.25 });
      lane(pen, 1, shown(standardized(positions)), 2, REFERENCE);
      lane(pen, 1, shown(feature() ?? []), 2, { color: "h", width: 2 });
      vertical(pen, time.value, { color: "w" });
    },
  });

  const ofFeature = (measure: (h: number[]) => string) => () => {
    const h = feature();
    return h ? measure(h) : "…";
  };
  figure.readout("Position now", () => fixed(positions[time.value], 1));
  figure.readout("Pixel’s mean squared step", () => fixed(meanSquaredStep(watched), 3));
  figure.readout(
    "Feature’s",
    ofFeature((h) => fixed(meanSquaredStep(h), 3)),
  );
  figure.readout(
    "Correlation with position",
    ofFeature((h) => fixed(correlation(h, positions))),
  );
}
