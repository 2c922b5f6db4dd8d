// TypeScript's DOM library does not describe the inside of an AudioWorklet.
declare class AudioWorkletProcessor {
  readonly port: MessagePort;
}
declare const currentFrame: number;
declare function registerProcessor(name: string, processor: unknown): void;

const QUANTUM = 128;

/** Gathers its input into blocks, and posts each to the page with the frame that it began at. */
class Tap extends AudioWorkletProcessor {
  private readonly block: Float32Array[];
  private filled = 0;

  constructor({ processorOptions: { channels, blockSize } }: AudioWorkletNodeOptions) {
    super();
    this.block = Array.from({ length: channels }, () => new Float32Array(blockSize));
  }

  process([input]: Float32Array[][]): boolean {
    // An input that has nothing playing into it has no channels.
    this.block.forEach((samples, i) => {
      if (input[i]) samples.set(input[i], this.filled);
      else samples.fill(0, this.filled);
    });
    this.filled = (this.filled + QUANTUM) % this.block[0].length;
    if (this.filled === 0)
      this.port.postMessage([this.block, currentFrame + QUANTUM - this.block[0].length]);
    return true;
  }
}

registerProcessor("tap", Tap);

export {};
