import { ICA, init, PCA, SFA } from "linear-factors";

await init();
const rows = Array.from({ length: 20000 }, (_, t) => {
  const [sine, saw] = [Math.sin(t / 7), (t % 31) / 15 - 1];
  return [sine + saw, 0.5 * sine + 2 * saw];
});

const [pca, ica, sfa] = [PCA, ICA, SFA].map((Model) => {
  const { loadings } = Model.fit(rows);
  const slope = (j) => loadings.get(1, j) / loadings.get(0, j);
  return [slope(0).toFixed(1), slope(1).toFixed(1)].sort().join(" and ");
});
console.log(pca); // → -0.7 and 1.4
console.log(ica); // → 0.5 and 2.0
console.log(sfa); // → 0.5 and 2.0
