import { fixed } from "../../kit/format.ts";
import { nonGaussianity } from "../parts/gaussianity.ts";
import { histogram } from "../parts/marks.ts";
import { list, standardized } from "../parts/numbers.ts";
import { drawSources, mix, priorNames } from "../parts/simulate.ts";
import { select, slider } from "../runtime/controls.ts";
import { derived } from "../runtime/derived.ts";
import type { Figure } from "../runtime/figure.ts";

const MOST_SOURCES = 12;
const EXCESS_KURTOSIS = { laplace: 3, uniform: -1.2 };

export default function mixtures(figure: Figure): void {
  const count = slider(figure, "sources", {
    label: "Sources added together",
    min: 1,
    max: MOST_SOURCES,
    step: 1,
    value: 1,
  });
  const prior = select(figure, "prior", "Each source is", priorNames("laplace", "uniform"));

  const sources = derived([prior], () => drawSources(prior.value, MOST_SOURCES, 30_000, 3));
  const mixture = derived([prior, count], () => {
    const weights = list(count.value, () => 1);
    return standardized(mix([weights], sources().slice(0, count.value)).column(0));
  });
  const color = () => (count.value === 1 ? "h" : "x");

  figure.plot({
    title: "A stretch of the sum, scaled to variance 1",
    label: "The first values of the mixture",
    height: 220,
    x: { domain: [0, 300] },
    y: { domain: [-5, 5] },
    draw: (pen) => pen.trace(mixture().slice(0, 300), { color: color() }),
  });
  figure.plot({
    title: "Its histogram, and the Gaussian (dashed)",
    label: "The histogram of the mixture against the Gaussian density",
    height: 220,
    x: { domain: [-4, 4] },
    y: { domain: [0, 0.7] },
    draw: (pen) => histogram(pen, mixture(), color()),
  });

  figure.readout("Excess kurtosis", () => fixed(nonGaussianity(mixture()).kurtosis));
  figure.readout("In theory", () => fixed(EXCESS_KURTOSIS[prior.value] / count.value));
}
