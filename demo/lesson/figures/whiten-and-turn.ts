import { fixed } from "../../kit/format.ts";
import { degrees, direction, lineAngle, pointsOf, project } from "../../kit/geometry.ts";
import type { Point } from "../../kit/pen.ts";
import { nonGaussianity } from "../parts/gaussianity.ts";
import { circle, dots, histogram, horizontal, path, plane } from "../parts/marks.ts";
import { spaced, standardized, variance } from "../parts/numbers.ts";
import { drawSources, mix, priorNames } from "../parts/simulate.ts";
import { whitened } from "../parts/whitening.ts";
import { checkbox, select } from "../runtime/controls.ts";
import { derived } from "../runtime/derived.ts";
import type { Figure } from "../runtime/figure.ts";
import { dial } from "../runtime/handles.ts";

const MIXING = [
  [1.2, 0.6],
  [0.25, 0.8],
];
const ANGLES = spaced(0, 180, 61);
/** Gaussian sources share the scales of uniform ones, so that their flatness is a fair comparison. */
const FLAT_SCALES = { kurtosis: [-1.5, 0.5], negentropy: [0, 0.08] } as const;
const SPIKY_SCALES = { kurtosis: [0, 4], negentropy: [0, 0.14] } as const;

export default function whitenAndTurn(figure: Figure): void {
  const prior = select(figure, "prior", "Sources", priorNames("uniform", "laplace", "gaussian"));
  const whiten = checkbox(figure, "whiten", "Whiten first");

  const points = derived([prior, whiten], () => {
    const x = mix(MIXING, drawSources(prior.value, 2, 3000, 4));
    return whiten.value ? whitened(x) : pointsOf(x);
  });
  const plot = figure.plot({
    title: "The mixture [x], and a direction to look along",
    label: "Two mixed sources, with a line that can be turned",
    ...plane(3.4, "", ""),
    draw(pen) {
      circle(pen, 3);
      dots(pen, points(), { radius: 1, alpha: 0.55 });
      pen.lineAlong(direction(angle.value), { color: "w", width: 2 });
      if (whiten.value) pen.lineAlong(direction(angle.value + 90), { color: "w", alpha: 0.4 });
    },
  });
  const angle = dial(figure, plot, { label: "Direction to look along", value: 20, radius: 3 });

  const shadow = derived([prior, whiten, angle], () => project(points(), angle.value));
  const here = derived([prior, whiten, angle], () => nonGaussianity(shadow()));
  const around = derived([prior, whiten], () =>
    ANGLES.map((at) => nonGaussianity(project(points(), at))),
  );

  figure.plot({
    title: "The shadow on that line, and the Gaussian (dashed)",
    label: "The histogram of the projection against the Gaussian density",
    x: { domain: [-4, 4] },
    y: { domain: [0, 0.7] },
    draw: (pen) => histogram(pen, standardized(shadow()), "h", 31),
  });

  figure.newRow();
  function measurePlot(title: string, measure: "kurtosis" | "negentropy"): void {
    const measured = figure.plot({
      title,
      label: `${title} against the angle of the line`,
      width: 9,
      height: 150,
      x: { domain: [0, 180], ticks: [0, 90, 180], format: degrees },
      y: { domain: FLAT_SCALES[measure] },
      margin: { left: 36, right: 14 },
      draw(pen) {
        const values = around().map((found, i): Point => [ANGLES[i], found[measure]]);
        horizontal(pen, 0);
        path(pen, values, { color: "h", width: 2 });
        dots(pen, [[lineAngle(angle.value), here()[measure]]], { color: "w", alpha: 1, radius: 5 });
      },
    });
    const scales = () => (prior.value === "laplace" ? SPIKY_SCALES : FLAT_SCALES);
    figure.onRefresh(
      derived([prior], () => measured.setAxes({ y: { domain: scales()[measure] } })),
    );
  }
  measurePlot("Excess kurtosis", "kurtosis");
  measurePlot("Negentropy", "negentropy");

  const kurtoses = () => around().map(({ kurtosis }) => kurtosis);
  figure.readout("Variance", () => fixed(variance(shadow())));
  figure.readout("Excess kurtosis", () => fixed(here().kurtosis));
  figure.readout("Negentropy", () => fixed(here().negentropy, 4));
  figure.readout("Range of kurtosis", () =>
    fixed(Math.max(...kurtoses()) - Math.min(...kurtoses())),
  );
}
