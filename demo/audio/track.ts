import { button } from "../kit/controls.ts";
import { el } from "../kit/dom.ts";
import { download } from "../kit/files.ts";
import { peak } from "../kit/numbers.ts";
import type { Pen } from "../kit/pen.ts";
import { playButton, stopSound } from "../kit/playback.ts";
import { Plot } from "../kit/plot.ts";
import { duration, type Sound } from "../kit/sound.ts";
import { toWav } from "./sound-files.ts";
import { Spectrogram, TOP_HERTZ } from "./spectrogram.ts";

/** A waveform is scaled to fill its picture, but no more than this. */
const MAX_ZOOM = 20;

export interface TrackOptions {
  name: string;
  /** A colour token. */
  color: string;
  waveformOnly?: boolean;
  /** More buttons for the header. */
  actions?: HTMLElement[];
}

/** One channel of sound: its waveform over its spectrogram, with buttons to hear and save it. */
export class Track {
  readonly element: HTMLElement;
  private readonly note = el("span", { class: "track-note hint" });
  private readonly playhead = el("div", { class: "playhead", hidden: true });
  private readonly buttons: HTMLButtonElement[];
  private readonly plots: Plot[];
  private sound?: Sound;
  private spectrogram?: Spectrogram;

  constructor(readonly options: TrackOptions) {
    const { name, color, actions = [] } = options;
    this.buttons = [
      playButton(
        name,
        () => this.sound,
        (seconds) => this.movePlayhead(seconds),
      ),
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
    this.element = el(
      "div",
      { role: "group", "aria-label": name },
      el("div", { class: "track-header" }, title, this.note, ...this.buttons, ...actions),
      el(
        "div",
        { class: "track-pictures" },
        ...this.plots.map((plot) => plot.element),
        this.playhead,
      ),
    );
  }

  /** Shows a sound. Of a live one, only the last `fresh` samples are new. */
  show(samples: Float32Array, sampleRate: number, fresh = samples.length): void {
    this.sound = { channels: [samples], sampleRate };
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
      draw: (pen) => this.sound && draw(pen, this.sound.channels[0]),
    });
  }

  private drawWaveform(pen: Pen, samples: Float32Array): void {
    pen.trace(samples, {
      color: this.options.color,
      gain: Math.min(MAX_ZOOM, 0.9 / peak(samples)),
    });
  }

  private drawSpectrogram(pen: Pen, samples: Float32Array): void {
    if (this.spectrogram) pen.image(this.spectrogram.picture(samples, this.options.color));
    pen.text(`${TOP_HERTZ / 1000} kHz`, [0, 1], { color: "muted", align: "left", dx: 5, dy: 8 });
  }

  private movePlayhead(seconds: number | undefined): void {
    this.playhead.hidden = seconds === undefined;
    if (seconds !== undefined && this.sound)
      this.playhead.style.left = `${(100 * seconds) / duration(this.sound)}%`;
  }

  private save(): void {
    const name = `${this.options.name.replace(/[^\p{L}\p{N}]+/gu, "-").toLowerCase()}.wav`;
    if (this.sound) download(name, toWav(this.sound, name));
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
