import { PPCA, SparseCoding } from "linear-factors";
import { fixed, subscripted } from "../../kit/format.ts";
import { direction, ORIGIN, plus, pointOf, times } from "../../kit/geometry.ts";
import { bars, categories, curve, dots, symbol } from "../parts/marks.ts";
import { list, squaredDistance } from "../parts/numbers.ts";
import { withColumns } from "../parts/simulate.ts";
import { select, slider } from "../runtime/controls.ts";
import { derived } from "../runtime/derived.ts";
import type { Figure } from "../runtime/figure.ts";
import { point } from "../runtime/handles.ts";

const ATOMS = list(4, (j) => direction(10 + 45 * j));
/** The atom whose cost is drawn. */
const WATCHED = 2;
const PENALTIES = { laplace: Math.abs, gaussian: (h: number) => (h * h) / 2 };

export default function exactZeros(figure: Figure): void {
  const prior = select(figure, "prior", "Prior", { laplace: "Laplace", gaussian: "Gaussian" });
  const lambda = slider(figure, "lambda", {
    label: "Weight of the prior, λ",
    min: 0.05,
    max: 2,
    step: 0.05,
    value: 0.8,
  });

  const plot = figure.plot({
    title: "[x], built from four atoms",
    label: "Four unit atoms in the plane, and the sum of them that approaches the point x",
    width: 16,
    axes: "cross",
    equal: true,
    x: { domain: [-1.3, 2.2] },
    y: { domain: [-0.7, 2.2] },
    draw(pen) {
      ATOMS.forEach((atom, j) => {
        pen.arrow(ORIGIN, atom, { color: "w", width: 1.5, alpha: code()[j] === 0 ? 0.45 : 1 });
        symbol(pen, subscripted("w", j), times(atom, 0.9), "w");
      });
      let reached = ORIGIN;
      ATOMS.forEach((atom, j) => {
        const next = plus(reached, times(atom, code()[j]));
        pen.arrow(reached, next, { color: "h", width: 3 });
        reached = next;
      });
      pen.segment(reached, x.value, { color: "noise", dash: [3, 3] });
    },
  });
  const x = point(figure, plot, "x", {
    label: "The point x",
    color: "x",
    value: [1.9, 1.1],
    x: [-1.2, 2.1],
    y: [-0.6, 2],
  });

  const code = derived([prior, lambda, x], () => {
    const loadings = withColumns(...ATOMS);
    const row = x.value;
    // Under the Gaussian prior the best code is PPCA's posterior mean, with σ² = λ.
    const h =
      prior.value === "laplace"
        ? SparseCoding.fromParameters({ loadings, lambda: lambda.value }).transform(row).toDense()
        : PPCA.fromParameters({ loadings, noiseVariance: lambda.value }).transform(row);
    return Array.from(h.row(0));
  });
  const decode = (h: number[]) =>
    ATOMS.reduce((to, atom, j) => plus(to, times(atom, h[j])), ORIGIN);

  /** The part of the cost that depends on the watched coefficient, with the others held. */
  function cost(value: number): number {
    const misfit = squaredDistance(x.value, decode(code().with(WATCHED, value))) / 2;
    return misfit + lambda.value * PENALTIES[prior.value](value);
  }

  figure.plot({
    title: "The code [h]",
    label: "The four coefficients",
    width: 9,
    x: categories(ATOMS.map((_, j) => subscripted("h", j))),
    y: { domain: [-1.4, 2.4] },
    margin: { left: 26 },
    draw(pen) {
      bars(pen, code(), { color: "h" });
      code().forEach((h, j) => h === 0 && pen.text("0", [j, 0], { dy: -10 }));
    },
  });
  figure.plot({
    title: "Extra cost of moving [h₃]",
    label: "The cost as the third coefficient varies, with its minimum marked",
    width: 9,
    x: { domain: [-1, 2], ticks: [-1, 0, 1, 2], format: (h) => fixed(h, 0) },
    y: { domain: [-0.05, 1] },
    margin: { left: 30 },
    draw(pen) {
      const lowest = cost(code()[WATCHED]);
      curve(pen, (value) => cost(value) - lowest, { color: "ink", width: 1.5 });
      dots(pen, [pointOf([code()[WATCHED], 0])], { color: "h", alpha: 1, radius: 5 });
    },
  });

  figure.readout("Exact zeros", () => `${code().filter((h) => h === 0).length} of ${ATOMS.length}`);
  figure.readout("Code", () =>
    code()
      .map((h) => (h === 0 ? "0" : fixed(h)))
      .join(", "),
  );
  figure.readout("Left over", () => fixed(Math.sqrt(squaredDistance(x.value, decode(code())))));
}
