import { ICA, type Matrix } from "linear-factors";
import { decibels } from "../../kit/format.ts";
import { minus, plus } from "../../kit/geometry.ts";
import { mean, peak } from "../../kit/numbers.ts";
import type { Point } from "../../kit/pen.ts";
import { dots, lanes, path, vertical } from "../parts/marks.ts";
import { list } from "../parts/numbers.ts";
import { arriving, leadOfFirstVoice, recording, SAMPLE_RATE } from "../parts/room.ts";
import { EXPECT_WARNINGS } from "../parts/simulate.ts";
import { twoVoices } from "../parts/voices.ts";
import { checkbox } from "../runtime/controls.ts";
import { derivedAsync } from "../runtime/derived.ts";
import type { Figure } from "../runtime/figure.ts";
import { point } from "../runtime/handles.ts";
import { listener } from "../runtime/listener.ts";
import { ownVoice } from "../runtime/own-voice.ts";

const MICROPHONES: Point[] = [
  [1.4, 0.5],
  [2.6, 0.5],
];
const TRACKS = {
  x1: "Microphone 1",
  x2: "Microphone 2",
  h1: "ICA’s source 1",
  h2: "ICA’s source 2",
};
/**
 * ICA ignores the order of the samples, and neighbours are much alike. So a drag fits, measures
 * and draws only one in this many, and all of them are mixed when Play is pressed.
 */
const STRIDE = 4;

const distance = (from: Point, to: Point) => Math.hypot(...minus(from, to));

/** The shape of a waveform, as a polygon that fits a lane: far quicker to draw than the samples. */
function outline(samples: Float32Array): Point[] {
  const block = 256 / STRIDE;
  const peaks = list(samples.length / block, (i) =>
    peak(samples.subarray(i * block, (i + 1) * block)),
  );
  const gain = 0.47 / (Math.max(...peaks) || 1);
  const upper = peaks.map((height, i): Point => [
    (i * block * STRIDE) / SAMPLE_RATE,
    gain * height,
  ]);
  return [...upper, ...upper.map(([time, height]): Point => [time, -height]).reverse()];
}

export default async function cocktailParty(figure: Figure): Promise<void> {
  const voices = await twoVoices();

  const room = figure.plot({
    title: "A simulated room, from above",
    label: "Two speakers, who can be moved, and two microphones",
    width: 14,
    height: 250,
    axes: "none",
    equal: true,
    x: { domain: [0, 4] },
    y: { domain: [0, 3] },
    draw(pen) {
      pen.rect([0, 0], [4, 3], { color: "sunken" });
      speakers.forEach(({ value }, j) => {
        for (const microphone of MICROPHONES) {
          pen.segment(value, microphone, { color: "w", width: 4 / distance(value, microphone) });
        }
        pen.text([own.value ? "You" : "English", "Italian"][j], value, { color: "h", dy: -22 });
      });
      dots(pen, MICROPHONES, { alpha: 1, radius: 6 });
      MICROPHONES.forEach((at, i) => pen.text(`mic ${i + 1}`, at, { color: "x", dy: 18 }));
    },
  });
  const speakers = (["english", "italian"] as const).map((key, j) =>
    point(figure, room, key, {
      label: j === 0 ? "English speaker" : "Italian speaker",
      color: "h",
      value: j === 0 ? [0.9, 1.9] : [3.2, 1.7],
      x: [0.3, 3.7],
      y: [1, 2.5],
    }),
  );

  const listening = listener(
    figure,
    TRACKS,
    (track) => party()?.inFull()[Object.keys(TRACKS).indexOf(track)],
    () => waveforms.redraw(),
  );
  const isDelayed = checkbox(figure, "delay", "Sound takes time to travel");
  const own = ownVoice(figure, voices[0]);

  const inputs = { first: speakers[0], second: speakers[1], isDelayed, own };
  const party = derivedAsync(
    figure,
    "Unmixing…",
    inputs,
    async ({ first, second, isDelayed, own }, { signal }) => {
      const places = [first, second];
      const hear = (stride: number) =>
        [own ?? voices[0], voices[1]].map((voice, j) =>
          MICROPHONES.map((at) => arriving(voice, distance(places[j], at), isDelayed, stride)),
        );
      const arrivals = hear(STRIDE);
      const x = recording(arrivals);
      const model = await ICA.fitAsync(x, { signal, ...EXPECT_WARNINGS });

      // ICA's order is arbitrary, so the English voice is put first. It finds only one source when
      // both speakers reach the microphones in the same proportions.
      const lead = leadOfFirstVoice(arrivals);
      const sources = [0, model.nComponents - 1]
        .map((index) => ({ index, lead: lead(model.unmixing.row(index)) }))
        .sort((a, b) => b.lead - a.lead);
      const tracksOf = (heard: Matrix) => {
        const h = model.transform(heard);
        const found = sources.map(({ index }) => h.column(index));
        return [heard.column(0), heard.column(1), ...found] as Float32Array[];
      };
      return {
        inFull: () => tracksOf(recording(hear(1))),
        outlines: tracksOf(x).map(outline),
        before: mean([lead([1, 0]), lead([0, 1])].map(Math.abs)),
        after: mean(sources.map((source) => Math.abs(source.lead))),
      };
    },
  );

  const waveforms = figure.plot({
    title: "The recordings [x], and what ICA finds, [h]",
    label: "The waveforms of the two microphones and of the two recovered sources",
    width: 20,
    height: 250,
    ...lanes(["mic 1", "mic 2", "source 1", "source 2"], voices[0].length / SAMPLE_RATE, "seconds"),
    draw(pen) {
      party()?.outlines.forEach((points, i) => {
        const alpha = Object.keys(TRACKS)[i] === listening.track.value ? 1 : 0.55;
        const shifted = points.map((at) => plus(at, [0, i]));
        path(pen, shifted, { color: i < 2 ? "x" : "h", alpha, fill: true });
      });
      if (listening.seconds !== undefined) vertical(pen, listening.seconds, { color: "w" });
    },
  });

  figure.readout("Separation at the microphones", () => decibels(party()?.before));
  figure.readout("Separation after ICA", () => decibels(party()?.after));
}
