import { PCA } from "linear-factors";
import { legend } from "../kit/controls.ts";
import { el } from "../kit/dom.ts";
import { count } from "../kit/format.ts";
import type { Pen } from "../kit/pen.ts";
import { Plot } from "../kit/plot.ts";
import { type Analysis, nounOf } from "./analysis.ts";

const FEWEST_SHOWN = 20;

interface Scree {
  eigenvalues: ArrayLike<number>;
  thresholds: ArrayLike<number>;
  caption: string;
}

function screeOf(analysis: Analysis): Scree {
  const { model, settings, diagnosis } = analysis;
  if (typeof diagnosis.parallel === "string") {
    const eigenvalues = model instanceof PCA ? model.explainedVariance : [];
    return { eigenvalues, thresholds: [], caption: `No parallel analysis. ${diagnosis.parallel}` };
  }
  const isFactors = settings.model === "FactorAnalysis";
  const scree = isFactors ? diagnosis.parallel : diagnosis.parallel.principal;
  const caption =
    `Parallel analysis suggests ${count(scree.nComponents, nounOf(analysis))}: that many ` +
    "eigenvalues stand above what random data of this size would give. They are those of the " +
    `correlation matrix${isFactors ? ", with communalities on its diagonal" : ""}. ` +
    (analysis.communalities ? "" : "So they describe the columns once standardized. ") +
    "Large dots are in the model.";
  return { ...scree, caption };
}

/** The scree plot. A click on it asks for that many components. */
export function screeView(
  container: HTMLElement,
  onPick: (nComponents: number) => void,
): (analysis: Analysis) => void {
  let [values, thresholds, ranks, kept]: [number[], number[], number[], number] = [[], [], [], 0];

  function draw(pen: Pen): void {
    pen.line(ranks.slice(0, thresholds.length), thresholds, { color: "w", dash: [5, 4] });
    pen.line(ranks, values, { color: "x" });
    pen.points(ranks, values, { color: "x", radius: 2.5 });
    pen.points(ranks.slice(0, kept), values, { color: "x", radius: 5 });
  }

  const plot = new Plot({
    label: "Scree plot: the eigenvalues in order, against those of random data",
    x: { domain: [0, 1] },
    y: { domain: [0, 1], label: "Eigenvalue" },
    aspect: 1.2,
    draw,
  });
  plot.element.style.cursor = "pointer";
  plot.element.addEventListener("click", (event) => onPick(Math.round(plot.locate(event)[0])));
  const caption = el("figcaption");
  const key = legend([
    ["Your data", "x"],
    ["Random data (95th percentile)", "w"],
  ]);
  container.append(plot.element, key, caption);

  return (analysis) => {
    const scree = screeOf(analysis);
    kept = analysis.names.length;
    const shown = Math.max(FEWEST_SHOWN, kept + 5);
    values = Array.from(scree.eigenvalues).slice(0, shown);
    thresholds = Array.from(scree.thresholds).slice(0, shown);
    ranks = values.map((_, i) => i + 1);
    const every = ranks.length > FEWEST_SHOWN ? 5 : ranks.length > 10 ? 2 : 1;
    const ticks = ranks.filter((rank) => rank % every === 0);
    const label = nounOf(analysis) === "factor" ? "Factor" : "Component";
    plot.setAxes({
      x: { domain: [0.5, ranks.length + 0.5], label, ticks, format: String },
      y: { domain: [1.2 * Math.min(0, ...values), 1.06 * Math.max(...values, ...thresholds)] },
    });
    plot.element.hidden = key.hidden = values.length === 0;
    caption.textContent = scree.caption;
  };
}
