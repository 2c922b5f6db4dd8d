import { dot } from "../kit/numbers.ts";
import { siSdr } from "./separation.ts";

/** A channel this far below the other, or a difference this far below both, is only hiss. */
const NEGLIGIBLE_DECIBELS = 45;

export const MIXING_NAMES = { room: "A room, with echoes", instantaneous: "Instantaneous" };

/**
 * Why a sound cannot have come from two microphones, if it cannot. It goes by the samples, because
 * many devices claim two channels and give one.
 */
export function whyNotStereo(channels: Float32Array[]): string | undefined {
  const need = "Separating two voices takes two microphones in different places.";
  if (channels.length === 1) return `has only one channel. ${need}`;
  if (channels.length > 2) return undefined;
  const [left, right] = channels;
  const imbalance = Math.abs(10 * Math.log10(dot(left, left) / dot(right, right)));
  if (imbalance > NEGLIGIBLE_DECIBELS) return `has sound on only one of its channels. ${need}`;
  if (siSdr(left, right) > NEGLIGIBLE_DECIBELS) {
    return `has the same sound on both channels, as most laptops and phones give. ${need}`;
  }
  return undefined;
}
