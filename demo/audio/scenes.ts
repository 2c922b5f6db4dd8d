// What two microphones or more heard: from files, or in a simulated room.
import { fixed, listNames } from "../kit/format.ts";
import { toMono } from "../kit/signal.ts";
import type { Sound } from "../kit/sound.ts";
import type { Job } from "../kit/status.ts";
import { ROOM_DESCRIPTION, simulateRoom } from "./room.ts";
import { siSdr } from "./separation.ts";
import { isLong, readSound, streamSound } from "./sound-files.ts";
import { formatOf, type SoundStream, streamOf } from "./streams.ts";
import { Take } from "./takes.ts";
import { IS_MONO, judge, NEEDS_TWO } from "./verdict.ts";
import { toWav } from "./wav.ts";

const SAMPLE_RATE = 48_000;
const MAX_CHANNELS = 4;
const MAX_HOURS = 2;

export interface Scene {
  title: string;
  /** Downloads are named after it. */
  fileName: string;
  streams: SoundStream[];
  /** All its channels, if the visitor has no file of them. */
  made?: File;
  /** Each voice alone at the first microphone, and its SI-SDR there. */
  truth?: { voices: Float32Array[]; before: number[] };
}

export async function simulatedScene(): Promise<Scene> {
  const { sound, truth: voices } = await simulateRoom();
  const fileName = "simulated-room.wav";
  return {
    title: ROOM_DESCRIPTION,
    fileName,
    streams: [streamOf(sound)],
    made: toWav(sound, fileName),
    truth: { voices, before: voices.map((voice) => siSdr(sound.channels[0], voice)) },
  };
}

/** Side by side, to the end of the shortest. */
function joined(sounds: Sound[]): Sound {
  const { length, sampleRate } = formatOf(sounds.map(streamOf));
  const channels = sounds.flatMap((sound) => sound.channels.map((one) => one.subarray(0, length)));
  return { channels, sampleRate };
}

/** Long files are judged piece by piece, as they are separated. */
async function readStreams(files: File[]): Promise<{ streams: SoundStream[]; isMono: boolean }> {
  if ((await Promise.all(files.map(isLong))).includes(true))
    return { streams: await Promise.all(files.map(streamSound)), isMono: false };
  const sounds = await Promise.all(
    files.map((file) => readSound(file, { sampleRate: SAMPLE_RATE })),
  );
  if (sounds.length === 1) return { streams: sounds.map(streamOf), isMono: sounds[0].isMono };
  // A recorder may save one microphone as two channels.
  const distinct = sounds.map(({ channels, isMono }) => ({
    channels: isMono ? [toMono(channels)] : channels,
    sampleRate: SAMPLE_RATE,
  }));
  return { streams: distinct.map(streamOf), isMono: (await judge(joined(distinct))).mono };
}

/** The scene, or else the reason why two microphones cannot have made these files. */
export async function readScene(files: File[], { onWarning }: Job): Promise<Scene | string> {
  const title = listNames(files.map(({ name }) => name));
  if (files.length > MAX_CHANNELS)
    throw new Error(`These are ${files.length} files, and the most is ${MAX_CHANNELS}.`);
  const { streams, isMono } = await readStreams(files);
  const { channelCount, sampleRate, length } = formatOf(streams);
  if (channelCount > MAX_CHANNELS)
    throw new Error(`“${title}” has ${channelCount} channels, and the most is ${MAX_CHANNELS}.`);
  if (length > MAX_HOURS * 3600 * sampleRate)
    throw new Error(`“${title}” is past the limit of ${MAX_HOURS} hours. Open it in parts.`);
  if (streams.some((stream) => stream.sampleRate !== sampleRate))
    throw new Error(`${title} differ in sample rate, so one recorder cannot have made them.`);
  if (channelCount === 1) {
    return `“${title}” has only one channel. ${NEEDS_TWO} If each has its own file, open them together.`;
  }
  if (isMono)
    return files.length > 1
      ? `${title} hold the same sound. ${NEEDS_TWO}`
      : `“${title}” ${IS_MONO}`;
  if (streams.some((stream) => stream.length > length + 0.01 * sampleRate)) {
    onWarning({
      message: `The files differ in length, so only their first ${fixed(length / sampleRate, 1)} seconds are used. They must start together, as the tracks of one recorder do.`,
    });
  }
  const [first] = files;
  return { title, fileName: first.name, streams, made: first instanceof Take ? first : undefined };
}
