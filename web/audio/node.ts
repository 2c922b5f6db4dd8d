import { isObject } from "../data/arrays.js";
import { loadFor } from "../engine/binaries.js";
import { warn } from "../engine/job.js";
import { LinearFactorsError } from "../errors.js";
import * as rules from "../options/rules.js";
import { checkLiveOptions, type StreamOptions } from "./live.js";
import { Stream, warningFor } from "./stream.js";
import {
  PROCESSOR_NAME,
  type ProcessorMessage,
  type ProcessorOptions,
} from "./worklet-messages.js";

/** Options of {@link createSeparatorNode}. */
export interface SeparatorNodeOptions extends StreamOptions {
  /** It may be left out; if given, it must be the context's. */
  sampleRate?: number | undefined;
}

/** One input with a channel per microphone, and one mono output per source. */
export interface SeparatorNode extends AudioNode {
  /** How many samples the outputs lag the input. */
  readonly latency: number;
  /** Disconnects the node and frees its memory. It can be called twice. */
  close(): void;
  /** The same as `close`, for `using`. */
  [Symbol.dispose](): void;
}

const CONTEXT = rules.rule(
  "an AudioContext with an audioWorklet, which needs https or localhost",
  (value) => isObject(value) && isObject(value.audioWorklet),
);

/** Resolves once the processor is ready. From then on its warnings and its failure are passed on. */
function listen(node: AudioWorkletNode, onWarning: StreamOptions["onWarning"]): Promise<void> {
  return new Promise((resolve, reject) => {
    let fail = (reason: string): void => reject(new Error(reason));
    node.onprocessorerror = () => fail("its processor threw");
    node.port.onmessageerror = () => fail("its processor could not be reached");
    node.port.onmessage = ({ data }: MessageEvent<ProcessorMessage>) => {
      if (typeof data === "number") return warn(warningFor(data), onWarning);
      if (data !== "ready") return fail(data.failure);
      fail = (reason) => {
        const message = `The separator node stopped, and is silent: ${reason}. Make a new one.`;
        warn({ code: "stopped", message }, onWarning);
      };
      resolve();
    };
  });
}

/**
 * An `AudioNode` that separates its input live, on the audio thread. While its channels are silent
 * or identical it passes them on and warns. It runs `init()` itself.
 */
export async function createSeparatorNode(
  audioContext: BaseAudioContext,
  options?: SeparatorNodeOptions,
): Promise<SeparatorNode> {
  rules.requireValue(audioContext, CONTEXT, "audioContext");
  const sampleRate = options?.sampleRate ?? audioContext.sampleRate;
  const { onWarning, ...settings } = checkLiveOptions(
    { ...options, sampleRate },
    "createSeparatorNode",
  );
  const contextRate = rules.numberWhere(
    `the context's, ${audioContext.sampleRate}`,
    (hertz) => hertz === audioContext.sampleRate,
  );
  rules.requireValue(sampleRate, contextRate, "sampleRate");

  // Opening a stream here checks the settings, and gives the latency.
  const { module, engine } = await loadFor("openStream");
  const trial = new Stream(engine, settings);
  trial.close();

  let node: AudioWorkletNode;
  try {
    // Bundlers recognize this very form, copy the file and rewrite the URL.
    await audioContext.audioWorklet.addModule(new URL("./worklet.js", import.meta.url));
    node = new AudioWorkletNode(audioContext, PROCESSOR_NAME, {
      numberOfOutputs: settings.channels,
      outputChannelCount: new Array(settings.channels).fill(1),
      channelCount: settings.channels,
      channelCountMode: "explicit",
      channelInterpretation: "discrete",
      processorOptions: { module, settings } satisfies ProcessorOptions,
    });
    await listen(node, onWarning);
  } catch (cause) {
    throw new LinearFactorsError("not-initialized", `The audio worklet did not start: ${cause}`, {
      cause,
    });
  }
  const close = (): void => {
    node.port.postMessage("close");
    node.port.onmessage = null;
    node.disconnect();
  };
  return Object.assign(node, { latency: trial.latency, close, [Symbol.dispose]: close });
}
