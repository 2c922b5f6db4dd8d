import { init, PPCA } from "linear-factors";

await init();
const model = PPCA.fromParameters({
  loadings: [[2], [1], [-1]], // W: three features, one factor
  mean: [10, 20, 30], // b
  noiseVariance: 0.25,
});

const x = model.inverseTransform([1.5]); // W h + b, for h = 1.5
console.log(x.row(0).join(", ")); // → 13, 21.5, 28.5

const samples = model.sample(1000); // with random h, and noise
console.log(samples.rows, samples.cols); // → 1000 3
