// Short files are decoded whole, and long ones as they are read.
import { decodeSound, duration, type Sound } from "../kit/sound.ts";
import { Reader, type SoundStream } from "./streams.ts";
import { Take } from "./takes.ts";
import { judge, SILENT_MICROPHONE } from "./verdict.ts";
import { toWav } from "./wav.ts";

/** The most that is decoded whole. An hour would take gigabytes. */
const WHOLE_MEGABYTES = 200;
const WHOLE_MINUTES = 10;
const MIN_SECONDS = 1;

export const SOUND_FILES = "audio/*,.wav,.flac,.mp3,.m4a,.ogg,.opus,.webm";

/** By its size, or by the length that its header states. */
export async function isLong(file: File): Promise<boolean> {
  if (file.size > WHOLE_MEGABYTES * 1e6) return true;
  const audio = new Audio(URL.createObjectURL(file));
  await new Promise((resolve) => (audio.onloadedmetadata = audio.onerror = resolve));
  const seconds = audio.duration;
  const url = audio.src;
  audio.removeAttribute("src");
  audio.load(); // ends the reading, before its URL goes
  URL.revokeObjectURL(url);
  return Number.isFinite(seconds) && seconds > WHOLE_MINUTES * 60;
}

const undecodable = (file: File, cause: unknown) =>
  new Error(`This browser cannot decode “${file.name}” as sound. Try a WAV, FLAC or MP3 file.`, {
    cause,
  });

/** A long file, at its own sample rate. */
export async function streamSound(file: File): Promise<SoundStream> {
  const { openStream } = await import("./demuxer.ts");
  return openStream(file, (cause) => undecodable(file, cause));
}

async function startOf(file: File, seconds: number): Promise<File> {
  const stream = await streamSound(file);
  const { channelCount, sampleRate } = stream;
  const length = Math.min(stream.length, seconds * sampleRate);
  const channels = Array.from({ length: channelCount }, () => new Float32Array(length));
  const reader = new Reader(stream);
  await reader.fill([...channels]).finally(() => reader.close());
  return toWav({ channels, sampleRate }, file.name);
}

export interface ReadOptions {
  sampleRate: number;
  /** Only this much of the start is kept. A long file needs a limit. */
  limit?: { seconds: number; onWarning: (warning: { message: string }) => void };
}

/** The sound in a file and whether it is mono, or an error that says why it is of no use. */
export async function readSound(
  file: File,
  { sampleRate, limit }: ReadOptions,
): Promise<Sound & { isMono: boolean }> {
  const name = `“${file.name}”`;
  const part = limit && (await isLong(file)) ? await startOf(file, limit.seconds + 1) : file;
  const sound = await decodeSound(part, sampleRate).catch((cause: unknown) => {
    throw undecodable(file, cause);
  });
  requireLength(sound, file);
  if (limit && duration(sound) > limit.seconds) {
    sound.channels = sound.channels.map((samples) => samples.slice(0, limit.seconds * sampleRate));
    limit.onWarning({ message: `Only the first ${limit.seconds} seconds of ${name} are used.` });
  }
  const { faint, mono } = await judge(sound);
  if (!faint) return { ...sound, isMono: mono };
  throw new Error(
    file instanceof Take ? SILENT_MICROPHONE : `${name} holds only silence or faint hiss.`,
  );
}

export function requireLength(sound: Sound, file: File): void {
  if (duration(sound) >= MIN_SECONDS) return;
  throw new Error(
    `“${file.name}” is too short: separation needs at least ${MIN_SECONDS} second of sound.`,
  );
}
