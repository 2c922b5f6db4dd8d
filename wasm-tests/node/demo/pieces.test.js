import { expect, test } from "vitest";
import wavefile from "wavefile";
import { separateInPieces } from "../../../demo/audio/pieces.ts";
import { babble, mix, siSdr } from "../../../support/signals.js";

const sampleRate = 4000;
const LENGTH = 24 * sampleRate + 1;

/** In blocks that end nowhere near a piece does. */
const streamOf = (samples) => ({
  channelCount: 1,
  sampleRate,
  length: samples.length,
  *blocks() {
    for (let at = 0; at < samples.length; at += 777) yield [samples.subarray(at, at + 777)];
  },
});

async function samplesOf({ file }) {
  return new wavefile.WaveFile(new Uint8Array(await file.arrayBuffer())).getSamples();
}

test("talkers keep their tracks from piece to piece, whoever is the louder", async () => {
  const voices = [0, 1].map((k) =>
    babble(LENGTH, sampleRate, k).map((x, t) => x * (t < LENGTH / 2 === (k === 0) ? 0.03 : 0.01)),
  );
  const channels = mix(
    [
      [1, 0.9],
      [0.3, -0.8],
    ],
    voices,
  );
  const fractions = [];
  const job = {
    signal: new AbortController().signal,
    onProgress: ({ fraction }) => fractions.push(fraction),
    onWarning: ({ message }) => expect.fail(message),
  };
  const options = { mixing: "auto", nSources: 2, pieceSamples: LENGTH };
  const { sources, microphones } = await separateInPieces(channels.map(streamOf), options, job);
  expect(siSdr(await samplesOf(microphones[1]), channels[1])).toBeGreaterThan(60);
  for (const [k, tape] of sources.entries()) {
    const samples = await samplesOf(tape);
    expect(samples.length).toBe(LENGTH);
    expect(siSdr(samples, voices[k])).toBeGreaterThan(20);
  }
  expect(fractions).toEqual(fractions.toSorted((a, b) => a - b));
});
