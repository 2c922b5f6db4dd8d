import { ICA, Matrix, PCA } from "linear-factors";
import { readout } from "../kit/controls.ts";
import { el } from "../kit/dom.ts";
import { fixed } from "../kit/format.ts";
import { angleBetween, angleOf, columnsOf, direction } from "../kit/geometry.ts";
import { handle } from "../kit/handle.ts";
import { latest } from "../kit/latest.ts";
import type { Pen, Point, Style } from "../kit/pen.ts";
import { Plot } from "../kit/plot.ts";
import { Random } from "../kit/random.ts";
import { Status } from "../kit/status.ts";

const SAMPLES = 2000;
const SOURCE_SPREAD = 0.55;
const SHORTEST_COLUMN = 0.4;

function awayFromOrigin(point: Point): Point {
  return direction(angleOf(point), Math.max(SHORTEST_COLUMN, Math.hypot(...point)));
}

function drawAxes(pen: Pen, axes: Point[], name: string, style: Style): void {
  for (const axis of axes) {
    pen.lineAlong(axis, style);
    pen.text(name, direction(angleOf(axis), -1.45), { color: style.color });
  }
}

/** A mixture of two simulated sources whose W can be dragged, with the axes that each model finds. */
export function pcaAgainstIca(): HTMLElement[] {
  const random = new Random(3);
  // Mostly near zero and now and then large, as speech is.
  const spiky = () => random.laplace() * Math.abs(random.normal());
  const sources = Array.from({ length: SAMPLES }, () => [spiky(), spiky()]);
  const columns: Point[] = [
    [1.6, 0.35],
    [0.45, 1.15],
  ];
  const mix = () =>
    [0, 1].map((i) =>
      Float64Array.from(
        sources,
        ([a, b]) => SOURCE_SPREAD * (columns[0][i] * a + columns[1][i] * b),
      ),
    );
  let mixtures = mix();
  let found = { pca: [] as Point[], ica: [] as Point[] };

  const misses = { pca: readout("PCA misses W by"), ica: readout("ICA misses W by") };
  const status = new Status();
  const plot = new Plot({
    label: "Scatter plot of two mixed sources, with the axes found by PCA and by ICA",
    axes: "none",
    aspect: 1.3,
    equal: true,
    x: { domain: [-2, 2] },
    y: { domain: [-1.7, 1.7] },
    draw(pen) {
      pen.points(mixtures[0], mixtures[1], { color: "x", alpha: 0.4, radius: 1.4 });
      drawAxes(pen, found.pca, "PCA", { color: "noise", width: 1, dash: [5, 4] });
      drawAxes(pen, found.ica, "ICA", { color: "h", width: 1.25 });
      for (const column of columns) pen.segment([0, 0], column, { color: "w", width: 2.5 });
    },
  });

  const refit = latest(async () => {
    const [data, truth] = [Matrix.fromColumns(mixtures), [...columns]];
    const warnings: string[] = [];
    const options = {
      onWarning: ({ message }: { message: string }) => void warnings.push(message),
    };
    found = {
      pca: columnsOf((await PCA.fitAsync(data, options)).loadings),
      ica: columnsOf((await ICA.fitAsync(data, options)).loadings),
    };
    for (const model of ["pca", "ica"] as const) {
      const nearest = truth.map((column) =>
        Math.min(...found[model].map((axis) => angleBetween(axis, column))),
      );
      misses[model].set(`${fixed(Math.max(...nearest), 1)}°`);
    }
    status.clear();
    for (const message of warnings) status.show("warning", message);
    plot.redraw();
  }, status.fail);

  columns.forEach((value, j) =>
    handle(plot, {
      label: `Column ${j + 1} of W`,
      value,
      constrain: awayFromOrigin,
      onMove(point) {
        columns[j] = point;
        mixtures = mix();
        refit();
      },
    }),
  );
  refit();
  return [
    plot.element,
    el("div", { class: "controls" }, misses.pca.element, misses.ica.element),
    status.element,
  ];
}
