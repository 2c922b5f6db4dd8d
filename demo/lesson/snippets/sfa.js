import { init, SFA } from "linear-factors";

await init();
const rows = Array.from({ length: 6283 }, (_, t) => {
  const [slow, fast] = [Math.sin(t / 100), Math.sin(t)];
  return [fast + 0.1 * slow, fast - 0.1 * slow];
});
const { slowness } = SFA.fit(rows);

// A wave sin(ω t) has a mean squared step of 2 − 2 cos ω.
const frequency = (step) => Math.acos(1 - step / 2);
console.log(frequency(slowness[0]).toFixed(2)); // → 0.01
console.log(frequency(slowness[1]).toFixed(2)); // → 1.00
