import { FactorAnalysis, init } from "linear-factors";

await init();
const model = FactorAnalysis.fromParameters({
  loadings: [[2], [1], [-1]],
  noiseVariance: [0.5, 1, 0.25],
});
console.log(model.covariance().row(0).join(", ")); // → 4.5, 2, -2

const { means, covariance } = model.posterior([3, 1, -1]);
console.log((14 * means.get(0, 0)).toFixed(3)); // → 17.000
console.log((14 * covariance(0).get(0, 0)).toFixed(3)); // → 1.000
