import { FactorAnalysis, PPCA } from "linear-factors";
import { legend } from "../../kit/controls.ts";
import { fixed } from "../../kit/format.ts";
import { pointOf, pointsOf } from "../../kit/geometry.ts";
import { bars, categories, dots, horizontal, plane, REFERENCE } from "../parts/marks.ts";
import { correlation, list } from "../parts/numbers.ts";
import { drawSources, mix } from "../parts/simulate.ts";
import { slider } from "../runtime/controls.ts";
import { derived } from "../runtime/derived.ts";
import type { Figure } from "../runtime/figure.ts";

const SENSORS = ["x₁", "x₂", "x₃", "x₄", "x₅"];
const USUAL_NOISE = 0.5;
const [PPCA_COLOR, FA_COLOR] = ["c9", "w"];

export default function noisyFeature(figure: Figure): void {
  const [factor] = drawSources("gaussian", 1, 1000, 2);
  const noise = slider(figure, "noise", {
    label: "Noise of sensor 1 (standard deviation)",
    min: USUAL_NOISE,
    max: 4,
    step: 0.05,
    value: USUAL_NOISE,
  });
  const fits = derived([noise], () => {
    const spreads = list(SENSORS.length, (i) => (i === 0 ? noise.value : USUAL_NOISE));
    const x = mix(
      list(SENSORS.length, () => [1]),
      [factor],
      spreads,
    );
    const options = { nComponents: 1 };
    return { x, ppca: PPCA.fit(x, options), fa: FactorAnalysis.fit(x, options) };
  });

  figure.plot({
    title: "Two of the five sensors",
    label: "Sensor 1 against sensor 2, with the true direction and each model’s",
    note: legend([
      ["PPCA", PPCA_COLOR],
      ["factor analysis", FA_COLOR],
      ["truth (dashed)", "ink"],
    ]),
    ...plane(6),
    draw(pen) {
      const { x, ppca, fa } = fits();
      dots(pen, pointsOf(x), { alpha: 0.25, radius: 1.6 });
      pen.lineAlong(pointOf(ppca.loadings.column(0)), { color: PPCA_COLOR, width: 2.5 });
      pen.lineAlong(pointOf(fa.loadings.column(0)), { color: FA_COLOR, width: 2.5 });
      pen.lineAlong([1, 1], REFERENCE);
    },
  });
  figure.plot({
    title: "Fitted loadings [W]: the true ones are all 1",
    label: "Each sensor’s loading under PPCA and under factor analysis",
    x: categories(SENSORS),
    y: { domain: [0, 4.3] },
    draw(pen) {
      const { ppca, fa } = fits();
      bars(pen, ppca.loadings.column(0), { color: PPCA_COLOR, breadth: 0.3, shift: -0.17 });
      bars(pen, fa.loadings.column(0), { color: FA_COLOR, breadth: 0.3, shift: 0.17 });
      horizontal(pen, 1);
    },
  });

  const match = (model: PPCA | FactorAnalysis) =>
    fixed(correlation(factor, model.transform(fits().x).column(0)));
  figure.readout("PPCA’s match to [h]", () => match(fits().ppca));
  figure.readout("Factor analysis’s match to [h]", () => match(fits().fa));
  figure.readout("Its estimate of the noise", () => fixed(Math.sqrt(fits().fa.noiseVariance[0])));
}
