import { checkbox, select, setOptions } from "../kit/controls.ts";
import { el } from "../kit/dom.ts";
import { MOST_COMPONENTS, type Rotation, type Settings } from "./analysis.ts";

const PURPOSES = {
  PCA: "PCA keeps as much variance as it can in a few dimensions. Use it to summarize or to map.",
  PPCA: "Probabilistic PCA adds the same noise to every column. It suits tables with many gaps.",
  FactorAnalysis:
    "Factor analysis gives each column its own noise, and looks for the hidden causes that they share. It suits questionnaires and tests.",
};

export interface SettingsForm {
  readonly element: HTMLElement;
  read(): Settings;
  /** Sets the model and its usual rotation, and lets parallel analysis choose the count. */
  reset(model?: Settings["model"]): void;
  /** Offers no more components than there are columns. */
  setColumnCount(columns: number): void;
  /** As if the visitor had chosen it, if it is on offer. */
  pickCount(nComponents: number): void;
}

export function settingsForm(onChange: () => void): SettingsForm {
  const model = select({
    label: "Model",
    options: { PCA: "PCA", PPCA: "Probabilistic PCA", FactorAnalysis: "Factor analysis" },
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
    options: { ml: "Maximum likelihood", minres: "Minimum residual" },
    onChange,
  });
  const scale = checkbox({ label: "Standardize the columns", value: true, onChange });
  const purpose = el("p", { class: "hint", style: "max-width: none" });

  function showModel(): void {
    const isFactors = model.value === "FactorAnalysis";
    method.element.hidden = !isFactors;
    scale.element.hidden = isFactors;
    rotation.value = isFactors ? "varimax" : "none";
    purpose.textContent = PURPOSES[model.value];
  }

  showModel();
  const controls = [model, size, rotation, method, scale].map(({ element }) => element);
  return {
    element: el("div", { class: "stack" }, el("div", { class: "controls" }, ...controls), purpose),
    read: () => ({
      model: model.value,
      nComponents: Number(size.value) || undefined,
      rotation: rotation.value,
      method: method.value,
      scale: scale.value,
    }),
    reset(suggested) {
      size.value = "";
      if (!suggested) return;
      model.value = suggested;
      showModel();
    },
    setColumnCount(columns) {
      const length = Math.min(columns, MOST_COMPONENTS);
      const counts = Array.from({ length }, (_, k): [string, string] => [`${k + 1}`, `${k + 1}`]);
      setOptions(
        size,
        [["", "Automatic"], ...counts],
        Number(size.value) <= length ? size.value : "",
      );
    },
    pickCount(nComponents) {
      if (nComponents < 1 || nComponents >= size.input.length) return;
      size.value = String(nComponents);
      onChange();
    },
  };
}
