// Simulated recordings that are harder than two still talkers in silence.
import { generator } from "./random.js";
import { atUnitPower, mix, scene, simulatedResponses } from "./signals.js";

const sampleRate = 16_000;
const DISTANCE = 1;
const known = new Map();

/** A small living room, with a talker 1 m from microphones 7 cm apart. */
function responsesFrom(angle, { rt60 = 0.35, channels = 2 }) {
  const key = String([angle, rt60, channels]);
  const settings = { room: [5.2, 4.1, 2.7], distance: DISTANCE, spacing: 0.07, sampleRate };
  if (!known.has(key))
    known.set(key, simulatedResponses({ ...settings, angles: [angle], rt60, channels })[0]);
  return known.get(key);
}

export const livingRoom = (sources, angles, options = {}) =>
  scene(
    sources,
    angles.map((angle) => responsesFrom(angle, options)),
  );

/** Low-pass noise of each microphone's own, that many decibels below the first one's sound. */
export function withNoise({ channels, ...rest }, decibels, seed = 1) {
  const { normal } = generator(seed);
  const power = channels[0].reduce((sum, sample) => sum + sample ** 2, 0) / channels[0].length;
  const gains = [[1, Math.sqrt(power) * 10 ** (-decibels / 20)]];
  const noisy = channels.map((channel) => {
    let state = 0;
    const noise = atUnitPower(channel.map(() => (state = 0.9 * state + normal())));
    return mix(gains, [channel, noise])[0];
  });
  return { ...rest, channels: noisy };
}

/** Each source, `seconds` long, goes on from where it paused whenever `speaks(k, second)` holds. */
export const takingTurns = (sources, seconds, speaks) =>
  sources.map((source, k) => {
    let spoken = 0;
    return Float32Array.from({ length: seconds * sampleRate }, (_, t) =>
      speaks(k, t / sampleRate) ? source[spoken++ % source.length] : 0,
    );
  });

/** The change of angle for a step sideways. */
export const degreesFor = (metres) => Math.round(((metres / DISTANCE) * 180) / Math.PI);

/**
 * Talkers who change places. Each stretch has `seconds` and `angles`, and its echoes ring on into
 * the next. `bounds` are the samples at which the stretches begin and end.
 */
export function movingTalkers(sources, stretches, options) {
  const bounds = [0];
  for (const { seconds } of stretches)
    bounds.push(bounds.at(-1) + Math.round(seconds * sampleRate));
  const whole = {};
  stretches.forEach(({ angles }, i) => {
    const [first, end] = bounds.slice(i);
    const length = Math.min(end + sampleRate / 2, bounds.at(-1)) - first;
    const spoken = sources.map((source) =>
      Float32Array.from({ length }, (_, t) =>
        first + t < end ? source[(first + t) % source.length] : 0,
      ),
    );
    for (const [name, signals] of Object.entries(livingRoom(spoken, angles, options))) {
      whole[name] ??= signals.map(() => new Float32Array(bounds.at(-1)));
      signals.forEach((signal, k) => signal.forEach((x, t) => (whole[name][k][first + t] += x)));
    }
  });
  return { ...whole, bounds };
}
