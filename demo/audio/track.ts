import { button } from "../kit/controls.ts";
import { el } from "../kit/dom.ts";
import { derivedName, download } from "../kit/files.ts";
import { peak } from "../kit/numbers.ts";
import type { Pen } from "../kit/pen.ts";
import { type Playable, playButton, secondsOf, stopSound } from "../kit/playback.ts";
import { Plot } from "../kit/plot.ts";
import { Spectrogram, TOP_HERTZ } from "./spectrogram.ts";
import { type Tape, toWav } from "./wav.ts";

/** A waveform is scaled to fill its picture, but no more than this. */
const MAX_ZOOM = 20;

export interface TrackOptions {
  name: string;
  /** A colour token. */
  color: string;
  waveformOnly?: boolean;
  /** More buttons for the header. */
  actions?: HTMLElement[];
  /** Tracks with the same one are drawn and played on one scale. By default its own. */
  peak?: number;
  /** What is played and saved, if the samples on show are only snippets of it. */
  tape?: Tape;
  /** The name of the file that it came from, after which its download is named. */
  origin?: string;
  onSave?: () => void;
}

/** One channel of sound: its waveform over its spectrogram, with buttons to hear and save it. */
export class Track {
  readonly element: HTMLElement;
  private readonly note = el("span", { class: "track-note hint" });
  private readonly playhead = el("div", { class: "playhead", hidden: true });
  private readonly buttons: HTMLButtonElement[];
  private readonly plots: Plot[];
  private samples?: Float32Array;
  private sound?: Playable;
  private spectrogram?: Spectrogram;

  constructor(readonly options: TrackOptions) {
    const { name, color, actions = [] } = options;
    const play = playButton(
      name,
      () => this.sound,
      (seconds) => this.movePlayhead(seconds),
    );
    this.buttons = [
      play,
      button("WAV", () => this.save(), { small: true, label: `Download ${name} as WAV` }),
    ];
    this.plots = [this.plot("Waveform", 44, (pen, samples) => this.drawWaveform(pen, samples))];
    if (!options.waveformOnly) {
      this.plots.push(
        this.plot("Spectrogram", 104, (pen, samples) => this.drawSpectrogram(pen, samples)),
      );
    }
    const title = el(
      "span",
      { class: "track-name", title: name, style: `color: var(--${color})` },
      name,
    );
    const plots = this.plots.map((plot) => plot.element);
    const pictures = el("div", { class: "track-pictures" }, ...plots, this.playhead);
    pictures.addEventListener("click", ({ clientX }) => {
      const { left, width } = pictures.getBoundingClientRect();
      if (!play.hidden) play.playFrom((clientX - left) / width);
    });
    this.element = el(
      "div",
      { role: "group", "aria-label": name },
      el("div", { class: "track-header" }, title, this.note, ...this.buttons, ...actions),
      pictures,
    );
  }

  /** Shows a sound. Of a live one, only the last `fresh` samples are new. */
  show(samples: Float32Array, sampleRate: number, fresh = samples.length): void {
    this.samples = samples;
    this.sound = this.options.tape ?? { channels: [samples], sampleRate, peak: this.options.peak };
    if (this.spectrogram?.sampleRate !== sampleRate) this.spectrogram = new Spectrogram(sampleRate);
    this.spectrogram.advance(fresh / samples.length);
    for (const plot of this.plots) plot.redraw();
  }

  setNote(text: string): void {
    this.note.textContent = text;
  }

  /** Offers or withdraws the Play and WAV buttons. */
  setPlayable(isPlayable: boolean): void {
    for (const element of this.buttons) element.hidden = !isPlayable;
  }

  dispose(): void {
    if (!this.playhead.hidden) stopSound();
    for (const plot of this.plots) plot.dispose();
    this.element.remove();
  }

  private plot(
    kind: string,
    height: number,
    draw: (pen: Pen, samples: Float32Array) => void,
  ): Plot {
    return new Plot({
      label: `${kind} of ${this.options.name}`,
      axes: "none",
      height,
      x: { domain: [0, 1] },
      y: { domain: [-1, 1] },
      draw: (pen) => this.samples && draw(pen, this.samples),
    });
  }

  private drawWaveform(pen: Pen, samples: Float32Array): void {
    pen.trace(samples, {
      color: this.options.color,
      gain: Math.min(MAX_ZOOM, 0.9 / (this.options.peak ?? peak(samples))),
    });
  }

  private drawSpectrogram(pen: Pen, samples: Float32Array): void {
    const { color, peak } = this.options;
    if (this.spectrogram) pen.image(this.spectrogram.picture(samples, color, peak));
    pen.text(`${TOP_HERTZ / 1000} kHz`, [0, 1], { color: "muted", align: "left", dx: 5, dy: 8 });
  }

  private movePlayhead(seconds: number | undefined): void {
    this.playhead.hidden = seconds === undefined;
    if (seconds !== undefined && this.sound)
      this.playhead.style.left = `${(100 * seconds) / secondsOf(this.sound)}%`;
  }

  private save(): void {
    if (!this.sound) return;
    const { name, origin = "", onSave } = this.options;
    const own = name.replace(/[^\p{L}\p{N}]+/gu, "-").toLowerCase();
    const fileName = derivedName(origin, `${own}.wav`);
    download(fileName, "file" in this.sound ? this.sound.file : toWav(this.sound, fileName));
    onSave?.();
  }
}

export interface TrackContent extends TrackOptions {
  samples: Float32Array;
  note?: string;
}

/** Tracks side by side. One that keeps its place and name is updated, and plays on. */
export class TrackList {
  readonly element = el("div", { class: "tracks columns" });
  private readonly tracks: Track[] = [];

  show(contents: TrackContent[], sampleRate: number): void {
    const firstChanged = this.tracks.findIndex(
      (track, i) => track.options.name !== contents[i]?.name,
    );
    if (firstChanged >= 0) for (const track of this.tracks.splice(firstChanged)) track.dispose();
    contents.forEach(({ samples, note = "", ...options }, i) => {
      if (!this.tracks[i]) {
        this.tracks[i] = new Track(options);
        this.element.append(this.tracks[i].element);
      }
      this.tracks[i].show(samples, sampleRate);
      this.tracks[i].setNote(note);
    });
  }

  clear(): void {
    for (const track of this.tracks.splice(0)) track.dispose();
  }
}

/** The colour token of a voice. The palette's first colour is kept for mixtures. */
export function voiceColor(index: number): string {
  return `c${index + 1}`;
}
