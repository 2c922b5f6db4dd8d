import { init, SFA } from "linear-factors";

await init();
const rows = Array.from({ length: 3000 }, (_, t) => {
  const radius = 2 + Math.sin(t / 200);
  return [radius * Math.cos(t), radius * Math.sin(t)];
});

const model = SFA.fit(rows, { nComponents: 1, degree: 1 });
export const feature = model.transform(rows).column(0);
console.log("Mean squared step:", model.slowness[0]);
