// Loaded only for a long file.
import {
  ADTS,
  AudioBufferSink,
  BlobSource,
  FLAC,
  Input,
  MATROSKA,
  MP3,
  MP4,
  OGG,
  QTFF,
  WAVE,
  WEBM,
} from "mediabunny";
import { channelsOf } from "../kit/sound.ts";
import type { SoundStream } from "./streams.ts";

const formats = [WAVE, FLAC, MP4, QTFF, OGG, WEBM, MATROSKA, MP3, ADTS];

/** `explain` makes the error for a file that cannot be decoded, at its start or later. */
export async function openStream(
  file: File,
  explain: (cause: unknown) => Error,
): Promise<SoundStream> {
  try {
    const input = new Input({ source: new BlobSource(file), formats });
    const track = await input.getPrimaryAudioTrack();
    if (!track) throw new Error("It has no audio track.");
    const sink = new AudioBufferSink(track);
    // What the decoder gives may differ from what the header states.
    const start = sink.buffers(0);
    const { value: first } = await start.next();
    await start.return();
    if (!first) throw new Error("Its audio track is empty.");
    const { numberOfChannels, sampleRate } = first.buffer;
    return {
      channelCount: numberOfChannels,
      sampleRate,
      length: Math.round(((await track.computeDuration()) - first.timestamp) * sampleRate),
      async *blocks() {
        try {
          for await (const { buffer } of sink.buffers(0)) yield channelsOf(buffer);
        } catch (cause) {
          throw explain(cause);
        }
      },
    };
  } catch (cause) {
    throw explain(cause);
  }
}
