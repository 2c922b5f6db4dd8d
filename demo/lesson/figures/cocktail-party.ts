import { ICA, Matrix } from "linear-factors";
import { el } from "../../kit/dom.ts";
import { fetchFile } from "../../kit/files.ts";
import { fixed } from "../../kit/format.ts";
import type { Point } from "../../kit/pen.ts";
import { decodeSound, peak, playButton, stopSound } from "../../kit/sound.ts";
import { VOICES } from "../../samples/index.ts";
import { dots, lane, lanes } from "../parts/marks.ts";
import { correlation, dot } from "../parts/numbers.ts";
import { EXPECT_WARNINGS } from "../parts/simulate.ts";
import { checkbox, select } from "../runtime/controls.ts";
import { derivedAsync } from "../runtime/derived.ts";
import type { Figure } from "../runtime/figure.ts";
import { point } from "../runtime/handles.ts";

const SAMPLE_RATE = 16_000;
const SPEED_OF_SOUND = 343;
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

const distance = (from: Point, to: Point) => Math.hypot(from[0] - to[0], from[1] - to[1]);

/** A voice as it arrives from `metres` away: fainter, and perhaps later. */
function arriving(voice: Float32Array, metres: number, isDelayed: boolean): Float32Array {
  const delay = isDelayed ? Math.round((SAMPLE_RATE * metres) / SPEED_OF_SOUND) : 0;
  return voice.map((_, t) => (t < delay ? 0 : voice[t - delay] / metres));
}

/** By how many decibels the louder voice stands above the other, averaged over the channels. */
function separation(weights: ArrayLike<number>[], arrivals: Float32Array[][]): number {
  const ratios = weights.map((row) => {
    const [one, other] = arrivals.map(([left, right]) => {
      const heard = left.map((value, t) => row[0] * value + row[1] * right[t]);
      return dot(heard, heard);
    });
    return Math.abs(10 * Math.log10(one / other));
  });
  return (ratios[0] + ratios[1]) / 2;
}

export default async function cocktailParty(figure: Figure): Promise<void> {
  const voices = await Promise.all(
    [VOICES.english, VOICES.italian].map(async ({ url, name }) => {
      const { channels } = await decodeSound(await fetchFile(url, name), SAMPLE_RATE);
      const level = Math.sqrt(dot(channels[0], channels[0]));
      return channels[0].map((value) => value / level);
    }),
  );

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
        pen.text(["English", "Italian"][j], value, { color: "h", dy: -22 });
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

  const track = select(figure, "listen", "Listen to", TRACKS);
  const play = playButton("the chosen sound", () => {
    const samples = party()?.tracks[Object.keys(TRACKS).indexOf(track.value)];
    return samples && { channels: [samples], sampleRate: SAMPLE_RATE };
  });
  play.className = "player";
  figure.controls.append(el("div", {}, play));
  const isDelayed = checkbox(figure, "delay", "Sound takes time to travel");
  figure.settings.listeners.add(stopSound);
  figure.onHidden.add(stopSound);

  const party = derivedAsync(figure, [...speakers, isDelayed], async () => {
    const arrivals = voices.map((voice, j) =>
      MICROPHONES.map((at) => arriving(voice, distance(speakers[j].value, at), isDelayed.value)),
    );
    const recorded = MICROPHONES.map((_, i) =>
      arrivals[0][i].map((value, t) => value + arrivals[1][i][t]),
    );
    const x = Matrix.fromColumns(recorded);
    const model = await ICA.fitAsync(x, EXPECT_WARNINGS);
    const h = model.transform(x);
    // ICA's order is arbitrary, so the English voice is put first. One source is all that is
    // found when both speakers reach the microphones in the same proportions.
    const likeness = (j: number) => Math.abs(correlation(h.column(j), arrivals[0][0]));
    const order = [0, model.nComponents - 1].sort((a, b) => likeness(b) - likeness(a));
    return {
      tracks: [...recorded, ...order.map((j) => Float32Array.from(h.column(j)))],
      before: separation(
        [
          [1, 0],
          [0, 1],
        ],
        arrivals,
      ),
      after: separation(
        order.map((j) => model.unmixing.row(j)),
        arrivals,
      ),
    };
  });

  figure.plot({
    title: "What the microphones record, [x], and what ICA finds, [h]",
    label: "The waveforms of the two microphones and of the two recovered sources",
    width: 20,
    height: 250,
    ...lanes(["mic 1", "mic 2", "source 1", "source 2"], voices[0].length / SAMPLE_RATE, "seconds"),
    draw: (pen) =>
      party()?.tracks.forEach((samples, i) => {
        const alpha = Object.keys(TRACKS)[i] === track.value ? 1 : 0.55;
        lane(pen, i, samples, 1.05 * peak(samples), { color: i < 2 ? "x" : "h", alpha });
      }),
  });

  const decibels = (value?: number) => (value === undefined ? "…" : `${fixed(value, 1)} dB`);
  figure.readout("Separation at the microphones", () => decibels(party()?.before));
  figure.readout("Separation after ICA", () => decibels(party()?.after));
}
