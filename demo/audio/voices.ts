import { button } from "../kit/controls.ts";
import { el } from "../kit/dom.ts";
import { dropZone, fetchFile } from "../kit/files.ts";
import { fixed, unusedName } from "../kit/format.ts";
import { atLevel, isSilent, weightedSum } from "../kit/signal.ts";
import { type Job, Status } from "../kit/status.ts";
import { type Sample, VOICES } from "../samples/index.ts";
import type { Microphone } from "./microphone.ts";
import { MAX_TAKE_SECONDS, Recorder } from "./recorder.ts";
import { readSound, SOUND_FILES } from "./sound-files.ts";
import { TrackList, voiceColor } from "./track.ts";

export const VOICE_RATE = 16_000;
const VOICE_LEVEL = 0.25;
const MAX_VOICES = 4;

export interface Voice {
  name: string;
  samples: Float32Array;
  /** The page put it there to start with, so the visitor's own voice may take its place. */
  isPlaceholder?: boolean;
}

/** The first step of the mono path: the voices to mix, from takes, files and the bundled samples. */
export class VoiceList {
  readonly status = new Status();
  readonly tracks = new TrackList();
  readonly recorder: Recorder;
  readonly controls: HTMLElement[];
  private readonly addBundled = button("Add a bundled voice", () =>
    this.load(() => this.unusedSamples().slice(0, 1)),
  );
  private readonly countHint = el("span", { class: "hint", role: "note", hidden: true });
  private voices: Voice[] = [];
  private queue: Promise<unknown> = Promise.resolve();

  constructor(
    microphone: Microphone,
    private readonly onChange: (voices: Voice[]) => void,
  ) {
    this.recorder = new Recorder({
      label: "Record a take",
      channels: 1,
      microphone,
      status: this.status,
      onTake: (take) => this.open([take]),
    });
    const files = dropZone({
      label: "Open sound files",
      hint: "or drop them here",
      accept: SOUND_FILES,
      multiple: true,
      onFiles: (dropped) => this.open(dropped),
    });
    this.controls = [this.recorder.element, this.addBundled, this.countHint, files];
    void this.load(() => [VOICES.english, VOICES.russian], true);
  }

  /** Adds each file as one voice. A bad one is reported, and the others are still added. */
  open(files: File[]): Promise<unknown> {
    return this.enqueue(async (job) => {
      for (const file of files) {
        await this.read(file, job).then(
          (voice) => this.add(voice, true),
          (error) => job.signal.aborted || this.status.fail(error),
        );
      }
    });
  }

  /** `choose` is asked when its turn comes, so that a second click does not add the same voice. */
  private load(choose: () => Sample[], isPlaceholder = false): Promise<unknown> {
    return this.enqueue(async (job) => {
      const voices = await Promise.all(
        choose().map(async ({ url, name }) => this.read(await fetchFile(url, name), job)),
      );
      for (const voice of voices) this.add({ ...voice, isPlaceholder }, false);
    });
  }

  /** One job after another: a new one must not cancel the reading of a take. */
  private enqueue(work: (job: Job) => Promise<void>): Promise<unknown> {
    return (this.queue = this.queue.then(() => this.status.run("Reading…", work)));
  }

  private async read(file: File, { onWarning, signal }: Job): Promise<Voice> {
    const { channels } = await readSound(file, {
      sampleRate: VOICE_RATE,
      maxSeconds: MAX_TAKE_SECONDS,
      onWarning,
    });
    signal.throwIfAborted();
    if (channels.length > 1) {
      onWarning({
        message: `“${file.name}” has ${channels.length} channels, and is used here as one voice. To separate the voices in it, open it under “Two microphones”.`,
      });
    }
    const sum = weightedSum(
      channels,
      channels.map(() => 1),
    );
    // Channels of opposite polarity cancel.
    return { name: file.name, samples: atLevel(isSilent(sum) ? channels[0] : sum, VOICE_LEVEL) };
  }

  private add(voice: Voice, isOwn: boolean): void {
    const placeholder = isOwn ? this.voices.findIndex((other) => other.isPlaceholder) : -1;
    const index = placeholder >= 0 ? placeholder : this.voices.length;
    if (index === MAX_VOICES) {
      return this.status.show(
        "error",
        `There is no room for “${voice.name}”: the page mixes ${MAX_VOICES} voices at most.`,
      );
    }
    const name = unusedName(voice.name, (other) => this.has(other));
    this.set(this.voices.toSpliced(index, 1, { ...voice, name }));
  }

  private remove(name: string): void {
    this.status.clear();
    this.set(this.voices.filter((voice) => voice.name !== name));
    this.recorder.button.focus();
  }

  private has(name: string): boolean {
    return this.voices.some((voice) => voice.name === name);
  }

  private unusedSamples(): Sample[] {
    return Object.values(VOICES).filter(({ name }) => !this.has(name));
  }

  private set(voices: Voice[]): void {
    this.voices = voices;
    const isFull = voices.length === MAX_VOICES;
    const hasNoRoom = isFull && !voices.some((voice) => voice.isPlaceholder);
    this.addBundled.disabled = isFull || this.unusedSamples().length === 0;
    this.recorder.setEnabled(!hasNoRoom);
    this.countHint.hidden = voices.length >= 2 && !hasNoRoom;
    this.countHint.textContent = hasNoRoom
      ? `${MAX_VOICES} voices at most: remove one to add another.`
      : "Mixing takes two voices: record, open or add another.";
    this.tracks.show(
      voices.map(({ name, samples }, i) => ({
        name,
        samples,
        color: voiceColor(i),
        note: `${fixed(samples.length / VOICE_RATE, 1)} s`,
        waveformOnly: true,
        actions: [button("×", () => this.remove(name), { small: true, label: `Remove ${name}` })],
      })),
      VOICE_RATE,
    );
    this.onChange(voices);
  }
}
