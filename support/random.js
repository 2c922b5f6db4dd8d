// Seeded data for tests and the benchmark.
import { Matrix } from "linear-factors";
import { generator } from "./generator.js";

export { generator };

export const table = (rows, cols, entry) =>
  Array.from({ length: rows }, (_, i) => Array.from({ length: cols }, (_, j) => entry(i, j)));

/** The same as a Matrix, for sizes at which nested arrays would be slow. */
export function matrix(rows, cols, entry, Storage = Float64Array) {
  const data = new Storage(rows * cols);
  for (let i = 0; i < rows; i++) for (let j = 0; j < cols; j++) data[i * cols + j] = entry(i, j);
  return new Matrix({ data, rows, cols });
}

/** x = W h + b + noise, with Gaussian W. `source` names the distribution of h. */
export function planted({
  n,
  d,
  k,
  noise = 0.3,
  source = "normal",
  strength = () => 1,
  seed = 1,
  Storage,
}) {
  const random = generator(seed);
  const loadings = table(d, k, (_, c) => random.normal() * strength(c));
  const mean = Array.from({ length: d }, () => 3 * random.normal());
  const sources = table(n, k, (_, c) => random[typeof source === "string" ? source : source(c)]());
  const spread = typeof noise === "number" ? () => noise : noise;
  const entry = (i, j) => {
    let value = mean[j] + spread(j) * random.normal();
    for (let c = 0; c < k; c++) value += loadings[j][c] * sources[i][c];
    return value;
  };
  return { x: matrix(n, d, entry, Storage), loadings, mean, sources };
}

/** A copy with about `share` of its entries missing. */
export function withGaps(x, share, seed = 5) {
  const { uniform } = generator(seed);
  return new Matrix({ ...x, data: x.data.map((value) => (uniform() < share ? NaN : value)) });
}

export const mapEntries = (x, change) =>
  matrix(x.rows, x.cols, (i, j) => change(x.data[i * x.cols + j], i, j), x.data.constructor);

export const asFloats = (x) => new Matrix({ ...x, data: Float32Array.from(x.data) });
