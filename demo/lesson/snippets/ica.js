import { ICA, init } from "linear-factors";

await init();
const rows = Array.from({ length: 20000 }, (_, t) => {
  const [sine, saw] = [Math.sin(t / 7), (t % 31) / 15 - 1];
  return [sine + saw, 0.5 * sine + 2 * saw];
});
const { loadings } = ICA.fit(rows);

// Order and scale are lost, but each column's slope survives.
const slope = (j) => loadings.get(1, j) / loadings.get(0, j);
const slopes = [slope(0), slope(1)];
console.log(Math.min(...slopes).toFixed(1)); // → 0.5
console.log(Math.max(...slopes).toFixed(1)); // → 2.0
