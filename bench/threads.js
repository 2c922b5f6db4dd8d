// Async calls on one thread and on two.
import { ICA, init, SparseCoding } from "linear-factors";
import { separateAsync } from "linear-factors/audio";
import { denoiseAsync } from "linear-factors/image";
import { withNoise } from "../support/images.js";
import { asFloats } from "../support/random.js";
import { eeg, patches, roomScenes, testImage } from "./inputs.js";
import { formatMs, markdownTable, time } from "./timing.js";

export async function threadSpeedups() {
  const [x, recording, noisy, [scene]] = [
    patches(38_000, 1),
    asFloats(eeg()),
    withNoise(testImage(), 25),
    roomScenes(1),
  ];
  const options = { nComponents: 256, lambda: 0.15 };
  const model = SparseCoding.fit(x, options);
  const jobs = {
    "Lasso codes, 38,000 patches": () => model.transformAsync(x),
    "Dictionary, 38,000 patches": () => SparseCoding.fitAsync(x, options),
    "Denoising, 512 × 512": () => denoiseAsync(noisy),
    "ICA of the EEG, float": () => ICA.fitAsync(recording, { onWarning() {} }),
    "Room separation, 10 s": () => separateAsync(scene.channels, { sampleRate: 16_000 }),
  };
  const rows = [];
  for (const [title, job] of Object.entries(jobs)) {
    const times = [];
    for (const threads of [1, 2]) {
      await init({ threads });
      times.push((await time(job, { leastRuns: 3 })).ms);
    }
    const speedup = times[0] / times[1];
    rows.push([
      title,
      ...times.map(formatMs),
      `${speedup.toFixed(2)}×`,
      speedup >= 1.7 ? "met" : "**missed**",
    ]);
  }
  await init({ threads: 1 });
  return {
    markdown: markdownTable(
      ["Job", "One thread", "Two threads", "Speed-up", "Target (1.7×)"],
      rows,
    ),
  };
}
