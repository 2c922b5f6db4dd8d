import { canvasOf } from "../kit/canvas.ts";
import { peak } from "../kit/numbers.ts";
import type { Pen, Point } from "../kit/pen.ts";
import { Plot } from "../kit/plot.ts";
import { rgb } from "../kit/theme.ts";

const PIXELS = 40;
/** Half the plot's side, in radii of the head: it leaves room for the nose. */
const EXTENT = 1.16;
const [POSITIVE, NEGATIVE] = ["c1", "c0"];

type Electrode = { at: Point; weight: number };

/** A mean of the electrodes' weights in which near ones count far more. */
function interpolate(electrodes: Electrode[], x: number, y: number): number {
  const softening = 1.6 / electrodes.length;
  let [sum, total] = [0, 0];
  for (const { at, weight } of electrodes) {
    const nearness = 1 / ((at[0] - x) ** 2 + (at[1] - y) ** 2 + softening);
    const influence = nearness * nearness * nearness;
    sum += influence * weight;
    total += influence;
  }
  return sum / total;
}

function fieldImage(electrodes: Electrode[]): OffscreenCanvas {
  const image = new ImageData(PIXELS, PIXELS);
  const place = (pixel: number) => EXTENT * ((2 * (pixel + 0.5)) / PIXELS - 1);
  const field = Array.from({ length: PIXELS ** 2 }, (_, i) =>
    interpolate(electrodes, place(i % PIXELS), -place(Math.floor(i / PIXELS))),
  );
  const largest = peak(field) || 1;
  const [positive, negative] = [rgb(POSITIVE), rgb(NEGATIVE)];
  field.forEach((value, i) => {
    image.data.set(
      [...(value > 0 ? positive : negative), (255 * Math.abs(value)) / largest],
      4 * i,
    );
  });
  return canvasOf(image);
}

function drawScalp(pen: Pen, electrodes: Electrode[]): void {
  const traceHead = () =>
    pen
      .begin({ color: "muted", width: 1 })
      .arc(pen.x(0), pen.y(0), pen.x(1) - pen.x(0), 0, 2 * Math.PI);
  pen.context.save();
  traceHead();
  pen.context.clip();
  pen.image(fieldImage(electrodes));
  pen.context.restore();
  traceHead();
  pen.context.stroke();
  pen.line([-0.16, 0, 0.16], [0.99, 1.15, 0.99], { color: "muted", width: 1 });
  const [xs, ys] = [0, 1].map((axis) => electrodes.map(({ at }) => at[axis]));
  pen.points(xs, ys, { radius: 0.6, alpha: 0.55 });
}

function drawBars(pen: Pen, weights: number[]): void {
  const width = (2 * EXTENT) / weights.length;
  weights.forEach((weight, j) => {
    const left = -EXTENT + (j + 0.1) * width;
    pen.rect([left, 0], [left + 0.8 * width, weight], { color: weight > 0 ? POSITIVE : NEGATIVE });
  });
  pen.segment([-EXTENT, 0], [EXTENT, 0], { color: "rule-strong", width: 1 });
}

/** A component's weights, from −1 to 1: a map of the scalp if there are positions, else bars. */
export function weightPlot(
  name: string,
  weights: number[],
  channelNames: string[],
  positions?: (Point | undefined)[],
): Plot {
  const electrodes = positions?.flatMap((at, j) => (at ? [{ at, weight: weights[j] }] : []));
  const strongest = [...weights.keys()]
    .sort((a, b) => Math.abs(weights[b]) - Math.abs(weights[a]))
    .slice(0, 4)
    .map((j) => `${channelNames[j]} ${weights[j].toFixed(2)}`);
  const label = `${electrodes ? "Scalp map" : "Weights"} of ${name}. Strongest: ${strongest.join(", ")}`;
  const domain = [-EXTENT, EXTENT] as const;
  const plot = new Plot({
    label,
    x: { domain },
    y: { domain },
    axes: "none",
    aspect: 1,
    draw: (pen) => (electrodes ? drawScalp(pen, electrodes) : drawBars(pen, weights)),
  });
  plot.element.classList.add("weights");
  plot.element.title = label;
  return plot;
}
