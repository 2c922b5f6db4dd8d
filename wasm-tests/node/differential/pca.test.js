// PCA by each of its routes, on data whose spectrum and rank are planted.
import { Matrix, Moments, PCA } from "linear-factors";
import { expect } from "vitest";
import * as la from "../../support/algebra.js";
import { quiet } from "../../support/calls.js";
import { testCases } from "../../support/cases.js";
import { asFloats, mapEntries, matrix, table } from "../../../support/random.js";

const asDoubles = (x) => new Matrix({ ...x, data: Float64Array.from(x.data) });

/** The variance along component i. */
const SPECTRA = [
  () => 1,
  (i) => 1 / (i + 1),
  (i) => 0.5 ** i,
  (i) => 0.01 ** Math.floor(i / 3),
  (i) => (i === 0 ? 1 : 1e-7 / i),
  (i) => 1 - 1e-5 * i,
];

/** Orthonormal cosines of these frequencies, which for those above 0 have mean 0. */
const cosines = (length, frequencies) =>
  frequencies.map((f) =>
    Float64Array.from(
      { length },
      (_, t) => Math.cos((Math.PI * f * (t + 0.5)) / length) * Math.sqrt((f ? 2 : 1) / length),
    ),
  );

function someOf(count, first, end, { uniform }) {
  const keyed = Array.from({ length: end - first }, (_, i) => [uniform(), first + i]);
  return keyed
    .sort(([a], [b]) => a - b)
    .slice(0, count)
    .map(([, value]) => value);
}

/** Tall, wide, in several batches, and large enough for the routes to a few axes. */
function drawShape({ below, pick }) {
  const small = [
    [3 + below(60), 1 + below(12)],
    [2 + below(20), 21 + below(500)],
  ];
  const large = [
    [256 + below(300), 256 + below(100)],
    [256 + below(50), 400 + below(400)],
    [9000, 64],
  ];
  return pick([...small, ...small, ...small, ...large]);
}

testCases("PCA finds a planted spectrum with ties, gaps, offsets and scales", 16, (random) => {
  const { below, normal, pick, uniform } = random;
  const [n, d] = drawShape(random);
  const single = uniform() < 0.5;
  const [spectrum, scale] = [pick(SPECTRA), 10 ** pick([0, 0, 8, -8, 15, -15])];
  const variances = Array.from({ length: Math.min(n - 1, d, pick([3, 12, 80])) }, (_, i) =>
    spectrum(i),
  ).filter((variance) => variance > (single ? 1e-9 : 1e-11));
  const rank = variances.length;
  const scores = cosines(n, someOf(rank, 1, n, random));
  const axes = cosines(d, someOf(rank, 0, d, random));
  const offsets = table(1, d, normal)[0];
  const offset = pick([0, 0, 3, single ? 0 : 1e6]) / Math.sqrt(d);
  const weights = variances.map((variance) => Math.sqrt(variance * (n - 1)));
  const entry = (i, j) => {
    let value = 0;
    for (let c = 0; c < rank; c++) value += weights[c] * scores[c][i] * axes[c][j];
    return scale * (value + offset * offsets[j]);
  };
  const x = matrix(n, d, entry, single ? Float32Array : Float64Array);
  const nComponents = pick([undefined, 1 + below(rank)]);
  const model = PCA.fit(d <= 64 && uniform() < 0.3 ? new Moments().add(x) : x, { nComponents });

  expect(model.nComponents).toBe(nComponents ?? rank);
  const found = la.transpose(model.loadings);
  la.expectClose(la.times(found, model.loadings), la.identity(found.length), single ? 1e-5 : 1e-9);
  // Rounding the entries moves each standard deviation by no more than this.
  const rounding = (single ? 2e-7 : 1e-15) * (1 + offset * Math.sqrt(d));
  found.forEach((axis, c) => {
    const along = axes.map((planted, i) => la.dot(axis, planted) ** 2 * variances[i]);
    const deviations = [model.explainedVariance[c] / scale ** 2, la.sum(along)].map(Math.sqrt);
    const wanted = Math.sqrt(variances[c]);
    const arithmetic = single ? 2e-5 * wanted : 1e-9 * wanted;
    la.expectClose(deviations, [wanted, wanted], rounding + arithmetic + 1e-15 / wanted);
  });
});

testCases("floats give what the same doubles give, with outliers and near copies", 20, (random) => {
  const { below, normal, pick, uniform } = random;
  const [n, d] = pick([[200 + below(2000), 3 + below(8)], drawShape(random)]);
  const noise = matrix(n, d, normal);
  const [row, size] = [below(n), pick([9999, 99_999])];
  const floats = asFloats(
    mapEntries(
      noise,
      pick([
        (value, i) => (i === row ? size : value),
        (value, i, j) => (i === row && j === 0 ? size ** 2 : value),
        (value, i, j) => (j < 2 ? size * noise.get(i, 0) + j * value : value),
        (value, i, j) => value * size ** (j / d),
      ]),
    ),
  );
  const options = { scale: uniform() < 0.3, ...quiet };
  if (Math.min(n, d) > 100) options.nComponents = 1 + below(20);
  const [ours, expected] = [floats, asDoubles(floats)].map((x) => PCA.fit(x, options));
  if (!options.nComponents) expect(expected.nComponents).toBe(Math.min(n - 1, d));
  la.expectRelative(ours.explainedVariance, expected.explainedVariance, 1e-4);
});

testCases("floats that were mixed from fewer sources, in floats, keep that rank", 40, (random) => {
  const { below, laplace, normal, pick, uniform } = random;
  const rank = 1 + below(pick([3, 30]));
  const [n, d] = [rank + 2 + below(pick([10, 300])), rank + 1 + below(pick([3, 100]))];
  const [sources, mixing] = [table(n, rank, laplace), table(d, rank, normal)];
  const offset = pick([0, 0, 10, 100]);
  const units = mixing.map(() => 10 ** (pick([0, 3]) * uniform()));
  const add = (j) => (total, source, c) => Math.fround(total + Math.fround(source * mixing[j][c]));
  const entry = (i, j) => units[j] * (sources[i].reduce(add(j), 0) + offset);
  expect(PCA.fit(matrix(n, d, entry, Float32Array)).nComponents).toBe(rank);
});
