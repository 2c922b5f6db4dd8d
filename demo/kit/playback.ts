// Plays one sound at a time.
import { button } from "./controls.ts";
import { peak } from "./numbers.ts";
import { duration, setAudioSession, type Sound, toAudioBuffer } from "./sound.ts";

const PLAYBACK_PEAK = 0.7;
/** So that hiss stays hiss. */
const MAX_GAIN = 20;

/** A sound too long to hold as samples. */
export interface SoundFile {
  file: Blob;
  sampleRate: number;
  seconds: number;
  peak: number;
}

/** Sounds that are to be compared in loudness are given one `peak`. */
export type Playable = (Sound & { peak?: number }) | SoundFile;

export const secondsOf = (sound: Playable): number =>
  "file" in sound ? sound.seconds : duration(sound);

interface Source {
  node: AudioNode;
  /** The position, in seconds. */
  clock(): number;
  stop(): void;
}

let context: AudioContext | undefined;
let playing: { seconds: number; source: Source; stop(): void } | undefined;

export function stopSound(): void {
  playing?.stop();
}

/** Browsers resample a context's output well, but Chromium resamples a buffer by straight lines. */
function contextAt(sampleRate: number): AudioContext {
  if (context?.sampleRate !== sampleRate) {
    void context?.close();
    context = new AudioContext({ sampleRate });
  }
  void context.resume();
  return context;
}

function startSamples(output: AudioContext, sound: Sound, from: number): Source {
  const node = new AudioBufferSourceNode(output, { buffer: toAudioBuffer(sound) });
  node.onended = stopSound;
  node.start(0, from);
  const origin = output.currentTime - from;
  return {
    node,
    clock: () => output.currentTime - origin,
    stop() {
      node.onended = null;
      node.stop();
    },
  };
}

function startFile(output: AudioContext, file: Blob, from: number): Source {
  const url = URL.createObjectURL(file);
  const audio = new Audio(url);
  audio.onended = audio.onerror = stopSound;
  audio.currentTime = from;
  audio.play().catch(() => {}); // It rejects if it is stopped before it has begun.
  return {
    node: output.createMediaElementSource(audio),
    clock: () => audio.currentTime,
    stop() {
      audio.onended = audio.onerror = null;
      audio.removeAttribute("src");
      audio.load(); // ends the reading, before its URL goes
      URL.revokeObjectURL(url);
    },
  };
}

/** Plays a sound at a safe, even level, in place of whatever is playing. Call it from a click. */
function playSound(sound: Playable, from: number, onEnd: () => void): void {
  stopSound();
  setAudioSession("playback");
  const output = contextAt(sound.sampleRate);
  const isFile = "file" in sound;
  const source = isFile ? startFile(output, sound.file, from) : startSamples(output, sound, from);
  const highest = isFile ? sound.peak : (sound.peak ?? peak(...sound.channels));
  const level = new GainNode(output, { gain: Math.min(MAX_GAIN, PLAYBACK_PEAK / highest) });
  source.node.connect(level).connect(output.destination);
  playing = {
    seconds: secondsOf(sound),
    source,
    stop() {
      playing = undefined;
      source.stop();
      level.disconnect();
      setAudioSession("auto"); // Safari opens no microphone during "playback".
      onEnd();
    },
  };
}

export interface PlayButton extends HTMLButtonElement {
  /** Plays from that share of the sound's length. */
  playFrom(share: number): void;
}

/**
 * A button that plays and stops; `name` completes its accessible name, "Play mixture 1". It takes
 * over from a sound of the same length in mid-sentence, so that the two can be compared. `onTime`
 * hears the position at every frame, and `undefined` at the end.
 */
export function playButton(
  name: string,
  getSound: () => Playable | undefined,
  onTime?: (seconds: number | undefined) => void,
): PlayButton {
  const element = button("", () => (frame ? stopSound() : playFrom()), { small: true });
  let frame = 0;

  function show(isPlaying: boolean): void {
    element.textContent = isPlaying ? "Stop" : "Play";
    element.ariaLabel = `${element.textContent} ${name}`;
    element.classList.toggle("primary", isPlaying);
  }

  function follow(): void {
    onTime?.(playing?.source.clock());
    frame = requestAnimationFrame(follow);
  }

  function end(): void {
    cancelAnimationFrame(frame);
    frame = 0;
    onTime?.(undefined);
    show(false);
  }

  function playFrom(share?: number): void {
    const sound = getSound();
    if (!sound) return;
    const seconds = secondsOf(sound);
    const reached = playing?.seconds === seconds ? playing.source.clock() : 0;
    playSound(sound, share === undefined ? reached : share * seconds, end);
    follow();
    show(true);
  }

  show(false);
  return Object.assign(element, { playFrom });
}
