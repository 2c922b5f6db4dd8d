import { init, SparseCoding } from "linear-factors";

await init();
const rows = Array.from({ length: 1000 }, (_, t) => {
  const angle = ((10 + 72 * (t % 5)) * Math.PI) / 180;
  const strength = 1 + Math.sin(t) ** 2;
  return [strength * Math.cos(angle), strength * Math.sin(angle)];
});
const options = { nComponents: 5, nonnegative: true, lambda: 0.5 };
const { loadings } = SparseCoding.fit(rows, options);

const angles = [0, 1, 2, 3, 4]
  .map((j) => Math.atan2(loadings.get(1, j), loadings.get(0, j)))
  .map((angle) => Math.round((angle * 180) / Math.PI + 360) % 360)
  .sort((a, b) => a - b);
console.log(angles.join(", ")); // → 10, 82, 154, 226, 298
