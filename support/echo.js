// A talker and a loudspeaker at one microphone.
import { dataPath, filesIn, readVoices, readWav, realVoices } from "./files.js";
import { generator } from "./random.js";
import { atUnitPower, mix, scene, siSdr } from "./signals.js";

const through = (signal, response) => scene([signal], [[response]]).channels[0];

/** The signal at times `timeOf(i)`, by a windowed sinc. */
export function resampled(signal, length, timeOf) {
  const REACH = 16;
  return Float32Array.from({ length }, (_, i) => {
    const time = timeOf(i);
    const whole = Math.floor(time);
    if (time === whole) return signal[whole] ?? 0;
    let [sum, sine] = [0, -Math.sin(Math.PI * (time - whole)) / Math.PI];
    for (let j = whole - REACH + 1; j <= whole + REACH; j++, sine = -sine)
      sum += ((signal[j] ?? 0) * sine * (1 - ((time - j) / REACH) ** 2) ** 4) / (time - j);
    return sum;
  });
}

/**
 * `responses` lead from the talker and from the loudspeaker, which is `level` dB louder. It clips as
 * tanh does at `clipping` times the played sound's RMS, and `volume` is a function of the share of
 * the time. The microphone's clock is `drift` ppm fast, and it hears `delay` samples late.
 */
export function echoScene(talker, played, responses, options = {}) {
  const { level = 6, delay = 0, drift = 0, clipping, volume = () => 1 } = options;
  const driven = atUnitPower(played).map((sample, i) => {
    const value = sample * volume(i / played.length);
    return clipping ? Math.tanh(value / clipping) : value;
  });
  const timeOf = (i) => (i - delay) / (1 + drift * 1e-6);
  const echo = atUnitPower(resampled(through(driven, responses[1]), talker.length, timeOf));
  const truth = atUnitPower(through(talker, responses[0]));
  const [recording] = mix([[1, 10 ** (level / 20)]], [truth, echo]);
  return { recording, played, truth };
}

/** Simulated: a direct path at sample 0, and then 300 echoes that fall by 60 dB in 0.3 s. */
export function sparseResponse(sampleRate, seed) {
  const { uniform, normal } = generator(seed);
  const response = new Float64Array(0.3 * sampleRate + 1).fill(1, 0, 1);
  for (let i = 0; i < 300; i++) {
    const share = uniform();
    response[Math.ceil(share * (response.length - 1))] += 0.15 * normal() * 1e-3 ** share;
  }
  return response;
}

/** 13 s of real voices at 16 kHz in the measured office, over a "voice" or "music". */
export function officeEchoScenes(kind, count, options) {
  const voices = realVoices(208_000);
  const music = () => readVoices(filesIn(dataPath("speech"), /^music/), 208_000);
  const sounds = kind === "music" ? music() : voices.toReversed();
  const places = filesIn(dataPath("rooms"), /\.wav$/).map((path) => readWav(path)[0]);
  return Array.from({ length: count }, (_, i) =>
    echoScene(voices[i], sounds[i % sounds.length], [places[i], places[i + 6]], options),
  );
}

/** The gain in SI-SDR, in decibels. */
export const echoGain = ({ recording, truth }, sound) =>
  siSdr(sound, truth) - siSdr(recording, truth);
