// Planting a dictionary, and judging atoms and codes.
import { Matrix } from "linear-factors";
import { dot, plus, times, transpose } from "./algebra.js";
import { generator, table } from "./random.js";

export function plantedDictionary({ n, d, atoms: count, nonzeros, positive = false, seed = 1 }) {
  const { normal, below, uniform } = generator(seed);
  const atoms = table(count, d, normal).map((atom) =>
    atom.map((value) => value / Math.hypot(...atom)),
  );
  const rows = table(n, d, () => 0.01 * normal());
  for (const row of rows) {
    for (let used = 0; used < nonzeros; used++) {
      const weight = (0.5 + uniform()) * (positive || uniform() < 0.5 ? 1 : -1);
      atoms[below(count)].forEach((value, j) => (row[j] += weight * value));
    }
  }
  return { x: Matrix.from(rows), atoms };
}

/** The share of the planted atoms that some learnt atom matches at a cosine above 0.99. */
export function recoveredShare(model, atoms, { signed = false } = {}) {
  const found = times(atoms, model.loadings).filter((cosines) =>
    cosines.some((cosine) => (signed ? cosine : Math.abs(cosine)) > 0.99),
  );
  return found.length / atoms.length;
}

/** The worst breach of wⱼᵀr = λ sign(hⱼ) where hⱼ ≠ 0, and |wⱼᵀr| ≤ λ elsewhere. */
export function lassoViolation(model, x) {
  const { lambda, nonnegative, loadings, mean } = model;
  const codes = model.transform(x).toArray();
  const atoms = transpose(loadings);
  const residuals = plus(x, times(codes, atoms), -1).map((row) =>
    row.map((value, j) => value - mean[j] || 0),
  );
  const breaches = codes.flatMap((code, i) =>
    code.map((h, j) => {
      const correlation = dot(atoms[j], residuals[i]);
      if (h === 0) return (nonnegative ? correlation : Math.abs(correlation)) - lambda;
      return nonnegative && h < 0 ? Infinity : Math.abs(correlation - lambda * Math.sign(h));
    }),
  );
  return breaches.reduce((a, b) => Math.max(a, b), 0);
}

/** Gaussian bumps of this width across [0, 1], one atom per row. */
export const bumps = (count, d, width) =>
  table(count, d, (j, i) => Math.exp(-(((i / d - j / count) / width) ** 2) / 2));

/** Exponential decays, at rates from 0.1 to 100 over the row. */
export const decays = (count, d) =>
  table(count, d, (j, i) => Math.exp((-(10 ** ((3 * j) / count - 1)) * i) / d));
