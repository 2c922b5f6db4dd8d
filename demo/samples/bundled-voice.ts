import { fetchFile } from "../kit/files.ts";
import { atLevel } from "../kit/signal.ts";
import { decodeSound } from "../kit/sound.ts";
import type { Sample } from "./index.ts";

/** About that of speech at a microphone: −26 dB of full scale. */
const SPEECH_LEVEL = 0.05;

export async function bundledVoice(
  { url, name }: Sample,
  sampleRate: number,
): Promise<Float32Array> {
  const { channels } = await decodeSound(await fetchFile(url, name), sampleRate);
  return atLevel(channels[0], SPEECH_LEVEL);
}
