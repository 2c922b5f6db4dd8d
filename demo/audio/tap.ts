import workletUrl from "./tap-worklet.ts?worker&url";

export const BLOCK_SIZE = 2048;

/** Hands the page every sample that a node puts out, block by block, until `signal` aborts. */
export async function tap(
  source: AudioNode,
  { channels, signal }: { channels: number; signal: AbortSignal },
  onBlock: (block: Float32Array[], frame: number) => void,
): Promise<void> {
  await source.context.audioWorklet.addModule(workletUrl);
  signal.throwIfAborted();
  const node = new AudioWorkletNode(source.context, "tap", {
    numberOfOutputs: 0,
    channelCount: channels,
    channelCountMode: "explicit",
    processorOptions: { channels, blockSize: BLOCK_SIZE },
  });
  node.port.onmessage = ({ data: [block, frame] }) => onBlock(block, frame);
  signal.addEventListener("abort", () => (node.port.onmessage = null));
  source.connect(node);
}
