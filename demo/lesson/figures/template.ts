import { fixed, subscripted } from "../../kit/format.ts";
import { ORIGIN, pair, plus, pointsOf, times } from "../../kit/geometry.ts";
import { clamp } from "../../kit/numbers.ts";
import type { Pen, Point } from "../../kit/pen.ts";
import { dots, plane, symbol } from "../parts/marks.ts";
import { correlation } from "../parts/numbers.ts";
import { drawSources, mix, priorNames, withColumns } from "../parts/simulate.ts";
import { player, select } from "../runtime/controls.ts";
import { derived } from "../runtime/derived.ts";
import type { Figure } from "../runtime/figure.ts";
import { point } from "../runtime/handles.ts";
import { numberIn } from "../runtime/settings.ts";

const SAMPLE_COUNT = 600;
const SECONDS_PER_SAMPLE = 2.4;
const FIRST_MOMENT = 1.99;
const NOISES = { round: [0.25, 0.25], axis: [0.08, 0.8], none: [0, 0] };
const NODES = {
  h: [
    [-0.55, 0.7],
    [0.55, 0.7],
  ],
  x: [
    [-0.55, -0.25],
    [0.55, -0.25],
  ],
} satisfies Record<string, Point[]>;

const between = (from: Point, to: Point, part: number) =>
  plus(times(from, 1 - part), times(to, part));

function drawNode(pen: Pen, at: Point, text: string, color: string): void {
  pen.points([at[0]], [at[1]], { color, radius: 17 });
  pen.points([at[0]], [at[1]], { color: "surface", radius: 15.5 });
  symbol(pen, text, at, color, ORIGIN);
}

export default function template(figure: Figure): void {
  const prior = select(figure, "prior", "Prior", priorNames("gaussian", "laplace", "uniform"));
  const noise = select(figure, "noise", "Noise", {
    round: "Round",
    axis: "Per axis",
    none: "None",
  });

  // The whole part says which sample is on its way, and the fraction how far it has come.
  // Only a paused clock goes into the address.
  const stopped = () => (flow.isPlaying ? FIRST_MOMENT : clock);
  let clock: number = figure.settings.add(
    "sample",
    numberIn([0, SAMPLE_COUNT]),
    FIRST_MOMENT,
    stopped,
  );
  const current = () => Math.floor(clock) % SAMPLE_COUNT;
  const progress = (stage: number) => clamp(5 * (clock % 1) - stage);

  figure.plot({
    title: "1. Draw [h]",
    label: "Samples of the two hidden factors",
    width: 9,
    height: 300,
    ...plane(3.2, "h₁", "h₂"),
    draw(pen) {
      dots(pen, factors(), { color: "h", alpha: 0.4, radius: 1.6 });
      dots(pen, [factors()[current()]], { color: "h", alpha: 1, radius: 5.5 });
    },
  });
  figure.plot({
    title: "2. Mix it",
    label: "The directed graph: each factor points to each feature",
    width: 8,
    height: 300,
    axes: "none",
    x: { domain: [-1, 1] },
    y: { domain: [-1, 1] },
    draw: drawGraph,
  });
  const observed = figure.plot({
    title: "3. Observe [x]",
    label: "Samples of the two observed features, with the columns of W and the offset b",
    width: 18,
    height: 300,
    ...plane(3.5),
    draw: drawObserved,
  });

  const box = (reach: number) => ({ x: [-reach, reach], y: [-reach, reach] }) as const;
  const offset = point(figure, observed, "b", {
    ...box(1.2),
    label: "Offset b",
    color: "b",
    value: [0.5, 0.3],
  });
  const tip = { ...box(2.3), from: offset };
  const first = point(figure, observed, "w1", { ...tip, label: "Column w1", value: [1.6, 0.4] });
  const second = point(figure, observed, "w2", { ...tip, label: "Column w2", value: [0.3, 1.2] });

  const columns = () => [first.value, second.value];
  const sources = derived([prior], () => drawSources(prior.value, 2, SAMPLE_COUNT, 3));
  const factors = derived([prior], () => sources()[0].map((h, i): Point => [h, sources()[1][i]]));
  const mixed = derived([prior, noise, first, second], () =>
    mix(withColumns(...columns()), sources(), NOISES[noise.value]),
  );
  const samples = derived([mixed, offset], () =>
    pointsOf(mixed()).map((x) => plus(x, offset.value)),
  );

  function drawGraph(pen: Pen): void {
    const h = factors()[current()];
    columns().forEach((column, j) =>
      NODES.x.forEach((to, i) => {
        const [start, end] = [between(NODES.h[j], to, 0.13), between(NODES.h[j], to, 0.85)];
        pen.arrow(start, end, { color: "w", width: 0.5 + 1.5 * Math.abs(column[i]), alpha: 0.8 });
        if (progress(j) % 1 > 0) {
          const radius = 3 + 1.5 * Math.abs(h[j]);
          dots(pen, [between(start, end, progress(j))], { color: "h", alpha: 1, radius });
        }
      }),
    );
    NODES.h.forEach((at, j) => {
      drawNode(pen, at, subscripted("h", j), "h");
      pen.text(fixed(h[j]), at, { color: "h", dy: -28 });
    });
    NODES.x.forEach((at, i) => {
      drawNode(pen, at, subscripted("x", i), "x");
      const inputs = noise.value === "none" ? { b: 0 } : { b: -0.2, noise: 0.2 };
      for (const [color, shift] of Object.entries(inputs)) {
        const from = plus(at, [shift, -0.45]);
        pen.arrow(from, between(from, at, 0.68), { color, width: 1.5 });
        symbol(pen, color === "b" ? "b" : "ε", from, color, [0, -1]);
      }
    });
  }

  function drawObserved(pen: Pen): void {
    dots(pen, samples(), { alpha: 0.4, radius: 1.6 });

    // The present sample walks from b along h₁w₁, then h₂w₂, then its noise.
    const [w1, w2] = columns();
    const [h1, h2] = factors()[current()];
    const corner = plus(offset.value, times(w1, h1));
    const stops = [offset.value, corner, plus(corner, times(w2, h2)), samples()[current()]];
    let reached = offset.value;
    ["h", "h", "noise"].forEach((color, leg) => {
      if (progress(leg) === 0) return;
      reached = between(stops[leg], stops[leg + 1], progress(leg));
      pen.segment(stops[leg], reached, { color, width: 2.5 });
    });
    dots(pen, [reached], { alpha: 1, radius: 5.5 });

    columns().forEach((column, j) => {
      const end = plus(offset.value, column);
      pen.arrow(offset.value, end, { color: "w" });
      symbol(pen, subscripted("w", j), end, "w", column);
    });
    symbol(pen, "b", offset.value, "b", [0.3, -1]);
  }

  function tick(seconds: number): boolean {
    clock = Number(((clock + seconds / SECONDS_PER_SAMPLE) % SAMPLE_COUNT).toFixed(4));
    figure.refresh();
    return true;
  }
  const flow = player(figure, tick, { playsAtFirst: true });

  figure.readout("This [h]", () => pair(factors()[current()]));
  figure.readout("Its [x]", () => pair(samples()[current()]));
  figure.readout("Correlation of [x₁] and [x₂]", () => {
    const value = correlation(mixed().column(0), mixed().column(1));
    return Number.isFinite(value) ? fixed(value) : "none";
  });
}
