import { legend } from "../../kit/controls.ts";
import { decibels, fixed } from "../../kit/format.ts";
import { columnsOf } from "../../kit/geometry.ts";
import { indexOfLargest, peak } from "../../kit/numbers.ts";
import { arrivalsOf, unmixAtOnce } from "../experiments/delays.ts";
import { plane } from "../parts/marks.ts";
import { SAMPLE_RATE, SPEED_OF_SOUND } from "../parts/room.ts";
import { twoVoices } from "../parts/voices.ts";
import { slider } from "../runtime/controls.ts";
import { derived, derivedAsync } from "../runtime/derived.ts";
import type { Figure } from "../runtime/figure.ts";

const SAMPLES_SHOWN = 128;
/** ICA ignores the order of the samples, so one in this many will do. */
const STRIDE = 8;

const milliseconds = (samples: number) => (1000 * samples) / SAMPLE_RATE;
const thinned = (signal: Float32Array) => signal.filter((_, t) => t % STRIDE === 0);

export default async function delays(figure: Figure): Promise<void> {
  const voices = await twoVoices();
  const delay = slider(figure, "delay", {
    label: "Delay at the far microphone",
    min: 0,
    max: 12,
    step: 1,
    value: 0,
    format: (samples) => `${fixed(milliseconds(samples))} ms`,
  });
  const unmixed = derivedAsync(figure, "Unmixing…", { delay }, ({ delay }, { signal }) =>
    unmixAtOnce(
      arrivalsOf(voices, delay).map((voice) => voice.map(thinned)),
      signal,
    ),
  );

  const loudest = indexOfLargest(voices[0]);
  const excerpts = voices.map((voice) =>
    voice.slice(loudest - SAMPLES_SHOWN, loudest + SAMPLES_SHOWN / 2),
  );
  const heard = derived([delay], () =>
    arrivalsOf(excerpts, delay.value)[0].map((at) => at.slice(-SAMPLES_SHOWN)),
  );
  const reach = 1.1 * peak(excerpts[0]);
  figure.plot({
    title: "One voice, at both microphones",
    label: "A moment of one voice at the near microphone, and its delayed copy at the far one",
    note: legend([
      ["near", "x"],
      ["far", "c4"],
    ]),
    width: 18,
    height: 300,
    x: { domain: [0, milliseconds(SAMPLES_SHOWN)], label: "milliseconds" },
    y: { domain: [-reach, reach], ticks: [0], format: () => "0" },
    margin: { left: 18 },
    draw: (pen) =>
      heard().forEach((samples, i) => pen.trace(samples, { color: ["x", "c4"][i], width: 2 })),
  });
  figure.plot({
    title: "Both voices: [x], and ICA’s columns of [W]",
    label: "One microphone against the other, with the two directions that ICA finds",
    width: 15,
    height: 300,
    ...plane(0.25, "mic 1", "mic 2"),
    draw(pen) {
      const result = unmixed();
      if (!result) return;
      pen.points(result.x.column(0), result.x.column(1), { color: "x", alpha: 0.25, radius: 0.8 });
      for (const column of columnsOf(result.model.loadings))
        pen.lineAlong(column, { color: "w", alpha: 0.8 });
    },
  });

  figure.readout(
    "Extra distance",
    () => `${fixed((100 * SPEED_OF_SOUND * delay.value) / SAMPLE_RATE, 0)} cm`,
  );
  figure.readout("Separation at the microphones", () => decibels(unmixed()?.before));
  figure.readout("Separation after ICA", () => decibels(unmixed()?.after));
}
