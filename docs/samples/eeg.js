import { averaged, plus, simulatedBrain, sourceFor } from "../../support/eeg.js";

export const sampleRate = 200;

const background = simulatedBrain({ sampleRate });
const source = (kind, seed) => sourceFor(kind, background, sampleRate, seed);
const evoked = source("evoked", 7);

/** Simulated: a minute of 19 electrodes, in microvolts, with a P300 of 15 µV about once a second. */
export const brain = plus(background, evoked);

/** The same as it would be recorded: with blinks, glances, a heartbeat, mains hum and a tense jaw. */
export const eeg = plus(
  brain,
  ...["blink", "eye-movement", "heart", "line", "muscle"].map((kind, i) => source(kind, i + 1)),
);

/** The same with blinks alone. */
export const blinking = plus(brain, source("blink", 1));

/** The mean of one channel from 0.2 s before each P300's peak to 0.2 s after it. */
export const response = (data, name) =>
  averaged(data.column(data.featureNames.indexOf(name)), evoked.onsets, sampleRate / 5);
