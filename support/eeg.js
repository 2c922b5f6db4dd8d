// Simulated EEG, in microvolts: a brain with no artefacts, and artefacts to plant in any recording.
// The fields are those of dipoles in an even medium, and owe nothing to the library's own.
import { electrodePositions, Matrix } from "linear-factors";
import { generator, matrix } from "./random.js";

const words = (text) => text.split(" ");
export const MONTAGES = {
  clinical: words("Fp1 Fp2 F7 F3 Fz F4 F8 T7 C3 Cz C4 T8 P7 P3 Pz P4 P8 O1 O2"),
  emotiv: words("AF3 F7 F3 FC5 T7 P7 O1 O2 P8 T8 FC6 F4 F8 AF4"),
  bipolar: words(
    "Fp1-F7 F7-T7 T7-P7 P7-O1 Fp1-F3 F3-C3 C3-P3 P3-O1 Fp2-F4 F4-C4 C4-P4 P4-O2 Fp2-F8 F8-T8 T8-P8 P8-O2 Fz-Cz Cz-Pz",
  ),
};

const dot = (a, b) => a.reduce((sum, value, i) => sum + value * b[i], 0);
const bump = (distance, width) => Math.exp(-((distance / width) ** 2) / 2);
export const rms = (values) => Math.sqrt(dot(values, values) / values.length);

/** On the unit sphere, whose equator runs through Fpz, T7, Oz and T8. */
function onHead([x, y]) {
  const [tilt, turn] = [(Math.hypot(x, y) / 0.8) * (Math.PI / 2), Math.atan2(y, x)];
  return [Math.sin(tilt) * Math.cos(turn), Math.sin(tilt) * Math.sin(turn), Math.cos(tilt)];
}

/** The field of dipoles, each [place, moment], with its largest value scaled to 1. */
function field(names, ...dipoles) {
  const values = electrodePositions(names).map((position) =>
    dipoles.reduce((sum, [place, moment]) => {
      const offset = onHead(position).map((value, i) => value - place[i]);
      return sum + dot(offset, moment) / Math.hypot(...offset) ** 3;
    }, 0),
  );
  const largest = Math.max(...values.map(Math.abs));
  return values.map((value) => value / largest);
}

const eyes = (names, moment) =>
  field(names, ...[-0.35, 0.35].map((x) => [[x, 0.8, -0.45], moment]));

/** `shape(seconds from the event)`, times a size, after each interval. */
function events({ rows, sampleRate }, interval, shape, size = () => 1) {
  const course = new Float64Array(rows);
  const onsets = [];
  for (let time = 0.5 + interval() / 2; (time + 1) * sampleRate < rows; time += interval()) {
    const [middle, gain] = [Math.round(time * sampleRate), size()];
    onsets.push(middle);
    for (let t = Math.max(0, middle - sampleRate); t < middle + sampleRate; t++) {
      course[t] += gain * shape(t / sampleRate - time);
    }
  }
  return { course, onsets };
}

/** Each makes `{ course, weights }` for `{ rows, sampleRate, featureNames }`. */
export const SOURCES = {
  blink: (scene, { uniform }) => ({
    ...events(
      scene,
      () => 1.5 + 5 * uniform(),
      (t) => bump(t, t < 0 ? 0.05 : 0.09),
      () => 130 + 100 * uniform(),
    ),
    weights: eyes(scene.featureNames, [0, 0.5, 1]),
  }),
  "eye-movement"({ rows, sampleRate, featureNames }, { uniform }) {
    let [gaze, target] = [0, 0];
    const course = new Float64Array(rows).map(() => {
      if (uniform() < 0.6 / sampleRate) target = 240 * (uniform() - 0.5);
      return (gaze += (target - gaze) * Math.min(1, 50 / sampleRate));
    });
    return { course, weights: eyes(featureNames, [1, 0, 0]) };
  },
  heart: (scene, { uniform }) => ({
    ...events(
      scene,
      () => 0.8 + 0.1 * uniform(),
      (t) => bump(t, 0.012) - 0.3 * bump(t - 0.03, 0.012) + 0.2 * bump(t - 0.25, 0.05),
      () => 55 + 10 * uniform(),
    ),
    weights: field(scene.featureNames, [
      [0.3, 0, -3],
      [1, 0.4, 0],
    ]),
  }),
  line: ({ rows, sampleRate, featureNames }, { uniform }) => ({
    course: new Float64Array(rows).map(
      (_, t) => 25 * Math.sin((2 * Math.PI * 49.97 * t) / sampleRate),
    ),
    weights: featureNames.map(() => 0.2 + uniform()),
  }),
  muscle(scene, { uniform, normal }) {
    const { course } = events(
      scene,
      () => 2 + 6 * uniform(),
      (t) => bump(t, 0.3),
    );
    const noise = course.map(normal);
    return {
      course: course.map((burst, t) => 25 * (0.1 + burst) * (noise[t] - 0.7 * (noise[t - 1] ?? 0))),
      weights: field(scene.featureNames, [
        [0.8, 0.1, 0],
        [1, 0, 0],
      ]),
    };
  },
  /** A P300 at the back of the head. */
  evoked: (scene, { uniform }) => ({
    ...events(
      scene,
      () => 1 + 0.3 * uniform(),
      (t) => 15 * bump(t, 0.07),
    ),
    weights: field(scene.featureNames, [
      [0, -0.4, 0.3],
      [0, -0.8, 0.6],
    ]),
  }),
  slow: ({ rows, sampleRate, featureNames }) => ({
    course: new Float64Array(rows).map(
      (_, t) => 30 * Math.sin((2 * Math.PI * 0.1 * t) / sampleRate),
    ),
    weights: field(featureNames, [
      [0, -0.1, 0.2],
      [0, -0.2, 1],
    ]),
  }),
};

export function sourceFor(kind, data, sampleRate, seed = 1) {
  return SOURCES[kind]({ ...data, sampleRate }, generator(seed));
}

export function plus(data, ...sources) {
  const values = data.data.slice();
  for (const { course, weights } of sources) {
    for (let i = 0; i < values.length; i++) {
      values[i] += course[Math.floor(i / data.cols)] * weights[i % data.cols];
    }
  }
  return new Matrix({ ...data, data: values });
}

/** Twice as many sources as channels: noise that falls with frequency, and rhythms that come in bursts. */
export function simulatedBrain({ names = MONTAGES.clinical, seconds = 60, sampleRate, seed = 1 }) {
  const random = generator(seed);
  const { uniform, normal } = random;
  const rows = seconds * sampleRate;
  const sources = Array.from({ length: 2 * names.length }, (_, k) => {
    const direction = onHead([1.4 * (uniform() - 0.5), 1.4 * (uniform() - 0.5)]);
    const [hertz, damping] = k % 3 ? [0, 12] : [4 + 18 * uniform(), 3];
    const radius = Math.exp((-Math.PI * damping) / sampleRate);
    const feedback = hertz
      ? [2 * radius * Math.cos((2 * Math.PI * hertz) / sampleRate), -(radius ** 2)]
      : [radius, 0];
    const bursts = events(
      { rows, sampleRate },
      () => 0.5 + 4 * uniform(),
      (t) => bump(t, 0.3),
    );
    let [last, beforeLast] = [0, 0];
    const course = bursts.course.map((burst) => {
      [last, beforeLast] = [feedback[0] * last + feedback[1] * beforeLast + normal(), last];
      return last * (0.5 + burst);
    });
    const scale = (4 + 6 * uniform()) / rms(course);
    const dipole = [
      direction.map((value) => 0.6 * value),
      direction.map((value) => value + 0.5 * normal()),
    ];
    return { course: course.map((value) => value * scale), weights: field(names, dipole) };
  });
  const noise = matrix(rows, names.length, () => 0.5 * normal());
  return plus(new Matrix({ ...noise, featureNames: names }), ...sources);
}

/** The same recording under other channels, such as "Fp1" or "Fp1-F7". */
export function remounted(data, names) {
  const column = (name) => data.column(data.featureNames.indexOf(name));
  const columns = names.map((name) => {
    const [own, other] = name.split("-").map(column);
    return other ? own.map((value, t) => value - other[t]) : own;
  });
  return Matrix.fromColumns(columns, { featureNames: names });
}

export const unnamed = ({ data, rows, cols }) => new Matrix({ data, rows, cols });

/** The mean of the samples at each of these offsets from the onsets. */
export function averaged(values, onsets, reach) {
  const whole = onsets.filter((onset) => onset >= reach && onset + reach < values.length);
  return Array.from(
    { length: 2 * reach + 1 },
    (_, i) => whole.reduce((sum, onset) => sum + values[onset + i - reach], 0) / whole.length,
  );
}
