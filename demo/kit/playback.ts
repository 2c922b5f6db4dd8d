// Plays one sound at a time.
import { button } from "./controls.ts";
import { peak } from "./numbers.ts";
import { duration, type Sound, toAudioBuffer } from "./sound.ts";

const PLAYBACK_PEAK = 0.7;

let context: AudioContext | undefined;
let stopCurrent: (() => void) | undefined;

export function stopSound(): void {
  stopCurrent?.();
}

/**
 * Plays a sound at a safe, even level, in place of whatever is playing. Call it from a click.
 * Returns a clock: the seconds played so far.
 */
function playSound(sound: Sound, onEnd: () => void, startSeconds: number): () => number {
  stopSound();
  const output = (context ??= new AudioContext());
  void output.resume();
  const source = new AudioBufferSourceNode(output, { buffer: toAudioBuffer(sound) });
  const level = new GainNode(output, { gain: PLAYBACK_PEAK / (peak(...sound.channels) || 1) });
  source.connect(level).connect(output.destination);
  source.onended = stopCurrent = () => {
    source.onended = null;
    stopCurrent = undefined;
    source.stop();
    level.disconnect();
    onEnd();
  };
  source.start(0, startSeconds);
  const origin = output.currentTime - startSeconds;
  return () => output.currentTime - origin;
}

/** What a play button last started, while it plays. */
let playing: { seconds: number; clock: () => number } | undefined;

/**
 * A button that plays and stops; `name` completes its accessible name, "Play mixture 1". It takes
 * over from a sound of the same length in mid-sentence, so that the two can be compared. `onTime`
 * hears the position at every frame, and `undefined` at the end.
 */
export function playButton(
  name: string,
  getSound: () => Sound | undefined,
  onTime?: (seconds: number | undefined) => void,
): HTMLButtonElement {
  const element = button("", toggle, { small: true });
  let frame = 0;

  function show(isPlaying: boolean): void {
    element.textContent = isPlaying ? "Stop" : "Play";
    element.ariaLabel = `${element.textContent} ${name}`;
    element.classList.toggle("primary", isPlaying);
  }

  function follow(): void {
    onTime?.(playing?.clock());
    frame = requestAnimationFrame(follow);
  }

  function end(): void {
    cancelAnimationFrame(frame);
    frame = 0;
    playing = undefined;
    onTime?.(undefined);
    show(false);
  }

  function toggle(): void {
    if (frame) return stopSound();
    const sound = getSound();
    if (!sound) return;
    const seconds = duration(sound);
    playing = {
      seconds,
      clock: playSound(sound, end, playing?.seconds === seconds ? playing.clock() : 0),
    };
    follow();
    show(true);
  }

  show(false);
  return element;
}
