import { button } from "../kit/controls.ts";
import { el } from "../kit/dom.ts";
import { fixed } from "../kit/format.ts";
import { peak } from "../kit/numbers.ts";
import { stopSound } from "../kit/playback.ts";
import { isSilent } from "../kit/signal.ts";
import type { Status } from "../kit/status.ts";
import { type Microphone, startContext } from "./microphone.ts";
import { toWav } from "./sound-files.ts";
import { BLOCK_SIZE, tap } from "./tap.ts";

export const MAX_TAKE_SECONDS = 30;

export const SILENT_MICROPHONE =
  "The microphone heard only silence. Check that it is not muted, or choose another under “Microphone”.";

export interface RecorderOptions {
  label: string;
  channels: number;
  microphone: Microphone;
  status: Status;
  /** A take arrives as a WAV file, so that it goes the same way as a file that is dropped. */
  onTake: (take: File) => Promise<unknown>;
}

/** A button that starts and stops a take, with a level meter and a clock. */
export class Recorder {
  readonly element: HTMLElement;
  readonly button: HTMLButtonElement;
  private readonly meter = el("meter", {
    min: -60,
    max: 0,
    value: -60,
    "aria-label": "Microphone level",
  });
  private readonly clock = el("output", { "aria-label": "Recorded", "aria-live": "off" });
  private session?: AbortController;
  private blocks: Float32Array[][] = [];
  private sampleRate = 0;
  private takeCount = 0;

  constructor(private readonly options: RecorderOptions) {
    this.button = button("", () => (this.session ? this.stop() : this.start()));
    this.element = el("div", { class: "recorder row" }, this.button, this.meter, this.clock);
    this.showState();
  }

  /** A take that is under way can always be stopped. */
  setEnabled(isEnabled: boolean): void {
    this.button.disabled = !isEnabled && !this.session;
  }

  /** Releases the microphone, and hands over what was recorded. */
  async stop(): Promise<void> {
    this.session?.abort();
    this.session = undefined;
    this.showState();
    const blocks = this.blocks.splice(0);
    if (blocks.length === 0) return;
    const channels = blocks[0].map((_, channel) => {
      const samples = new Float32Array(blocks.length * BLOCK_SIZE);
      blocks.forEach((block, i) => samples.set(block[channel], i * BLOCK_SIZE));
      return samples;
    });
    if (isSilent(...channels)) return this.options.status.show("error", SILENT_MICROPHONE);
    await this.options.onTake(
      toWav({ channels, sampleRate: this.sampleRate }, `Take ${++this.takeCount}`),
    );
  }

  private async start(): Promise<void> {
    const { channels, microphone, status } = this.options;
    const { signal } = (this.session = new AbortController());
    stopSound();
    status.clear();
    this.showState();
    try {
      const context = startContext(signal);
      this.sampleRate = context.sampleRate;
      const source = await microphone.open(context, {
        stereo: channels > 1,
        signal,
        onLost: (message) => void this.stop().then(() => status.show("warning", message)),
      });
      await tap(source, { channels, signal }, (block) => this.add(block));
    } catch (error) {
      if (signal.aborted) return;
      status.fail(error);
      await this.stop();
    }
  }

  private add(block: Float32Array[]): void {
    const seconds = (this.blocks.push(block) * BLOCK_SIZE) / this.sampleRate;
    this.meter.value = Math.max(this.meter.min, 20 * Math.log10(peak(...block)));
    this.clock.textContent = `${fixed(seconds, 1)} s of ${MAX_TAKE_SECONDS}`;
    if (seconds + BLOCK_SIZE / this.sampleRate >= MAX_TAKE_SECONDS) void this.stop();
  }

  private showState(): void {
    const isRecording = this.session !== undefined;
    this.button.textContent = isRecording ? "Stop recording" : this.options.label;
    this.button.classList.toggle("recording", isRecording);
    this.meter.hidden = this.clock.hidden = !isRecording;
    this.clock.textContent = "Waiting for the microphone…";
  }
}
