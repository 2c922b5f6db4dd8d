// Simulated recordings: known sources, each heard at every channel with a fixed weight.
import { electrodePositions } from "linear-factors";
import type { CsvColumn } from "../files/write-csv.ts";
import { dot } from "../kit/numbers.ts";
import type { Point } from "../kit/pen.ts";
import { Random } from "../kit/random.ts";

export const SAMPLE_RATE = 200;
const SECONDS = 60;
const MAINS_HERTZ = 49.97;
const TIMES = Float64Array.from({ length: SAMPLE_RATE * SECONDS }, (_, i) => i / SAMPLE_RATE);
const MONTAGE = "Fp1 Fp2 F7 F3 Fz F4 F8 T7 C3 Cz C4 T8 P7 P3 Pz P4 P8 O1 O2".split(" ");

export interface Source {
  course: Float64Array;
  weights: number[];
}

const bump = (distance: number, width: number) => Math.exp(-((distance / width) ** 2) / 2);
const sine = (hertz: number) => TIMES.map((time) => Math.sin(2 * Math.PI * hertz * time));

/** A shape, given in seconds from its middle, repeated after each `interval`. */
function events(interval: () => number, shape: (time: number) => number): Float64Array {
  const course = new Float64Array(TIMES.length);
  for (let middle = interval() / 2; middle < SECONDS; middle += interval()) {
    const last = Math.min(TIMES.length, (middle + 2) * SAMPLE_RATE);
    for (let i = Math.max(0, Math.round((middle - 2) * SAMPLE_RATE)); i < last; i++) {
      course[i] += shape(TIMES[i] - middle);
    }
  }
  return course;
}

/** The P, Q, R, S and T waves. */
function heartbeat(random: Random, period: number): Float64Array {
  const beat = (t: number) =>
    0.12 * bump(t + 0.2, 0.025) -
    0.12 * bump(t + 0.035, 0.01) +
    bump(t, 0.013) -
    0.25 * bump(t - 0.035, 0.012) +
    0.28 * bump(t - 0.28, 0.05);
  return events(
    () => period * random.uniform(0.95, 1.05),
    (time) => beat((0.85 * time) / period),
  );
}

/** Noise through a resonator, in bursts, as the brain's rhythms come. Its variance is about 1. */
function rhythm(random: Random, hertz: number, damping: number): Float64Array {
  const feedback = 2 * damping * Math.cos((2 * Math.PI * hertz) / SAMPLE_RATE);
  const bursts = events(
    () => random.uniform(0.6, 4),
    (time) => bump(time, 0.22),
  );
  let [last, beforeLast] = [0, 0];
  const course = bursts.map((burst) => {
    [last, beforeLast] = [feedback * last - damping ** 2 * beforeLast + random.normal(), last];
    return last * (0.3 + burst);
  });
  const spread = Math.sqrt(dot(course, course) / course.length);
  return course.map((value) => value / spread);
}

function mix(names: string[], sources: Source[]): CsvColumn[] {
  const channels = names.map((name, j) => ({
    name,
    values: TIMES.map((_, i) => {
      const value = sources.reduce((sum, { course, weights }) => sum + weights[j] * course[i], 0);
      return Math.round(100 * value) / 100;
    }),
  }));
  return [{ name: "time (s)", values: TIMES }, ...channels];
}

/** In microvolts: blinks first, then glances, heartbeat, mains hum, a jaw muscle and the brain. */
export function eegSources(): Source[] {
  const random = new Random(5);
  const positions = electrodePositions(MONTAGE) as Point[];
  const around = ([x, y]: Point, width: number, size: number) =>
    positions.map((at) => size * bump(Math.hypot(at[0] - x, at[1] - y), width));
  const glances = events(
    () => random.uniform(5, 9),
    (t) => Math.tanh(20 * t) * bump(t, 0.45),
  );
  const brain = [
    "O1",
    "O2",
    "Pz",
    "P3",
    "P4",
    "P7",
    "P8",
    "C3",
    "C4",
    "Cz",
    "Fz",
    "F3",
    "F4",
    "T7",
  ];
  return [
    {
      course: events(
        () => random.uniform(2, 5),
        (t) => bump(t, 0.07),
      ),
      weights: around([0, 1.1], 0.42, 260),
    },
    {
      course: glances,
      weights: around([0, 0.8], 0.5, 220).map((size, j) => size * positions[j][0]),
    },
    { course: heartbeat(random, 0.85), weights: positions.map(([x, y]) => 50 * x - 20 * y) },
    { course: sine(MAINS_HERTZ), weights: positions.map(() => random.uniform(1, 6)) },
    { course: rhythm(random, 60, 0.6), weights: around([1, 0.1], 0.22, 18) },
    ...brain.map((name, k) => ({
      course:
        k < 3 ? rhythm(random, 9.5 + k / 2, 0.97) : rhythm(random, random.uniform(5, 20), 0.9),
      weights: around(positions[MONTAGE.indexOf(name)], 0.26, k < 3 ? 14 : 8),
    })),
  ];
}

export function simulateEeg(): CsvColumn[] {
  return mix(MONTAGE, eegSources());
}

/** Five leads on a mother's abdomen. The fetus's quicker heartbeat is buried in all of them. */
export function simulateEcg(): CsvColumn[] {
  const random = new Random(8);
  const leads = [1, 2, 3, 4, 5].map((number) => `lead ${number}`);
  const source = (course: Float64Array, size: number) => ({
    course,
    weights: leads.map(() => size * random.uniform(0.3, 1) * Math.sign(random.uniform(-1, 1))),
  });
  return mix(leads, [
    source(heartbeat(random, 0.82), 400),
    source(heartbeat(random, 0.43), 45),
    source(sine(0.27), 40),
    source(sine(MAINS_HERTZ), 25),
    source(rhythm(random, 35, 0.6), 12),
  ]);
}
