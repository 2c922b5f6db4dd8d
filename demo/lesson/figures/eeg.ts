import { ICA, PCA } from "linear-factors";
import { fixed } from "../../kit/format.ts";
import { indexOfLargest } from "../../kit/numbers.ts";
import { lane, lanes } from "../parts/marks.ts";
import { correlation, list, squaredDistance, standardized } from "../parts/numbers.ts";
import { ELECTRODES, simulateScalp } from "../parts/scalp.ts";
import { checkbox, select } from "../runtime/controls.ts";
import { derived } from "../runtime/derived.ts";
import type { Figure } from "../runtime/figure.ts";

const SECONDS_SHOWN = 6;

export default function eeg(figure: Figure): void {
  const { sampleRate, recorded, clean, blinks, heartbeat } = simulateScalp();
  const opening = (signal: ArrayLike<number>) => list(SECONDS_SHOWN * sampleRate, (t) => signal[t]);
  const removeBlinks = checkbox(figure, "blinks", "Remove the blinks");
  const removeHeart = checkbox(figure, "heart", "Remove the heartbeat");
  const method = select(figure, "method", "Components from", { ica: "ICA", pca: "PCA" });

  const fit = derived([method], () => {
    const model = method.value === "ica" ? ICA.fit(recorded) : PCA.fit(recorded);
    const h = model.transform(recorded);
    const components = list(h.cols, (j) => h.column(j));
    const mostLike = (signal: number[]) =>
      indexOfLargest(components.map((component) => Math.abs(correlation(component, signal))));
    return { model, components, blink: mostLike(blinks), heart: mostLike(heartbeat) };
  });
  const isRemoved = (j: number) =>
    (removeBlinks.value && j === fit().blink) || (removeHeart.value && j === fit().heart);
  const rebuilt = derived([method, removeBlinks, removeHeart], () => {
    const { model, components } = fit();
    return model.remove(recorded, [...components.keys()].filter(isRemoved));
  });

  figure.plot({
    title: "Six electrodes, [x] (simulated)",
    label: "The signal at each electrode, with what has been removed in grey",
    height: 330,
    ...lanes(ELECTRODES, SECONDS_SHOWN, "seconds", { left: 34, headroom: 1 }),
    draw: (pen) =>
      ELECTRODES.forEach((_, i) => {
        lane(pen, i, opening(recorded.column(i)), 60, { color: "noise", alpha: 0.6 });
        lane(pen, i, opening(rebuilt().column(i)), 60, { color: "x" });
      }),
  });
  const numbered = list(ELECTRODES.length, (j) => String(j + 1));
  const sources = figure.plot({
    title: "Six components, [h]",
    label: "The components, with the removed ones in grey",
    height: 330,
    ...lanes(numbered, SECONDS_SHOWN, "seconds", { left: 42, headroom: 1 }),
    draw(pen) {
      fit().components.forEach((values, j) => {
        const style = isRemoved(j) ? { color: "noise", alpha: 0.45 } : { color: "h" };
        lane(pen, j, opening(standardized(values)), 6.5, style);
      });
    },
  });
  figure.onRefresh(
    derived([fit], () => {
      const names = numbered.with(fit().blink, "blinks").with(fit().heart, "heart");
      sources.setAxes({ y: { format: (j) => names[j] } });
    }),
  );

  figure.readout("Distance from the brain’s own signal", () => {
    const error = Math.sqrt(squaredDistance(rebuilt().data, clean.data) / clean.data.length);
    return `${fixed(error, 1)} µV`;
  });
}
