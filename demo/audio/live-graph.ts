import { toAudioBuffer } from "../kit/sound.ts";
import { bundledVoice } from "../samples/bundled-voice.ts";
import { type Sample, VOICES } from "../samples/index.ts";
import { type Microphone, startContext } from "./microphone.ts";
import { BLOCK_SIZE, tap } from "./tap.ts";
import { COLUMNS } from "./wav.ts";

/** The samples on show: about 8 s, and a whole number of spectrogram columns to a block. */
const WINDOW = (COLUMNS * BLOCK_SIZE) / 2;
/** The time constant of a change in gain, which keeps it from clicking. */
const GLIDE_SECONDS = 0.015;

export type LiveSource = "voice" | "samples" | "microphones";

/** The last few seconds of each signal, aligned in time. Each list has two channels. */
export interface LiveSignals {
  sampleRate: number;
  inputs: Float32Array[];
  outputs: Float32Array[];
  /** Before the page mixed them; with two microphones, the same as the inputs. */
  voices: Float32Array[];
}

export interface LiveOptions {
  source: LiveSource;
  mixing: "instantaneous" | "room";
  microphone: Microphone;
  /** Stops everything, and releases the microphone. */
  signal: AbortSignal;
  onLost: (message: string) => void;
  /** Called after each block of BLOCK_SIZE samples. */
  onSignals: (signals: LiveSignals) => void;
}

export interface LiveGraph {
  latencySeconds: number;
  setMatrix(matrix: number[][]): void;
  /** Sends one signal to the headphones: 0 and 1 are the inputs, 2 and 3 the outputs. */
  solo(index: number | undefined): void;
}

/** A gain that also folds its input down to one channel. */
function monoGain(context: BaseAudioContext, gain: number): GainNode {
  return new GainNode(context, { gain, channelCount: 1, channelCountMode: "explicit" });
}

function glide(node: GainNode, gain: number): void {
  node.gain.setTargetAtTime(gain, node.context.currentTime, GLIDE_SECONDS);
}

function merge(channels: AudioNode[]): AudioNode {
  const merger = new ChannelMergerNode(channels[0].context, { numberOfInputs: channels.length });
  channels.forEach((channel, i) => channel.connect(merger, 0, i));
  return merger;
}

/** The first two outputs of a node, as a node each. */
function outputsOf(node: AudioNode): AudioNode[] {
  return [0, 1].map((output) => node.connect(monoGain(node.context, 1), output));
}

async function loop(context: AudioContext, sample: Sample): Promise<AudioNode> {
  const { sampleRate } = context;
  const buffer = toAudioBuffer({ channels: [await bundledVoice(sample, sampleRate)], sampleRate });
  const node = new AudioBufferSourceNode(context, { buffer, loop: true });
  node.start();
  return node;
}

async function openSources(context: AudioContext, options: LiveOptions): Promise<AudioNode[]> {
  const { source, microphone, signal, onLost } = options;
  if (source === "samples")
    return Promise.all([loop(context, VOICES.english), loop(context, VOICES.russian)]);
  const input = await microphone.open(context, {
    stereo: source === "microphones",
    signal,
    onLost,
  });
  if (source === "voice") return [input, await loop(context, VOICES.russian)];
  // A mono device comes out of this as the same sound twice, which the page then explains.
  const stereo = new GainNode(context, { channelCount: 2, channelCountMode: "explicit" });
  return outputsOf(
    input.connect(stereo).connect(new ChannelSplitterNode(context, { numberOfOutputs: 2 })),
  );
}

/** voices → W → inputs → separator → outputs, with a tap on all six signals. It starts with W = 0. */
export async function startLiveGraph(options: LiveOptions): Promise<LiveGraph> {
  const { mixing, signal, onSignals } = options;
  const context = startContext(signal);
  const { sampleRate } = context;
  const voices = await openSources(context, options);

  const inputs = voices.map(() => monoGain(context, 1));
  const weights = inputs.map((input) =>
    voices.map((voice) => {
      const weight = voice.connect(monoGain(context, 0)) as GainNode;
      weight.connect(input);
      return weight;
    }),
  );

  const { createSeparatorNode } = await import("linear-factors/audio");
  // The panel asks about silent and mono input itself, so that it can offer a way out.
  const separator = await createSeparatorNode(context, { channels: 2, mixing, onWarning() {} });
  if (signal.aborted) separator.close();
  signal.throwIfAborted();
  signal.addEventListener("abort", () => separator.close());
  merge(inputs).connect(separator);
  const audible = [...inputs, ...outputsOf(separator)];

  const monitors = audible.map((node) => node.connect(monoGain(context, 0)) as GainNode);
  for (const monitor of monitors) monitor.connect(context.destination);

  const tapped = [...audible, ...voices];
  const history = tapped.map(() => new Float32Array(WINDOW + separator.latency));
  const pair = (first: number, delay: number) =>
    history.slice(first, first + 2).map((samples) => samples.subarray(delay, delay + WINDOW));
  const signals = {
    sampleRate,
    inputs: pair(0, 0),
    outputs: pair(2, separator.latency),
    voices: pair(4, 0),
  };
  await tap(merge(tapped), { channels: tapped.length, signal }, (block) => {
    history.forEach((samples, i) =>
      samples.copyWithin(0, BLOCK_SIZE).set(block[i], samples.length - BLOCK_SIZE),
    );
    onSignals(signals);
  });

  return {
    latencySeconds: separator.latency / sampleRate,
    setMatrix: (matrix) =>
      weights.forEach((row, i) => row.forEach((weight, j) => glide(weight, matrix[i][j]))),
    solo: (index) => monitors.forEach((monitor, i) => glide(monitor, i === index ? 1 : 0)),
  };
}
