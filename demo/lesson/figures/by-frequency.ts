import { legend } from "../../kit/controls.ts";
import { decibels, grouped } from "../../kit/format.ts";
import { degrees, direction, ORIGIN } from "../../kit/geometry.ts";
import { BANDS, compareByFrequency, DELAY } from "../experiments/by-frequency.ts";
import { FAR_WEIGHT } from "../experiments/delays.ts";
import { bars, circle, path, plane, vertical } from "../parts/marks.ts";
import { spaced } from "../parts/numbers.ts";
import { SAMPLE_RATE } from "../parts/room.ts";
import { twoVoices } from "../parts/voices.ts";
import { slider } from "../runtime/controls.ts";
import { derivedAsync } from "../runtime/derived.ts";
import type { Figure } from "../runtime/figure.ts";
import { listener } from "../runtime/listener.ts";

const TRACKS = { frequency: "Unmixed by frequency", ica: "Plain ICA", microphone: "Microphone 1" };

export default async function byFrequency(figure: Figure): Promise<void> {
  const voices = await twoVoices();
  const result = derivedAsync(figure, "Unmixing each frequency…", {}, (_, job) =>
    compareByFrequency(voices, job),
  );
  const hertz = slider(figure, "hertz", {
    label: "Frequency f",
    min: 150,
    max: 4000,
    step: 50,
    value: 500,
    format: (value) => `${grouped(value)} Hz`,
  });
  listener(figure, TRACKS, (track) => result()?.sounds[track]);
  const turn = () => (360 * hertz.value * DELAY) / SAMPLE_RATE;

  figure.plot({
    title: "A column of [W] at this frequency",
    label: "The two microphones’ weights as complex numbers: the far one turns with the frequency",
    width: 13,
    height: 280,
    ...plane(1.15, "", "imaginary"),
    draw(pen) {
      const far = direction(-turn(), FAR_WEIGHT);
      circle(pen, FAR_WEIGHT);
      const swept = spaced(0, -turn(), 60).map((angle) => direction(angle, 0.25));
      path(pen, [ORIGIN, ...swept], { color: "w", alpha: 0.2, fill: true });
      pen.arrow(ORIGIN, [1, 0], { color: "w", alpha: 0.55 });
      pen.text("near", [0.9, 0], { color: "w", dy: -14 });
      pen.arrow(ORIGIN, far, { color: "w", width: 3 });
      pen.text("far", direction(-turn(), FAR_WEIGHT + 0.15), { color: "w" });
    },
  });
  figure.plot({
    title: "How cleanly the voice comes back",
    label: "In each band, the quality of plain ICA and of unmixing by frequency",
    note: legend([
      ["plain ICA", "noise"],
      ["by frequency", "h"],
    ]),
    width: 20,
    height: 280,
    x: {
      domain: [-0.6, BANDS.length - 0.4],
      ticks: [1, 3, 5, 7, 9],
      format: (i) => grouped(BANDS[i]),
      label: "hertz",
    },
    y: { domain: [-5, 40], label: "dB" },
    draw(pen) {
      const bands = result()?.bands ?? [];
      bars(
        pen,
        bands.map(({ ica }) => ica),
        { color: "noise", shift: -0.19, breadth: 0.36 },
      );
      bars(
        pen,
        bands.map(({ frequency }) => frequency),
        { color: "h", shift: 0.19, breadth: 0.36 },
      );
      vertical(pen, 2 * Math.log2(hertz.value / BANDS[0]));
    },
  });

  figure.readout("Turned by", () => degrees(turn()));
  figure.readout("At the microphone", () => decibels(result()?.overall.microphone));
  figure.readout("Plain ICA", () => decibels(result()?.overall.ica));
  figure.readout("By frequency", () => decibels(result()?.overall.frequency));
}
