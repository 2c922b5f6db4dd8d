import { PCA } from "linear-factors";
import { legend } from "../kit/controls.ts";
import { el } from "../kit/dom.ts";
import { count } from "../kit/format.ts";
import { Plot } from "../kit/plot.ts";
import { type Analysis, nounOf } from "./analysis.ts";
import type { Chart, ChartView } from "./chart.ts";

const FEWEST_SHOWN = 20;
const KEY: Chart["key"] = [
  ["Your data", "x"],
  ["Random data (95th percentile)", "w"],
];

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
    `${settings.correlation === "polychoric" ? "polychoric " : ""}correlation matrix${isFactors ? ", with communalities on its diagonal" : ""}. ` +
    (isFactors || (settings.scale && settings.model !== "NMF")
      ? ""
      : "So they describe the columns once standardized. ") +
    "Large dots are in the model.";
  return { ...scree, caption };
}

/** Nothing if there are no eigenvalues to show. */
function chartOf(analysis: Analysis, scree: Scree): Chart | undefined {
  const kept = analysis.names.length;
  const shown = Math.max(FEWEST_SHOWN, kept + 5);
  const values = Array.from(scree.eigenvalues).slice(0, shown);
  if (values.length === 0) return undefined;
  const thresholds = Array.from(scree.thresholds).slice(0, shown);
  const ranks = values.map((_, i) => i + 1);
  const every = ranks.length > FEWEST_SHOWN ? 5 : ranks.length > 10 ? 2 : 1;
  const ticks = ranks.filter((rank) => rank % every === 0);
  const label = nounOf(analysis) === "factor" ? "Factor" : "Component";
  const [low, high] = [Math.min(0, ...values), Math.max(...values, ...thresholds)];
  return {
    title: "Scree plot",
    x: { domain: [0.5, ranks.length + 0.5], label, ticks, format: String },
    y: { domain: [1.2 * low, 1.06 * high], label: "Eigenvalue" },
    key: thresholds.length > 0 ? KEY : [],
    caption: scree.caption,
    draw(pen) {
      pen.line(ranks.slice(0, thresholds.length), thresholds, { color: "w", dash: [5, 4] });
      pen.line(ranks, values, { color: "x" });
      pen.points(ranks, values, { color: "x", radius: 2.5 });
      pen.points(ranks.slice(0, kept), values, { color: "x", radius: 5 });
    },
  };
}

/** The scree plot. A click on it asks for that many components. */
export function screeView(
  container: HTMLElement,
  onPick: (nComponents: number) => void,
): ChartView {
  let chart: Chart | undefined;
  const plot = new Plot({
    label: "Scree plot: the eigenvalues in order, against those of random data",
    x: { domain: [0, 1] },
    y: { domain: [0, 1] },
    aspect: 1.2,
    draw: (pen) => chart?.draw(pen),
  });
  plot.element.style.cursor = "pointer";
  plot.element.addEventListener("click", (event) => onPick(Math.round(plot.locate(event)[0])));
  const caption = el("figcaption");
  const key = legend(KEY);
  container.append(plot.element, key, caption);

  function show(analysis: Analysis): void {
    const scree = screeOf(analysis);
    chart = chartOf(analysis, scree);
    if (chart) plot.setAxes(chart);
    plot.element.hidden = !chart;
    key.hidden = !chart?.key.length;
    caption.textContent = scree.caption;
  }

  return { show, chart: () => chart };
}
