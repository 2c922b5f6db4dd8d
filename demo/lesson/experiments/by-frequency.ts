import { filterSignalsAsync, Matrix } from "linear-factors";
import { separateAsync } from "linear-factors/audio";
import { dot } from "../../kit/numbers.ts";
import { weightedSum } from "../../kit/signal.ts";
import type { Job } from "../../kit/status.ts";
import { list, squaredDistance } from "../parts/numbers.ts";
import { SAMPLE_RATE } from "../parts/room.ts";
import { EXPECT_WARNINGS } from "../parts/simulate.ts";
import { arrivalsOf, unmixAtOnce } from "./delays.ts";

/** In samples: a quarter of a millisecond. */
export const DELAY = 4;
/** The middles of the bands, in hertz, half an octave apart. */
export const BANDS = list(10, (i) => 250 * 2 ** ((i - 1) / 2));

/** The first voice, as the first microphone heard it, by each way of estimating it. */
export interface Estimates<Value> {
  microphone: Value;
  ica: Value;
  frequency: Value;
}

export interface Comparison {
  sounds: Estimates<Float32Array>;
  /** The voice's power over that of an estimate's error, in decibels. */
  overall: Estimates<number>;
  bands: Estimates<number>[];
}

/** The columns are the truth, and then the three estimates. */
function qualities(signals: Matrix): Estimates<number> {
  const truth = signals.column(0);
  const [microphone, ica, frequency] = [1, 2, 3].map(
    (j) => 10 * Math.log10(dot(truth, truth) / squaredDistance(truth, signals.column(j))),
  );
  return { microphone, ica, frequency };
}

export async function compareByFrequency(voices: Float32Array[], job?: Job): Promise<Comparison> {
  const [truth] = voices;
  const nearest = (candidates: Float32Array[]) =>
    candidates.reduce((a, b) => (squaredDistance(a, truth) < squaredDistance(b, truth) ? a : b));

  const { x, model } = await unmixAtOnce(arrivalsOf(voices, DELAY));
  const h = model.transform(x);
  const channels = [x.column(0), x.column(1)] as Float32Array[];
  const options = { sampleRate: SAMPLE_RATE, mixing: "room", ...job, ...EXPECT_WARNINGS } as const;
  const sounds = {
    microphone: channels[0],
    ica: nearest(
      list(2, (j) => weightedSum([h.column(j) as Float32Array], [model.loadings.get(0, j)])),
    ),
    frequency: nearest((await separateAsync(channels, options)).sources),
  };

  const signals = Matrix.fromColumns([truth, sounds.microphone, sounds.ica, sounds.frequency]);
  const bands = [];
  for (const middle of BANDS) {
    const band = { highPass: middle / 2 ** 0.25, lowPass: middle * 2 ** 0.25 };
    bands.push(qualities(await filterSignalsAsync(signals, { sampleRate: SAMPLE_RATE, ...band })));
  }
  return { sounds, overall: qualities(signals), bands };
}
