import { checkbox, select, setOptions } from "../kit/controls.ts";
import { el } from "../kit/dom.ts";
import type { Dataset } from "./dataset.ts";
import { DEFAULTS, MOST_COMPONENTS, type Rotation, type Settings } from "./settings.ts";
import type { Source } from "./source.ts";

const MODELS = {
  PCA: "PCA",
  PPCA: "Probabilistic PCA",
  FactorAnalysis: "Factor analysis",
  NMF: "Nonnegative parts (NMF)",
};

const PURPOSES = {
  PCA: "PCA keeps as much variance as it can in a few dimensions. Use it to summarize or to map.",
  PPCA: "Probabilistic PCA adds the same noise to every column. It suits tables with many gaps.",
  FactorAnalysis:
    "Factor analysis gives each column its own noise, and looks for the hidden causes that they share. It suits questionnaires and tests, whose answers on a scale call for polychoric correlations.",
  NMF: "NMF builds each row by adding up a few parts, with nothing negative. It suits counts, amounts and spectra in one unit.",
};

export interface SettingsForm {
  readonly element: HTMLElement;
  /** The tick box for intervals, which stands beside the loadings. */
  readonly intervals: HTMLElement;
  /** The settings, with defaults in place of those that do not apply. */
  read(): Settings;
  /** Starts afresh, with the model that suits such a file. */
  reset(kind: Source["kind"]): void;
  /** Offers only what these columns allow. */
  adaptTo(dataset: Dataset): void;
  /** As if the visitor had chosen it, if it is on offer. */
  pickCount(nComponents: number): void;
}

export function settingsForm(onChange: () => void): SettingsForm {
  let isQuestionnaire = false;
  let dataset: Dataset | undefined;
  const model = select<Settings["model"]>({
    label: "Model",
    options: MODELS,
    onChange() {
      showModel();
      onChange();
    },
  });
  const size = select<string>({ label: "Dimensions", options: {}, onChange });
  const rotation = select<Rotation>({
    label: "Rotation",
    options: {
      none: "None",
      varimax: "Varimax",
      quartimax: "Quartimax",
      promax: "Promax (may correlate)",
      oblimin: "Oblimin (may correlate)",
      geomin: "Geomin (may correlate)",
    },
    onChange,
  });
  const method = select({
    label: "Method",
    options: { ml: "Maximum likelihood", minres: "Minimum residual", paf: "Principal axes" },
    onChange,
  });
  const correlation = select({
    label: "Correlations",
    options: { polychoric: "Polychoric", pearson: "Pearson" },
    onChange,
  });
  const loss = select({
    label: "Error",
    options: { squared: "Squared", poisson: "Poisson (for counts)" },
    onChange,
  });
  const scale = checkbox({ label: "Standardize the columns", onChange });
  const intervals = checkbox({ label: "95% intervals", onChange });
  const purpose = el("p", { class: "hint", style: "max-width: none" });
  const optional = { rotation, method, correlation, loss, scale, hasIntervals: intervals };

  function applicable(): Record<keyof typeof optional, boolean> {
    const [isFactors, isParts] = [model.value === "FactorAnalysis", model.value === "NMF"];
    return {
      rotation: !isParts,
      method: isFactors,
      correlation: isFactors && Boolean(dataset?.isOrdinal),
      loss: isParts,
      scale: !isFactors && !isParts,
      hasIntervals: isFactors && Boolean(dataset?.cases),
    };
  }

  const keys = Object.keys(optional) as (keyof typeof optional)[];

  function showControls(): void {
    for (const key of keys) optional[key].element.hidden = !applicable()[key];
    purpose.textContent = PURPOSES[model.value];
  }

  /** A questionnaire's traits seldom are uncorrelated. */
  function showModel(): void {
    const usual = isQuestionnaire ? "oblimin" : "varimax";
    rotation.value = model.value === "FactorAnalysis" ? usual : "none";
    showControls();
  }

  const controls = [model, size, rotation, method, correlation, loss, scale].map((c) => c.element);
  return {
    element: el("div", { class: "stack" }, el("div", { class: "controls" }, ...controls), purpose),
    intervals: intervals.element,
    read: () => ({
      ...DEFAULTS,
      ...Object.fromEntries(
        keys.filter((key) => applicable()[key]).map((key) => [key, optional[key].value]),
      ),
      model: model.value,
      nComponents: Number(size.value) || undefined,
    }),
    reset(kind) {
      isQuestionnaire = kind === "questionnaire";
      dataset = undefined;
      setOptions(size, [["", "Automatic"]]);
      model.value = kind === "measurements" ? "PCA" : "FactorAnalysis";
      correlation.value = isQuestionnaire ? "polychoric" : "pearson";
      // Polychoric matrices are often nearly singular, which misleads the likelihood.
      method.value = isQuestionnaire ? "minres" : DEFAULTS.method;
      scale.value = DEFAULTS.scale;
      intervals.value = DEFAULTS.hasIntervals;
      showModel();
    },
    adaptTo(columns) {
      dataset = columns;
      const length = Math.min(columns.names.length, MOST_COMPONENTS);
      const counts = Array.from({ length }, (_, k): [string, string] => [`${k + 1}`, `${k + 1}`]);
      const kept = Number(size.value) <= length ? size.value : "";
      setOptions(size, [["", "Automatic"], ...counts], kept);
      const models = Object.entries(MODELS).filter(
        ([key]) => key !== "NMF" || columns.isNonnegative,
      );
      setOptions(model, models, model.value);
      showControls();
    },
    pickCount(nComponents) {
      if (nComponents < 1 || nComponents >= size.input.length) return;
      size.value = String(nComponents);
      onChange();
    },
  };
}
