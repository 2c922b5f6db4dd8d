import { el } from "../../kit/dom.ts";
import { grouped, percent } from "../../kit/format.ts";
import { bars, categories } from "../parts/marks.ts";
import { list, type Range } from "../parts/numbers.ts";
import { LOADINGS, NOISE_VARIANCES, oneFactorModel, short } from "../parts/worked-example.ts";
import { slider } from "../runtime/controls.ts";
import { derived, type Input } from "../runtime/derived.ts";
import type { Figure } from "../runtime/figure.ts";
import { level } from "../runtime/handles.ts";

const valuesOf = (inputs: Input<number>[]) => inputs.map(({ value }) => value);

export default function covariance(figure: Figure): void {
  function editableBars(
    key: string,
    values: number[],
    look: { title: string; name: string; color: string; range: Range },
  ): Input<number>[] {
    const { title, name, color, range } = look;
    const plot = figure.plot({
      title,
      label: `The ${name} of each of three sensors`,
      width: 9,
      height: 190,
      x: categories(["x₁", "x₂", "x₃"]),
      y: { domain: [Math.min(0, range[0]), range[1]], format: short },
      margin: { left: 26, top: 12 },
      draw: (pen) => bars(pen, valuesOf(levels), { color, alpha: 0.45, breadth: 0.4 }),
    });
    const levels = values.map((value, at) => {
      const label = `Sensor ${at + 1}’s ${name}`;
      return level(figure, plot, `${key}${at + 1}`, { label, color, at, value, range, step: 0.25 });
    });
    return levels;
  }

  function heatTable(title: string, color: string, entry: (i: number, j: number) => number): void {
    const cells = list(3, () => list(3, () => el("td")));
    const rows = cells.map((row) => el("tr", {}, ...row));
    const name = title.replace(/[[\]]/g, "");
    figure.view({ title, width: 9 }, el("table", { class: "matrix", "aria-label": name }, ...rows));
    figure.onRefresh(() =>
      cells.forEach((row, i) =>
        row.forEach((td, j) => {
          const tint = Math.min(38, 16 * Math.sqrt(Math.abs(entry(i, j))));
          td.textContent = short(entry(i, j));
          td.style.background = `color-mix(in srgb, var(--${color}) ${tint}%, var(--sunken))`;
        }),
      ),
    );
  }

  const loadings = editableBars("w", LOADINGS, {
    title: "Loadings [W]",
    name: "loading",
    color: "w",
    range: [-3, 3],
  });
  const noises = editableBars("psi", NOISE_VARIANCES, {
    title: "Noise variances [ψ]",
    name: "noise variance",
    color: "noise",
    range: [0.25, 3],
  });
  const total = derived([...loadings, ...noises], () =>
    oneFactorModel(valuesOf(loadings), valuesOf(noises)).covariance(),
  );

  figure.newRow();
  heatTable("Shared: [WWᵀ]", "w", (i, j) => loadings[i].value * loadings[j].value);
  heatTable("+ private: [Ψ]", "noise", (i, j) => (i === j ? noises[i].value : 0));
  heatTable("= covariance of [x]", "x", (i, j) => total().get(i, j));

  const d = slider(figure, "d", {
    label: "Count the parameters for more sensors",
    min: 3,
    max: 200,
    step: 1,
    value: 3,
    format: (value) => `d = ${value}`,
  });
  const free = () => (d.value * (d.value + 1)) / 2;
  figure.readout("Any covariance", () => grouped(free()));
  figure.readout("One factor", () => grouped(2 * d.value));
  figure.readout("Saved", () => percent(1 - (2 * d.value) / free(), 1));
}
