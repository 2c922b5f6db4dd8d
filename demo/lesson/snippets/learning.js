import { init, PPCA } from "linear-factors";

await init();
const rows = [
  [1, 2.1, 5.0],
  [2, 3.9, 4.1],
  [3, 6.0, 2.9],
  [4, NaN, 2.0],
  [5, 10.1, 1.1],
];
const model = PPCA.fit(rows, { nComponents: 1 });

console.log(model.report.converged); // → true
console.log(model.impute(rows).get(3, 1).toFixed(1)); // → 8.1
