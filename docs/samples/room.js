import { played, talker } from "./loudspeaker.js";

/** A voice with its echoes, each a lag in samples and a gain. */
const heard = (voice, ...paths) =>
  voice.map((_, i) => paths.reduce((sum, [lag, gain]) => sum + gain * (voice[i - lag] ?? 0), 0));

/** Two readers, 8 s each at 16 kHz, as the first microphone hears each alone. */
export const voices = [
  heard(talker, [0, 0.5], [170, 0.2], [410, -0.1]),
  heard(played, [3, 0.4], [240, -0.2], [530, 0.1]),
];
const atSecond = [
  heard(talker, [3, 0.4], [150, 0.2], [470, 0.1]),
  heard(played, [0, 0.5], [290, 0.2], [380, -0.1]),
];

/** Simulated: two microphones 7 cm apart, which hear both readers directly and off two walls. */
export const microphones = [voices, atSecond].map(([a, b]) => a.map((sample, i) => sample + b[i]));
