import { init, SparseAutoencoder } from "linear-factors/autoencoders";

await init();
const rows = Array.from({ length: 1000 }, (_, t) => {
  const angle = ((10 + 72 * (t % 5)) * Math.PI) / 180;
  const strength = Math.max(0, Math.sin(t)); // off half the time
  return [strength * Math.cos(angle), strength * Math.sin(angle)];
});
const options = { nComponents: 5, nonzeros: 1 };
const { loadings } = SparseAutoencoder.fit(rows, options);

const angles = [0, 1, 2, 3, 4]
  .map((j) => Math.atan2(loadings.get(1, j), loadings.get(0, j)))
  .map((angle) => Math.round((angle * 180) / Math.PI + 360) % 360)
  .sort((a, b) => a - b);
console.log(angles.join(", ")); // → 10, 82, 154, 226, 298
