import { legend } from "../../kit/controls.ts";
import { fixed } from "../../kit/format.ts";
import { bars, categories, curve, REFERENCE } from "../parts/marks.ts";
import { gaussianDensity } from "../parts/numbers.ts";
import { LOADINGS, NOISE_VARIANCES, oneFactorModel, short } from "../parts/worked-example.ts";
import { checkbox } from "../runtime/controls.ts";
import { derived } from "../runtime/derived.ts";
import type { Figure } from "../runtime/figure.ts";
import { level } from "../runtime/handles.ts";

export default function posterior(figure: Figure): void {
  const model = oneFactorModel(LOADINGS, NOISE_VARIANCES);
  const isMissing = checkbox(figure, "missing", "Sensor 1 is switched off");

  const plot = figure.plot({
    title: "Three readings [x]",
    label: "The three readings, each beside the value that the inferred factor predicts",
    note: legend([
      ["reading", "x"],
      ["what the inferred factor predicts", "w"],
    ]),
    x: categories(["x₁", "x₂", "x₃"]),
    y: { domain: [-4.3, 4.3] },
    draw(pen) {
      const look = { breadth: 0.24, alpha: 0.6 };
      if (isMissing.value) pen.text("off", [-0.14, 0], { color: "muted", dy: -10 });
      bars(pen, observed(), { ...look, color: "x", shift: -0.14 });
      bars(pen, belief().predicted, { ...look, color: "w", shift: 0.14 });
    },
  });
  const readings = [3, 1, -1].map((value, i) =>
    level(figure, plot, `x${i + 1}`, {
      label: `Reading ${i + 1}`,
      color: "x",
      at: i - 0.14,
      value,
      range: [-4, 4],
      step: 0.25,
    }),
  );
  const observed = () => readings.map(({ value }, i) => (i === 0 && isMissing.value ? NaN : value));
  const belief = derived([...readings, isMissing], () => {
    const { means, covariance } = model.posterior(observed());
    const predicted = model.inverseTransform(means).row(0);
    return { mean: means.get(0, 0), variance: covariance(0).get(0, 0), predicted };
  });

  figure.plot({
    title: "What they say about [h]",
    label: "The prior and the posterior density of the factor",
    note: legend([
      ["posterior", "h"],
      ["prior (dashed)", "ink"],
    ]),
    x: { domain: [-3.5, 3.5] },
    y: { domain: [0, 1.6] },
    draw(pen) {
      const { mean, variance } = belief();
      curve(pen, gaussianDensity, REFERENCE);
      curve(pen, (h) => gaussianDensity(h, mean, variance), { color: "h", fill: true });
    },
  });

  /** A value as a fraction over the posterior's precision, and as a decimal. */
  const overPrecision = (value: number) =>
    `${short(value / belief().variance)}/${short(1 / belief().variance)} ≈ ${fixed(value, 3)}`;
  figure.readout("Posterior mean", () => overPrecision(belief().mean));
  figure.readout("Posterior variance", () => overPrecision(belief().variance));
  figure.readout(
    "Prediction",
    () => `(${Array.from(belief().predicted, (x) => fixed(x)).join(", ")})`,
  );
}
