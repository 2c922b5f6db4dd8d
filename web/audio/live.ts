/// <reference lib="esnext.disposable" preserve="true" />
import { isSingle, isVector } from "../data/arrays.js";
import { shapeError } from "../data/table.js";
import { loadedFor } from "../engine/binaries.js";
import { warn } from "../engine/job.js";
import { describe, LinearFactorsError } from "../errors.js";
import type { WarningOptions } from "../options/common.js";
import * as rules from "../options/rules.js";
import { requireTwoChannels, SAMPLE_RATE, type Mixing, type MixingOptions } from "./settings.js";
import { LOUDEST_SAMPLE, Stream, warningFor } from "./stream.js";

/** Options of every live separator. */
export interface StreamOptions extends MixingOptions, Pick<WarningOptions, "onWarning"> {
  /** The number of microphones and of sources, from 2 to 4. Default: 2. */
  channels?: number | undefined;
}

/** Options of `new LiveSeparator`. */
export interface LiveOptions extends StreamOptions {
  /** In hertz. */
  sampleRate: number;
}

const RULES: rules.Rules<LiveOptions> = {
  channels: rules.wholeNumber(2, 4),
  sampleRate: SAMPLE_RATE,
  mixing: rules.name,
  onWarning: rules.callback,
};

/** @internal */
export function checkLiveOptions(
  options: LiveOptions,
  call: string,
): LiveOptions & { channels: number } {
  requireTwoChannels(options?.channels);
  return {
    channels: 2,
    ...rules.checkAllOptions(options, RULES, call, ["sampleRate"]),
  } as LiveOptions & { channels: number };
}

/** Frees the streams that are dropped without `close()`. */
const forgotten = /* @__PURE__ */ new FinalizationRegistry<Stream>((stream) => stream.close());

/** Separates a stream block by block, in constant memory, and follows the mixing as it changes. */
export class LiveSeparator {
  /** How many samples the output lags the input: 0 for `"instantaneous"`, else under 50 ms. */
  readonly latency: number;
  /** The number of channels in and of sources out. */
  readonly channels: number;
  readonly #onWarning: StreamOptions["onWarning"];
  #stream: Stream | undefined;

  constructor(options: LiveOptions) {
    const { onWarning, ...settings } = checkLiveOptions(options, "new LiveSeparator");
    this.#stream = new Stream(loadedFor("openStream").engine, settings);
    this.#onWarning = onWarning;
    this.latency = this.#stream.latency;
    this.channels = settings.channels;
    forgotten.register(this, this.#stream, this);
  }

  /** The kind of mixing that is being undone now. */
  get mixing(): Mixing {
    return this.#open().mixing;
  }

  /**
   * Takes one array per channel, of any one length, and gives as many samples of each source, as
   * the first channel has it. With `output`, which may be `block` itself, it allocates nothing.
   */
  process<Buffer extends ArrayBufferLike = ArrayBuffer>(
    block: readonly ArrayLike<number>[],
    output?: Float32Array<Buffer>[],
  ): Float32Array<Buffer>[] {
    const stream = this.#open();
    const length = block?.[0]?.length;
    this.#requireArrays(block, length, "The block", isVector);
    if (output) this.#requireArrays(output, length, "The output", isSingle);
    for (let c = 0; c < this.channels; c++) requireFiniteSamples(block[c], c);
    const sources =
      output ??
      block.map(
        () => new Float32Array(length) as Float32Array<ArrayBufferLike> as Float32Array<Buffer>,
      );
    const fault = stream.process(block, sources);
    if (fault) warn(warningFor(fault), this.#onWarning);
    return sources;
  }

  /** Frees the stream's memory. It can be called twice. */
  close(): void {
    forgotten.unregister(this);
    this.#stream?.close();
    this.#stream = undefined;
  }

  /** The same as `close`, for `using`. */
  [Symbol.dispose](): void {
    this.close();
  }

  #open(): Stream {
    if (this.#stream) return this.#stream;
    throw new LinearFactorsError(
      "not-initialized",
      "This LiveSeparator is closed. Make a new one.",
    );
  }

  #requireArrays(
    arrays: unknown,
    length: number,
    what: string,
    isKind: (array: unknown) => boolean,
  ): void {
    if (!Array.isArray(arrays) || arrays.length !== this.channels) {
      throw shapeError(
        `${what} is ${describe(arrays)}, and must be an array of ${this.channels} Float32Array.`,
      );
    }
    for (let c = 0; c < arrays.length; c++) {
      if (!isKind(arrays[c]))
        throw shapeError(`${what} has ${describe(arrays[c])} as channel ${c}, not a Float32Array.`);
      if (arrays[c].length === length) continue;
      throw shapeError(`${what} has ${arrays[c].length} samples in channel ${c}, not ${length}.`);
    }
  }
}

function requireFiniteSamples(samples: ArrayLike<number>, channel: number): void {
  for (let i = 0; i < samples.length; i++) {
    if (typeof samples[i] === "number" && Math.abs(samples[i]) <= LOUDEST_SAMPLE) continue;
    throw new LinearFactorsError(
      "non-finite",
      `Sample ${i} of channel ${channel} is ${describe(samples[i])}, and must be a number within ` +
        `±${LOUDEST_SAMPLE.toExponential()}. The block was not taken, and the stream can go on.`,
    );
  }
}
