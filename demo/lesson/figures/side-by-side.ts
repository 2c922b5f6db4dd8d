import { percent } from "../../kit/format.ts";
import { peak } from "../../kit/numbers.ts";
import { contest, MODELS } from "../experiments/side-by-side.ts";
import { lane } from "../parts/marks.ts";
import { seedButton, select } from "../runtime/controls.ts";
import { derivedAsync } from "../runtime/derived.ts";
import type { Figure } from "../runtime/figure.ts";

const SHOWN = 60;

export default function sideBySide(figure: Figure): void {
  const kind = select(figure, "data", "The two sources are", {
    spiky: "Mostly zero",
    flat: "Uniform",
    slow: "Gaussian: one slow, one fast",
    noisy: "Gaussian, with two bad sensors",
  });
  const seed = seedButton(figure, "Draw new data");
  const results = derivedAsync(figure, "Fitting six models…", { kind, seed }, ({ kind, seed }) =>
    contest(kind, seed),
  );

  figure.arrangeInGrid();
  Object.keys(MODELS).forEach((name, index) => {
    const scores = figure.readout(name, () => {
      const found = results()?.found[index];
      return found ? `axes ${percent(found.axes)}, plane ${percent(found.plane)}` : "…";
    });
    figure.plot({
      title: name,
      note: scores,
      label: `The two factors that ${name} finds, over the true sources`,

      height: 120,
      axes: "none",
      x: { domain: [0, SHOWN] },
      y: { domain: [1.55, -0.55] },
      draw(pen) {
        const result = results();
        pen.rect([0, -0.55], [SHOWN, 1.55], { color: "sunken", alpha: 0.6 });
        result?.sources.forEach((source, j) => {
          const reach = Math.max(2, peak(source.slice(0, SHOWN)));
          lane(pen, j, source.slice(0, SHOWN), reach, { color: "noise", width: 3.5, alpha: 0.35 });
          lane(pen, j, result.found[index].estimates[j].slice(0, SHOWN), reach, { color: "h" });
        });
      },
    });
  });
}
