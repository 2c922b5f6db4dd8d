import { button } from "../kit/controls.ts";
import { el } from "../kit/dom.ts";
import { dropZone } from "../kit/files.ts";
import { fixed, unusedName } from "../kit/format.ts";
import { atLevel, toMono } from "../kit/signal.ts";
import { type Job, Status } from "../kit/status.ts";
import { bundledVoice } from "../samples/bundled-voice.ts";
import { type Sample, VOICES } from "../samples/index.ts";
import type { Microphone } from "./microphone.ts";
import { MAX_TAKE_SECONDS, Recorder } from "./recorder.ts";
import { readSound, SOUND_FILES } from "./sound-files.ts";
import { askBeforeLeaving, isUnsaved, noteSaved } from "./takes.ts";
import { TrackList, voiceColor } from "./track.ts";

export const VOICE_RATE = 16_000;
const VOICE_LEVEL = 0.25;
const MAX_VOICES = 4;

export interface Voice {
  name: string;
  samples: Float32Array;
  /** The visitor's take or file. */
  file?: File;
  /** The page put it there to start with, so the visitor's first voices take its place. */
  isPlaceholder?: boolean;
}

/** The voices to mix, from takes, files and the bundled samples. */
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
    private readonly separateInstead: (files: File[]) => void,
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
    askBeforeLeaving(() => this.voices.some(({ file }) => isUnsaved(file)));
    void this.load(() => [VOICES.english, VOICES.russian], true);
  }

  /** Adds each file as one voice. A bad one is reported, and the others are still added. */
  open(files: File[]): Promise<unknown> {
    return this.enqueue(async (job) => {
      const areFirst = !this.voices.some((voice) => voice.file);
      for (const file of files) {
        await this.read(file, job).then(
          (voice) => this.add(voice, areFirst || this.voices.length === MAX_VOICES),
          (error) => job.signal.aborted || this.status.fail(error),
        );
      }
    });
  }

  /** `choose` is asked when its turn comes, so that a second click does not add the same voice. */
  private load(choose: () => Sample[], isPlaceholder = false): Promise<unknown> {
    return this.enqueue(async ({ signal }) => {
      const voices = await Promise.all(
        choose().map(async (sample) => {
          const samples = atLevel(await bundledVoice(sample, VOICE_RATE), VOICE_LEVEL);
          return { name: sample.name, samples, isPlaceholder };
        }),
      );
      signal.throwIfAborted();
      for (const voice of voices) this.add(voice, false);
    });
  }

  /** One job after another: a new one must not cancel the reading of a take. */
  private enqueue(work: (job: Job) => Promise<void>): Promise<unknown> {
    return (this.queue = this.queue.then(() => this.status.run("Reading…", work)));
  }

  private async read(file: File, { onWarning, signal }: Job): Promise<Voice> {
    const limit = { seconds: MAX_TAKE_SECONDS, onWarning };
    const { channels, isMono } = await readSound(file, { sampleRate: VOICE_RATE, limit });
    signal.throwIfAborted();
    if (!isMono) {
      this.status.show(
        "warning",
        `“${file.name}” has ${channels.length} different channels, and is used here as one voice. `,
        button("Separate its channels instead", () => this.separateInstead([file]), {
          small: true,
        }),
      );
    }
    return { name: file.name, samples: atLevel(toMono(channels), VOICE_LEVEL), file };
  }

  private add(voice: Voice, mayReplace: boolean): void {
    const placeholder = mayReplace ? this.voices.findIndex((other) => other.isPlaceholder) : -1;
    const index = placeholder >= 0 ? placeholder : this.voices.length;
    if (index === MAX_VOICES) {
      return this.status.show(
        "error",
        `There is no room for “${voice.name}”: the page mixes ${MAX_VOICES} voices at most.`,
      );
    }
    const name = unusedName(voice.name, (other) => this.has(other));
    if (placeholder >= 0)
      this.status.show("info", `“${name}” takes the place of the ${this.voices[index].name}.`);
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
      voices.map(({ name, samples, file }, i) => ({
        name,
        samples,
        color: voiceColor(i),
        note: `${fixed(samples.length / VOICE_RATE, 1)} s`,
        waveformOnly: true,
        onSave: () => noteSaved(file),
        actions: [button("×", () => this.remove(name), { small: true, label: `Remove ${name}` })],
      })),
      VOICE_RATE,
    );
    this.onChange(voices);
  }
}
