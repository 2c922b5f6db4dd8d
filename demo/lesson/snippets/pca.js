import { init, PCA } from "linear-factors";

await init();
const rows = [
  [2, 2],
  [-2, -2],
  [1, -1],
  [-1, 1],
];
const pca = PCA.fit(rows, { nComponents: 1 });

console.log(pca.loadings.get(0, 0).toFixed(3)); // → 0.707
console.log(pca.explainedVarianceRatio[0].toFixed(2)); // → 0.80
console.log(pca.reconstructionError(rows).toFixed(2)); // → 1.00
