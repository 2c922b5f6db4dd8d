// The library decides whether sound is mono, or only hiss. This is what the page then says.
import type { SoundCheck } from "linear-factors/audio";
import type { Sound } from "../kit/sound.ts";

export const SILENT_MICROPHONE =
  "The microphone heard only silence or faint hiss. Check that it is not muted, or choose another under “Microphone”.";

export const NEEDS_TWO = "Separating two voices takes two microphones in different places.";

/** Follows the name of a file or a device. */
export const IS_MONO = `is mono: it has the same sound on both channels, as most laptops and phones give, or sound on only one. ${NEEDS_TWO}`;

export const MIXING_NAMES = { room: "A room, with echoes", instantaneous: "Instantaneous" };

export async function judge({ channels, sampleRate }: Sound): Promise<SoundCheck> {
  const { checkSoundAsync } = await import("linear-factors/audio");
  return checkSoundAsync(channels, { sampleRate });
}
