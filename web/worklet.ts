// The processor behind `createSeparatorNode`. It is bundled into one self-contained file.
import { Stream } from "./audio/stream.js";
import {
  PROCESSOR_NAME,
  type ProcessorMessage,
  type ProcessorOptions,
} from "./audio/worklet-messages.js";
import { instantiate } from "./engine/engine.js";

declare class AudioWorkletProcessor {
  readonly port: MessagePort;
}
declare function registerProcessor(name: string, processor: unknown): void;

/** One instance of the engine serves all the nodes of a context. */
let engine: ReturnType<typeof instantiate> | undefined;

class SeparatorProcessor extends AudioWorkletProcessor {
  #stream: Stream | undefined;
  #closed = false;
  readonly #sources: Float32Array[] = [];
  /** Stands in for an output that is not connected, which may have no channel. */
  #unheard = new Float32Array(128);

  constructor({ processorOptions }: { processorOptions: ProcessorOptions }) {
    super();
    this.port.onmessage = () => {
      this.#closed = true;
      this.#stream?.close();
      this.#stream = undefined;
    };
    this.#open(processorOptions).then(
      () => this.#send("ready"),
      (error: unknown) => this.#send({ failure: String(error) }),
    );
  }

  process(inputs: Float32Array[][], outputs: Float32Array[][]): boolean {
    if (!this.#stream) return !this.#closed;
    try {
      let length = inputs[0][0]?.length;
      for (let k = 0; k < outputs.length; k++) length ??= outputs[k][0]?.length;
      if (length && length !== this.#unheard.length) this.#unheard = new Float32Array(length);
      for (let k = 0; k < outputs.length; k++) this.#sources[k] = outputs[k][0] ?? this.#unheard;
      const fault = this.#stream.process(inputs[0], this.#sources);
      if (fault) this.#send(fault);
      return true;
    } catch (error) {
      this.#send({ failure: String(error) });
      return false;
    }
  }

  async #open({ module, settings }: ProcessorOptions): Promise<void> {
    this.#stream = new Stream(await (engine ??= instantiate(module)), settings);
  }

  #send(message: ProcessorMessage): void {
    this.port.postMessage(message);
  }
}

registerProcessor(PROCESSOR_NAME, SeparatorProcessor);
