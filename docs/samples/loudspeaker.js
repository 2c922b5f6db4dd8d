import wavefile from "wavefile/dist/wavefile.js"; // The one build that Node and bundlers read alike.
import { readBytes } from "./read.js";

async function readVoice(url) {
  const wav = new wavefile.WaveFile(await readBytes(url));
  return wav.getSamples(false, Float32Array).map((sample) => sample / 32768);
}

/** Two readers, 8 s each at 16 kHz. */
export const talker = await readVoice(new URL("../../demo/samples/english.wav", import.meta.url));
export const played = await readVoice(new URL("../../demo/samples/italian.wav", import.meta.url));

/** Simulated: `talker` at a microphone that also hears `played`, 100 ms late and off two walls. */
export const recording = talker.map((sample, i) => {
  const echo = (lag, gain) => gain * (played[i - lag] ?? 0);
  return 0.4 * (sample + echo(1600, 1.5) + echo(1730, -0.6) + echo(2210, 0.3));
});
