import { init, SparseCoding } from "linear-factors";

await init();
const model = SparseCoding.fromParameters({
  loadings: [
    [1, 0, 0.6],
    [0, 1, 0.8],
  ],
  lambda: 0.5,
});
const [code] = model.transform([3, 4]).toArray();

console.log(code[0], code[1], code[2].toFixed(2)); // → 0 0 4.50
