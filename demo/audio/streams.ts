import type { Sound } from "../kit/sound.ts";

/** Sound that can be read from its start, as often as needed. */
export interface SoundStream {
  channelCount: number;
  sampleRate: number;
  length: number;
  blocks(): AsyncIterator<Float32Array[]> | Iterator<Float32Array[]>;
}

export function streamOf({ channels, sampleRate }: Sound): SoundStream {
  const blocks = () => [channels].values();
  return { channelCount: channels.length, sampleRate, length: channels[0].length, blocks };
}

/** Streams side by side, as the channels of one recording, which ends with the shortest. */
export function formatOf(streams: SoundStream[]): Omit<SoundStream, "blocks"> {
  return {
    channelCount: streams.reduce((total, { channelCount }) => total + channelCount, 0),
    sampleRate: streams[0].sampleRate,
    length: Math.min(...streams.map(({ length }) => length)),
  };
}

/** Reads a stream into arrays of any length. */
export class Reader {
  private readonly blocks;
  private rest: Float32Array[] = [];

  constructor(private readonly stream: SoundStream) {
    this.blocks = stream.blocks();
  }

  /** Fills the first of the arrays, one for each of its channels, and takes them off the list. */
  async fill(arrays: Float32Array[], signal?: AbortSignal): Promise<void> {
    const own = arrays.splice(0, this.stream.channelCount);
    for (let at = 0; at < own[0].length;) {
      signal?.throwIfAborted();
      if (!this.rest[0]?.length) {
        const next = await this.blocks.next();
        if (next.done) return;
        this.rest = next.value;
      }
      const count = Math.min(own[0].length - at, this.rest[0].length);
      own.forEach((samples, c) => samples.set(this.rest[c].subarray(0, count), at));
      this.rest = this.rest.map((samples) => samples.subarray(count));
      at += count;
    }
  }

  close(): void {
    void this.blocks.return?.();
  }
}
