// A live separator inside one instance of the engine. The page's thread and the audio thread share
// this code, so once it is open it allocates nothing.
import type { Engine } from "../engine/engine.js";
import { LinearFactorsError } from "../errors.js";
import type { Warning } from "../options/common.js";
import type { Mixing } from "./settings.js";

export interface StreamSettings {
  channels: number;
  sampleRate: number;
  mixing?: string | undefined;
}

interface StreamFunctions {
  streamSamples(handle: number): Float32Array;
  processStream(handle: number, count: number): number;
  streamMixing(handle: number): Mixing;
  closeStream(handle: number): void;
}

/** Past this, a sample's square could overflow. */
export const LOUDEST_SAMPLE = 1e10;

/** By the value of InputState in cpp/audio/input_monitor.h, from 1 on. */
const FAULTS: [Warning["code"], string][] = [
  ["rank-deficient", "The input is silent"],
  ["rank-deficient", "A channel is silent"],
  ["rank-deficient", "Two channels are identical"],
  ["faint", "The input has held only faint, steady noise"],
  ["mono", "The channels have held one sound and a little noise, as from a single microphone"],
];

export function warningFor(inputState: number): Warning {
  const [code, fault] = FAULTS[inputState - 1];
  const why =
    "Separation needs sound from different microphones, so the input passes through for now.";
  return { code, message: `${fault}. ${why}` };
}

export class Stream {
  readonly latency: number;
  readonly #functions: StreamFunctions;
  readonly #handle: number;
  readonly #channels: number;
  readonly #capacity: number;
  #samples: Float32Array;
  #inputState = 0;

  constructor(engine: Engine, settings: StreamSettings) {
    const { result, code, message } = engine.call("openStream", { ...settings });
    if (code) throw new LinearFactorsError(code, message ?? "");
    const opened = result as Record<string, number>;
    this.latency = opened.latency;
    this.#functions = engine as unknown as StreamFunctions;
    this.#handle = opened.handle;
    this.#channels = settings.channels;
    this.#capacity = opened.capacity;
    this.#samples = this.#functions.streamSamples(this.#handle);
  }

  get mixing(): Mixing {
    return this.#functions.streamMixing(this.#handle);
  }

  /**
   * An absent channel, and a sample that is not finite, count as silence. Returns the input's
   * state if it has just turned faulty, and otherwise 0.
   */
  process(input: readonly ArrayLike<number>[], output: readonly Float32Array[]): number {
    // The view goes empty when other calls grow the memory.
    if (this.#samples.length === 0) this.#samples = this.#functions.streamSamples(this.#handle);
    const { length } = output[0];
    let fault = 0;
    for (let first = 0; first < length; first += this.#capacity) {
      const count = Math.min(this.#capacity, length - first);
      for (let c = 0; c < this.#channels; c++) this.#copyIn(c, input[c], first, count);
      const state = this.#functions.processStream(this.#handle, count);
      if (state !== this.#inputState) fault = state || fault;
      this.#inputState = state;
      for (let c = 0; c < this.#channels; c++) this.#copyOut(c, output[c], first, count);
    }
    return fault;
  }

  close(): void {
    this.#functions.closeStream(this.#handle);
  }

  #copyIn(
    channel: number,
    from: ArrayLike<number> | undefined,
    first: number,
    count: number,
  ): void {
    const samples = this.#samples;
    const offset = channel * this.#capacity;
    if (!from) return void samples.fill(0, offset, offset + count);
    for (let i = 0; i < count; i++) {
      const sample = from[first + i];
      samples[offset + i] = Math.abs(sample) <= LOUDEST_SAMPLE ? sample : 0;
    }
  }

  #copyOut(channel: number, to: Float32Array, first: number, count: number): void {
    const samples = this.#samples;
    const offset = channel * this.#capacity;
    for (let i = 0; i < count; i++) to[first + i] = samples[offset + i];
  }
}
