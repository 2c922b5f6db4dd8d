import { bundledVoice } from "../../samples/bundled-voice.ts";
import { VOICES } from "../../samples/index.ts";
import { SAMPLE_RATE } from "./room.ts";

/** The English and the Italian speaker, equally loud. */
export function twoVoices(): Promise<Float32Array[]> {
  return Promise.all(
    [VOICES.english, VOICES.italian].map((sample) => bundledVoice(sample, SAMPLE_RATE)),
  );
}
