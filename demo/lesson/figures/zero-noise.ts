import { PCA, PPCA } from "linear-factors";
import { legend } from "../../kit/controls.ts";
import { fixed, percent } from "../../kit/format.ts";
import { pointOf, pointsOf, times } from "../../kit/geometry.ts";
import { dot } from "../../kit/numbers.ts";
import { curve, dots, ellipse, plane, ties, vertical } from "../parts/marks.ts";
import { gaussianDensity, squaredDistance } from "../parts/numbers.ts";
import { cloud } from "../parts/simulate.ts";
import { slider } from "../runtime/controls.ts";
import { derived } from "../runtime/derived.ts";
import type { Figure } from "../runtime/figure.ts";
import { point } from "../runtime/handles.ts";

export default function zeroNoise(figure: Figure): void {
  const points = cloud(22, 32, 1.6, 0.7, 8);
  const pca = PCA.fit(points, { nComponents: 1 });
  const projected = pca.inverseTransform(pca.transform(points));
  const axis = pointOf(pca.loadings.column(0));
  const eigenvalue = (pca.explainedVariance[0] * (points.length - 1)) / points.length;

  const noise = slider(figure, "noise", {
    label: "Noise variance [σ²]",
    min: 0.002,
    max: 2,
    value: 1,
    log: true,
    format: (value) => fixed(value, 3),
  });
  const fit = derived([noise], () => {
    // For a given σ², the most likely loading is u √(λ − σ²).
    const loading = times(axis, Math.sqrt(eigenvalue - noise.value));
    const model = PPCA.fromParameters({
      loadings: loading.map((w) => [w]),
      noiseVariance: noise.value,
    });
    const { means, covariance } = model.posterior(points);
    return { model, rebuilt: model.inverseTransform(means), doubt: covariance(0).get(0, 0) };
  });

  const plot = figure.plot({
    title: "Each [x], and where the model puts it",
    label: "Points joined to their reconstructions, which approach the orthogonal projections",
    note: legend([
      ["data", "x"],
      ["PPCA’s reconstruction", "h"],
      ["PCA’s projection", "noise"],
    ]),
    width: 21,
    height: 320,
    ...plane(2.9),
    draw(pen) {
      ellipse(pen, fit().model.covariance(), "x");
      pen.lineAlong(axis, { color: "w" });
      ties(pen, points, pointsOf(projected), { alpha: 0.35, dash: [2, 3] });
      dots(pen, pointsOf(projected), { color: "noise", alpha: 0.7 });
      ties(pen, points, pointsOf(fit().rebuilt), { color: "h", alpha: 0.8 });
      dots(pen, pointsOf(fit().rebuilt), { color: "h", alpha: 1, radius: 3 });
      dots(pen, points, { alpha: 0.6, radius: 3 });
      const placed = pointOf(fit().model.inverseTransform([belief()]).row(0));
      pen.segment(x.value, placed, { color: "h", width: 2 });
      dots(pen, [placed], { color: "h", alpha: 1, radius: 5 });
    },
  });
  const x = point(figure, plot, "x", {
    label: "A point x",
    color: "x",
    value: [1.4, 2.2],
    x: [-2.7, 2.7],
    y: [-2.7, 2.7],
  });
  const belief = () => fit().model.transform(x.value).get(0, 0);

  figure.plot({
    title: "The posterior over [h] for the large point",
    label: "The posterior of the factor, which narrows onto PCA’s whitened code",
    note: legend([["PCA’s code, whitened (dashed)", "ink"]]),
    width: 13,
    height: 320,
    x: { domain: [-3, 3] },
    y: { domain: [0, 3] },
    draw(pen) {
      curve(pen, (h) => gaussianDensity(h, belief(), fit().doubt), { color: "h", fill: true });
      vertical(pen, dot(x.value, axis) / Math.sqrt(eigenvalue));
    },
  });

  const [target, rebuilt] = [projected.data, () => fit().rebuilt.data];
  figure.readout("Pulled towards [b] by", () =>
    percent(1 - dot(rebuilt(), target) / dot(target, target), 1),
  );
  figure.readout("Distance from PCA", () =>
    fixed(Math.sqrt(squaredDistance(rebuilt(), target) / points.length), 3),
  );
  figure.readout("Posterior variance of [h]", () => fixed(fit().doubt, 3));
}
