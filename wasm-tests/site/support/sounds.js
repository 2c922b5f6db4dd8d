import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import FFT from "fft.js";
import { afterAll } from "vitest";
import wavefile from "wavefile";
import { Random } from "../../../demo/kit/random.ts";
import { samplePath } from "../../../support/files.js";
import { meanGain, mix, siSdr } from "../../../support/signals.js";

export const RATE = 16_000;

/** A mono 16-bit WAV file at RATE. (wavefile's own resampler drifts by a sample over the file.) */
export function decodeWav(bytes) {
  const wav = new wavefile.WaveFile(bytes);
  const samples = wav.getSamples();
  const step = wav.fmt.sampleRate / RATE;
  return Float64Array.from({ length: Math.floor(samples.length / step) }, (_, t) => {
    const [before, fraction] = [Math.floor(t * step), (t * step) % 1];
    return ((1 - fraction) * samples[before] + fraction * (samples[before + 1] ?? 0)) / 32768;
  });
}

export const voice = (name) => decodeWav(readFileSync(samplePath(`${name}.wav`)));

/** Gives a function that writes channels to a WAV file, in a folder that goes when the tests end. */
export function useWavFiles() {
  const folder = mkdtempSync(join(tmpdir(), "linear-factors-"));
  afterAll(() => rmSync(folder, { recursive: true }));
  return (name, channels, rate = RATE) => {
    const wav = new wavefile.WaveFile();
    wav.fromScratch(
      channels.length,
      rate,
      "16",
      channels.map((samples) => samples.map((value) => Math.round(32767 * value))),
    );
    writeFileSync(join(folder, name), wav.toBuffer());
    return join(folder, name);
  };
}

/** 50 dB below full scale. */
export function hiss(length, seed) {
  const random = new Random(seed);
  return Float64Array.from({ length }, () => 0.003 * random.normal());
}

export const blend = (a, gainA, b, gainB) => mix([[gainA, gainB]], [a, b])[0];

/** A direct path, then 150 echoes that die away over 120 ms. It wraps round, to play in a loop. */
function reverberate(samples, delay, seed) {
  const random = new Random(seed);
  const echoes = Array.from({ length: 150 }, () => {
    const lag = 40 + random.integer(0.12 * RATE);
    return [lag, 0.1 * random.normal() * Math.exp(-lag / (0.03 * RATE))];
  });
  const heard = new Float64Array(samples.length);
  for (const [lag, gain] of [[delay, 1], ...echoes]) {
    for (let t = 0; t < samples.length; t++)
      heard[(t + lag) % samples.length] += 0.4 * gain * samples[t];
  }
  return heard;
}

/** Two talkers on either side of two microphones, and each talker alone at the first microphone. */
export function simulatedRoom() {
  const [left, right] = [voice("english"), voice("russian")];
  const truth = [reverberate(left, 0, 1), reverberate(right, 4, 2)];
  const second = blend(reverberate(left, 4, 3), 1, reverberate(right, 0, 4), 1);
  return { channels: [blend(truth[0], 1, truth[1], 1), second], truth };
}

/** Gives a function that finds where in `loop` an excerpt starts, by cross-correlation. */
function locator(loop) {
  const fft = new FFT(2 ** Math.ceil(Math.log2(loop.length)));
  const spectrumOf = (samples) => {
    const [padded, spectrum] = [new Float64Array(fft.size), new Float64Array(2 * fft.size)];
    padded.set(samples);
    fft.realTransform(spectrum, padded);
    fft.completeSpectrum(spectrum);
    return spectrum;
  };
  const whole = spectrumOf(loop);
  return (excerpt) => {
    const part = spectrumOf(excerpt);
    const product = whole.map((_, i) =>
      i % 2 === 0
        ? whole[i] * part[i] + whole[i + 1] * part[i + 1]
        : whole[i] * part[i - 1] - whole[i - 1] * part[i],
    );
    fft.inverseTransform(part, product);
    let best = 0;
    for (let lag = 1; lag <= loop.length - excerpt.length; lag++)
      if (part[2 * lag] > part[2 * best]) best = lag;
    return best;
  };
}

/**
 * How many dB the `sources` gain over `heard`, a recording of a scene that played in a loop. The
 * recording starts anywhere and may have dropouts, so each half second is located by itself.
 */
export function gainOverMicrophone(scene, heard, sources) {
  const size = RATE / 2;
  const locate = locator(scene.channels[0]);
  const excerpt = (samples, start) => samples.subarray(start, start + size);
  const places = Array.from({ length: Math.floor(heard.length / size) }, (_, i) => i * size)
    .map((recorded) => ({ recorded, played: locate(excerpt(heard, recorded)) }))
    .filter(
      ({ recorded, played }) =>
        siSdr(excerpt(heard, recorded), excerpt(scene.channels[0], played)) > 10,
    );
  const gather = (key) => (samples) => places.flatMap((place) => [...excerpt(samples, place[key])]);
  const truth = scene.truth.map(gather("played"));
  const recorded = gather("recorded");
  return meanGain(sources.map(recorded), truth, recorded(heard));
}

/** How many dB `alone` gains over `heard`, a take that began anywhere in the talker's sound. */
export function gainOverTalker(talker, heard, alone) {
  const start = locator(talker)(alone.subarray(0, RATE));
  const truth = alone.map((_, t) => talker[(start + t) % talker.length]);
  return siSdr(alone, truth) - siSdr(heard, truth);
}
