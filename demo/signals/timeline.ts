import { slider } from "../kit/controls.ts";
import { count, fixed } from "../kit/format.ts";
import { arrowSign } from "../kit/keys.ts";
import { clamp } from "../kit/numbers.ts";
import type { Marker } from "./recording.ts";

/** The first window: in seconds, or in samples for a slow or unknown rate. */
const FIRST_SECONDS = 10;
const FIRST_SAMPLES = 2000;
const SPAN_LIMITS = { fewest: 10, most: 200_000 };

/** The stretch of the recording that all the traces show, and the sliders that move it. */
export class Timeline {
  /** In samples. */
  start = 0;
  span: number;
  gain = 1;
  readonly listeners = new Set<() => void>();
  readonly controls: HTMLElement[];
  private readonly position;

  constructor(
    readonly length: number,
    readonly sampleRate: number | undefined,
    readonly markers: Marker[],
  ) {
    const most = Math.min(length, SPAN_LIMITS.most);
    const wanted = sampleRate && sampleRate > 10 ? FIRST_SECONDS * sampleRate : FIRST_SAMPLES;
    this.span = Math.round(Math.min(most, wanted));
    this.position = slider({
      label: "Position",
      min: 0,
      max: 1,
      step: 1,
      value: 0,
      format: (start) => `${this.duration(start)} of ${this.duration(length)}`,
      onInput: (start) => this.moveTo(start),
    });
    // An arrow key would move by one sample, which cannot be seen.
    this.position.input.addEventListener("keydown", (event) => {
      const direction = arrowSign(event.key);
      if (!direction) return;
      event.preventDefault();
      this.moveTo(this.start + (direction * this.span) / 4);
    });
    const window = slider({
      label: "Window",
      min: Math.max(SPAN_LIMITS.fewest, this.span / 20),
      max: most,
      log: true,
      value: this.span,
      format: (span) => this.duration(span),
      onInput: (span) => {
        this.span = Math.min(most, Math.round(span));
        this.moveTo(this.start);
      },
    });
    const gain = slider({
      label: "Amplitude",
      min: 0.1,
      max: 10,
      log: true,
      value: 1,
      format: (value) => `× ${fixed(value, 1)}`,
      onInput: (value) => {
        this.gain = value;
        this.moveTo(this.start);
      },
    });
    this.controls = [this.position, window, gain].map(({ element }) => element);
    this.moveTo(0);
  }

  moveTo(start: number): void {
    const last = this.length - this.span;
    this.start = Math.round(clamp(start, 0, last));
    this.position.input.max = String(last);
    this.position.value = this.start;
    for (const listener of this.listeners) listener();
  }

  /** Lets a drag or a sideways scroll on the traces within `element` move the window. */
  follow(element: HTMLElement): void {
    const traceAt = ({ target }: Event) =>
      (target as Element).closest(".plot:not(.weights, .spectrum)");
    let drag: { x: number; start: number; width: number } | undefined;
    element.addEventListener("pointerdown", (event) => {
      const width = traceAt(event)?.clientWidth;
      if (!width) return;
      drag = { x: event.clientX, start: this.start, width };
      element.setPointerCapture(event.pointerId);
    });
    element.addEventListener("pointermove", ({ clientX }) => {
      if (drag) this.moveTo(drag.start + (this.span * (drag.x - clientX)) / drag.width);
    });
    element.addEventListener("lostpointercapture", () => (drag = undefined));
    element.addEventListener("wheel", (event) => {
      if (Math.abs(event.deltaX) <= Math.abs(event.deltaY)) return;
      event.preventDefault();
      this.moveTo(this.start + (this.span * event.deltaX) / element.clientWidth);
    });
  }

  private duration(samples: number): string {
    if (!this.sampleRate) return count(Math.round(samples), "sample");
    return `${fixed(samples / this.sampleRate, this.length / this.sampleRate < 2 ? 3 : 1)} s`;
  }
}
