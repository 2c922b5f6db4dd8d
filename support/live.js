// Running a whole recording through the live separator.
import { LiveSeparator } from "linear-factors/audio";
import { meanGain } from "./signals.js";

/** The sources with the latency taken off, so that they line up with the input. */
export function separateLive(channels, options) {
  const separator = new LiveSeparator({ channels: channels.length, ...options });
  const sources = separator.process(channels).map((source) => source.subarray(separator.latency));
  separator.close();
  return sources;
}

/** The gain in SI-SDR from 5 s on, for a room scene at 16 kHz. */
export function liveGain({ channels, truths }) {
  const sampleRate = 16_000;
  const sources = separateLive(channels, { sampleRate, mixing: "room" });
  return meanGain(sources, truths, channels[0], 5 * sampleRate, sources[0].length);
}
