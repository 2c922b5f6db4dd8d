// What passes between a separator node and its processor on the audio thread.
import type { StreamSettings } from "./stream.js";

export const PROCESSOR_NAME = "linear-factors-separator";

export interface ProcessorOptions {
  module: WebAssembly.Module;
  settings: StreamSettings;
}

/** A number is a faulty input's state. The node sends only "close". */
export type ProcessorMessage = "ready" | number | { failure: string };
