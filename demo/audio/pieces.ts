// A recording of any length, separated a few minutes at a time, so that memory does not grow with it.
import type { Mixing, Separation, Warning } from "linear-factors/audio";
import type { Job } from "../kit/status.ts";
import { match } from "./separation.ts";
import { formatOf, Reader, type SoundStream } from "./streams.ts";
import { Tape } from "./wav.ts";

/** Of all channels together: five and a half minutes of 48 kHz stereo. */
const PIECE_SAMPLES = 32e6;
/** A piece reaches this share of its length into each neighbour, by which its sources are ordered. */
const MARGIN = 0.04;

export interface PieceOptions {
  mixing: Mixing | "auto";
  nSources: number;
  pieceSamples?: number;
}

export interface SeparatedTapes {
  microphones: Tape[];
  sources: Tape[];
  /** Absent if all of it was mono or faint. */
  mixing?: Mixing;
  /** Every piece that held two sounds came out as different ones. */
  isSeparated: boolean;
}

/** A piece that is mono or faint has no `mixing`, and goes to the first source as it is. */
async function separatePiece(
  channels: Float32Array[],
  options: PieceOptions & Job & { sampleRate: number },
): Promise<Partial<Separation> & { sources: Float32Array[] }> {
  const { separateAsync, LinearFactorsError } = await import("linear-factors/audio");
  const isPassedOn = ({ code }: Warning) => code === "mono" || code === "faint";
  const onWarning = (warning: Warning) => isPassedOn(warning) || options.onWarning(warning);
  try {
    const result = await separateAsync(channels, { ...options, onWarning });
    return result.report.warnings.some(isPassedOn) ? { sources: result.sources } : result;
  } catch (error) {
    // Two channels that are the very same, or silent. Of more, the library says which are.
    if (!(error instanceof LinearFactorsError && error.code === "rank") || channels.length > 2)
      throw error;
    return {
      sources: [channels[0], new Float32Array(channels[0].length)] as Separation["sources"],
    };
  }
}

/** `arrange` orders the first piece's sources, and those of later pieces follow them. */
export async function separateInPieces(
  streams: SoundStream[],
  { pieceSamples = PIECE_SAMPLES, ...options }: PieceOptions,
  job: Job,
  arrange: (sources: Float32Array[]) => Float32Array[] = (sources) => sources,
): Promise<SeparatedTapes> {
  const { channelCount, sampleRate, length } = formatOf(streams);
  const tapes = (count: number) =>
    Array.from({ length: count }, () => new Tape(length, sampleRate));
  const result: SeparatedTapes = {
    microphones: tapes(channelCount),
    sources: tapes(options.nSources),
    isSeparated: true,
  };
  const count = Math.ceil((channelCount * length) / pieceSamples);
  const margin = count > 1 ? Math.ceil((MARGIN * length) / count) : 0;
  const boundary = (piece: number) => Math.round((piece * length) / count);
  const endsOf = (signals: Float32Array[]) =>
    signals.map((one) => one.slice(-2 * margin || Infinity));
  const readers = streams.map((stream) => new Reader(stream));
  let last: { channels: Float32Array[]; sources: Float32Array[] } | undefined;
  try {
    for (let piece = 0; piece < count; piece++) {
      const [before, after] = [last ? margin : 0, piece + 1 < count ? margin : 0];
      const own = boundary(piece + 1) - boundary(piece);
      const channels = result.microphones.map(() => new Float32Array(before + own + after));
      last?.channels.forEach((shared, c) => channels[c].set(shared));
      const unread = channels.map((samples) => samples.subarray(2 * before));
      for (const reader of readers) await reader.fill(unread, job.signal);

      const { mixing, separated, ...found } = await separatePiece(channels, {
        ...options,
        ...job,
        sampleRate,
        onProgress: ({ fraction }) => job.onProgress({ fraction: (piece + fraction) / count }),
      });
      const sources = last
        ? match(
            found.sources.map((one) => one.subarray(0, 2 * margin)),
            last.sources,
          ).order.map((k) => found.sources[k])
        : arrange(found.sources);
      result.mixing ??= mixing;
      result.isSeparated &&= separated ?? true;
      result.microphones.forEach((tape, c) =>
        tape.append(channels[c].subarray(before, before + own)),
      );
      result.sources.forEach((tape, k) => tape.append(sources[k].subarray(before, before + own)));
      last = { channels: endsOf(channels), sources: endsOf(sources) };
    }
  } finally {
    for (const reader of readers) reader.close();
  }
  return result;
}
