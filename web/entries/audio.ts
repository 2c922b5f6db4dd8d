/**
 * Blind separation of sound, recorded or live, and the removal of a loudspeaker's echo.
 * @module linear-factors/audio
 */
export * from "../common.js";
export type { AudioBufferLike, Channels } from "../audio/channels.js";
export { checkSound, checkSoundAsync, type CheckOptions, type SoundCheck } from "../audio/check.js";
export { removeEcho, removeEchoAsync, type EchoOptions, type EchoRemoval } from "../audio/echo.js";
export { LiveSeparator, type LiveOptions, type StreamOptions } from "../audio/live.js";
export {
  createSeparatorNode,
  type SeparatorNode,
  type SeparatorNodeOptions,
} from "../audio/node.js";
export {
  separate,
  separateAsync,
  type SeparateOptions,
  type Separation,
} from "../audio/separate.js";
export type { Mixing, MixingOptions } from "../audio/settings.js";
