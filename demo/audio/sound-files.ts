import { WaveFile } from "wavefile";
import { peak } from "../kit/numbers.ts";
import { isSilent } from "../kit/signal.ts";
import { decodeSound, duration, type Sound } from "../kit/sound.ts";

const MAX_MEGABYTES = 200;
const MAX_MINUTES = 10;
const MIN_SECONDS = 1;

export const SOUND_FILES = "audio/*,.wav,.flac,.mp3,.m4a,.ogg,.opus,.webm";

/** The length that a file's header states, if any. Decoding an hour of sound takes gigabytes. */
async function statedSeconds(file: File): Promise<number> {
  const audio = new Audio(URL.createObjectURL(file));
  await new Promise((resolve) => (audio.onloadedmetadata = audio.onerror = resolve));
  const seconds = audio.duration;
  const url = audio.src;
  audio.removeAttribute("src");
  audio.load(); // ends the reading, before its URL goes
  URL.revokeObjectURL(url);
  return Number.isFinite(seconds) ? seconds : 0;
}

export interface ReadOptions {
  sampleRate: number;
  /** Only this much of the start is kept, with a warning. */
  maxSeconds: number;
  onWarning: (warning: { message: string }) => void;
}

/** The sound in a file, or an error that says why it is of no use. */
export async function readSound(file: File, options: ReadOptions): Promise<Sound> {
  const { sampleRate, maxSeconds, onWarning } = options;
  const name = `“${file.name}”`;
  if (file.size > MAX_MEGABYTES * 1e6 || (await statedSeconds(file)) > MAX_MINUTES * 60) {
    throw new Error(
      `${name} is past the limit of ${MAX_MEGABYTES} MB or ${MAX_MINUTES} minutes. Open a shorter excerpt.`,
    );
  }
  const sound = await decodeSound(file, sampleRate).catch((cause: unknown) => {
    throw new Error(`This browser cannot decode ${name} as sound. Try a WAV, FLAC or MP3 file.`, {
      cause,
    });
  });
  if (duration(sound) < MIN_SECONDS) {
    throw new Error(
      `${name} is too short: separation needs at least ${MIN_SECONDS} second of sound.`,
    );
  }
  if (duration(sound) > maxSeconds) {
    sound.channels = sound.channels.map((samples) => samples.slice(0, maxSeconds * sampleRate));
    onWarning({ message: `Only the first ${maxSeconds} seconds of ${name} are used.` });
  }
  if (isSilent(...sound.channels)) throw new Error(`${name} is silent.`);
  return sound;
}

/** A 16-bit WAV file, turned down if it would clip. */
export function toWav({ channels, sampleRate }: Sound, name: string): File {
  const gain = 32767 / Math.max(1, peak(...channels));
  const integers = channels.map((samples) => samples.map((value) => Math.round(gain * value)));
  const wav = new WaveFile();
  wav.fromScratch(channels.length, sampleRate, "16", integers);
  return new File([wav.toBuffer() as Uint8Array<ArrayBuffer>], name, { type: "audio/wav" });
}
