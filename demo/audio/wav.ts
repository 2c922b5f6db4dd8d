// 16-bit WAV files, from samples that are all there or that come a piece at a time.
import { WaveFile } from "wavefile";
import { peak } from "../kit/numbers.ts";
import type { SoundFile } from "../kit/playback.ts";
import type { Sound } from "../kit/sound.ts";

/** A picture of a long sound is drawn from this many evenly spaced snippets. */
export const COLUMNS = 384;
const LONGEST_SNIPPET = 4096;

/** wavefile takes only whole sounds, so it writes an empty one, whose two sizes are then set. */
function header(channelCount: number, sampleRate: number, length: number): BlobPart {
  const wav = new WaveFile();
  wav.fromScratch(channelCount, sampleRate, "16", []);
  const view = new DataView(Uint8Array.from(wav.toBuffer()).buffer);
  const bytes = 2 * channelCount * length;
  view.setUint32(4, view.byteLength - 8 + bytes, true);
  view.setUint32(view.byteLength - 4, bytes, true);
  return view;
}

/** Turned down if `highest` would clip. */
function interleaved(channels: Float32Array[], highest: number): BlobPart {
  const gain = 32767 / Math.max(1, highest);
  const integers = new Int16Array(channels.length * channels[0].length);
  channels.forEach((samples, c) => {
    for (let t = 0; t < samples.length; t++)
      integers[t * channels.length + c] = Math.round(gain * samples[t]);
  });
  return integers;
}

export function wavParts({ channels, sampleRate }: Sound): BlobPart[] {
  return [
    header(channels.length, sampleRate, channels[0].length),
    interleaved(channels, peak(...channels)),
  ];
}

export const toWav = (sound: Sound, name: string): File =>
  new File(wavParts(sound), name, { type: "audio/wav" });

/** One channel, written to blobs, which the browser can keep on disk. Only snippets stay in memory. */
export class Tape implements SoundFile {
  readonly snippets: Float32Array;
  readonly seconds: number;
  private readonly parts: BlobPart[];
  private highest = 0;
  private written = 0;

  constructor(
    private readonly length: number,
    readonly sampleRate: number,
  ) {
    this.seconds = length / sampleRate;
    this.parts = [header(1, sampleRate, length)];
    this.snippets = new Float32Array(
      COLUMNS * Math.min(LONGEST_SNIPPET, Math.floor(length / COLUMNS)),
    );
  }

  get file(): Blob {
    return new Blob(this.parts, { type: "audio/wav" });
  }

  get peak(): number {
    return Math.min(1, this.highest);
  }

  append(samples: Float32Array): void {
    this.highest = Math.max(this.highest, peak(samples));
    this.parts.push(new Blob([interleaved([samples], this.highest)]));
    const size = this.snippets.length / COLUMNS;
    for (let column = 0; column < COLUMNS; column++) {
      const start = Math.floor((column * this.length) / COLUMNS) - this.written;
      if (start + size <= 0) continue;
      const snippet = samples.subarray(Math.max(0, start), start + size);
      this.snippets.set(snippet, column * size + Math.max(0, -start));
    }
    this.written += samples.length;
  }
}
