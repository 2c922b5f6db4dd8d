import { playButton, stopSound } from "../../kit/playback.ts";
import { SAMPLE_RATE } from "../parts/room.ts";
import { select } from "./controls.ts";
import type { Input } from "./derived.ts";
import type { Figure } from "./figure.ts";

export interface Listening<Track> {
  track: Input<Track>;
  /** How far the sound has got, while it plays. */
  seconds?: number;
}

/** A menu of sounds, whose key is "listen", and a button that plays the chosen one. */
export function listener<Track extends string>(
  figure: Figure,
  tracks: Record<Track, string>,
  samplesOf: (track: Track) => Float32Array | undefined,
  onTime?: () => void,
): Listening<Track> {
  const listening: Listening<Track> = { track: select(figure, "listen", "Listen to", tracks) };
  const play = playButton(
    "the chosen sound",
    () => {
      const samples = samplesOf(listening.track.value);
      return samples && { channels: [samples], sampleRate: SAMPLE_RATE };
    },
    (seconds) => {
      listening.seconds = seconds;
      onTime?.();
    },
  );
  play.className = "player";
  figure.controls.append(play);

  const stopOwnSound = () => listening.seconds !== undefined && stopSound();
  figure.settings.listeners.add(stopOwnSound);
  figure.onHidden.add(stopOwnSound);
  return listening;
}
