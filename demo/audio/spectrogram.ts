import FFT from "fft.js";
import { el } from "../kit/dom.ts";
import { rgb } from "../kit/theme.ts";
import { COLUMNS } from "./wav.ts";

export const TOP_HERTZ = 5000;
const FRAME_SECONDS = 0.03;
const RANGE_DECIBELS = 60;
/** The colour scale's top is never below this, so that the hiss of a quiet room stays pale. */
const QUIETEST_TOP_DECIBELS = -45;

/** A picture of level over time and frequency. It transforms only the columns that have changed. */
export class Spectrogram {
  private readonly fft: FFT;
  private readonly window: Float64Array;
  private readonly frame: Float64Array;
  private readonly spectrum: Float64Array;
  private readonly rows: number;
  /** COLUMNS × rows, in dB. */
  private readonly levels: Float32Array;
  private readonly image: ImageData;
  private readonly canvas: HTMLCanvasElement;
  private staleColumns = COLUMNS;

  constructor(readonly sampleRate: number) {
    const size = 2 ** Math.round(Math.log2(FRAME_SECONDS * sampleRate));
    this.fft = new FFT(size);
    // Hann, scaled so that a full-scale tone reads 0 dB.
    this.window = Float64Array.from(
      { length: size },
      (_, t) => (4 / size) * Math.sin((Math.PI * t) / size) ** 2,
    );
    this.frame = new Float64Array(size);
    this.spectrum = new Float64Array(2 * size);
    this.rows = Math.floor(size * Math.min(0.5, TOP_HERTZ / sampleRate));
    this.levels = new Float32Array(COLUMNS * this.rows);
    this.image = new ImageData(COLUMNS, this.rows);
    this.canvas = el("canvas", { width: COLUMNS, height: this.rows });
  }

  /** Notes that this fraction of the sound, at its end, is new, and the rest has moved left. */
  advance(fraction: number): void {
    this.staleColumns = Math.min(COLUMNS, this.staleColumns + Math.round(fraction * COLUMNS));
  }

  /** The picture in one colour, more opaque where it is louder. Sounds of one `peak` share a scale. */
  picture(samples: Float32Array, token: string, peak?: number): HTMLCanvasElement {
    const { levels, rows } = this;
    levels.copyWithin(0, this.staleColumns * rows);
    for (; this.staleColumns > 0; this.staleColumns--)
      this.analyse(samples, COLUMNS - this.staleColumns);

    const top = peak
      ? Math.max(QUIETEST_TOP_DECIBELS, 20 * Math.log10(peak / 2))
      : levels.reduce((a, b) => Math.max(a, b), QUIETEST_TOP_DECIBELS);
    const [red, green, blue] = rgb(token);
    const pixels = this.image.data;
    for (let column = 0; column < COLUMNS; column++) {
      for (let row = 0; row < rows; row++) {
        const at = 4 * ((rows - 1 - row) * COLUMNS + column);
        pixels[at] = red;
        pixels[at + 1] = green;
        pixels[at + 2] = blue;
        pixels[at + 3] = 300 * (1 + (levels[column * rows + row] - top) / RANGE_DECIBELS);
      }
    }
    this.canvas.getContext("2d")?.putImageData(this.image, 0, 0);
    return this.canvas;
  }

  private analyse(samples: Float32Array, column: number): void {
    const { frame, spectrum, rows } = this;
    const start = Math.round((samples.length * (column + 1)) / COLUMNS) - frame.length;
    for (let t = 0; t < frame.length; t++)
      frame[t] = start + t < 0 ? 0 : this.window[t] * samples[start + t];
    this.fft.realTransform(spectrum, frame);
    for (let row = 0; row < rows; row++) {
      this.levels[column * rows + row] =
        10 * Math.log10(spectrum[2 * row] ** 2 + spectrum[2 * row + 1] ** 2);
    }
  }
}
