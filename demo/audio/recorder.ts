import { button } from "../kit/controls.ts";
import { el } from "../kit/dom.ts";
import { fixed } from "../kit/format.ts";
import { peak } from "../kit/numbers.ts";
import { stopSound } from "../kit/playback.ts";
import { toAudioBuffer } from "../kit/sound.ts";
import type { Status } from "../kit/status.ts";
import { type Microphone, startContext } from "./microphone.ts";
import { askBeforeLeaving, Take } from "./takes.ts";
import { BLOCK_SIZE, tap } from "./tap.ts";

export const MAX_TAKE_SECONDS = 30;
/** The microphone gets this long to settle before a sound is played… */
const LEAD_SECONDS = 0.3;
/** …and this long to hear its end. */
const TAIL_SECONDS = 0.7;

export interface RecorderOptions {
  label: string;
  primary?: boolean;
  channels: number;
  microphone: Microphone;
  status: Status;
  /** A sound for the loudspeaker. The take then begins and ends with it. */
  accompaniment?: (sampleRate: number) => Promise<Float32Array>;
  /** `played` is empty if there was no accompaniment. */
  onTake: (take: Take, played: Float32Array) => Promise<unknown>;
}

/** A take under way. */
interface Session {
  controller: AbortController;
  blocks: Float32Array[][];
  sampleRate: number;
  seconds: number;
  played?: Float32Array;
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
  private session?: Session;

  constructor(private readonly options: RecorderOptions) {
    const toggle = () => (this.session ? this.stop() : this.start());
    this.button = button("", toggle, { primary: options.primary });
    this.element = el("div", { class: "recorder row" }, this.button, this.meter, this.clock);
    this.showState();
    askBeforeLeaving(() => Boolean(this.session?.blocks.length));
  }

  /** A take that is under way can always be stopped. */
  setEnabled(isEnabled: boolean): void {
    this.button.disabled = !isEnabled && !this.session;
  }

  /** Releases the microphone, and hands over what was recorded. */
  async stop(): Promise<void> {
    if (!this.session) return;
    const { controller, blocks, sampleRate, played = new Float32Array() } = this.session;
    controller.abort();
    this.session = undefined;
    this.showState();
    if (blocks.length === 0) return;
    const channels = blocks[0].map((_, channel) => {
      const samples = new Float32Array(blocks.length * BLOCK_SIZE);
      blocks.forEach((block, i) => samples.set(block[channel], i * BLOCK_SIZE));
      return samples;
    });
    await this.options.onTake(new Take({ channels, sampleRate }), played);
  }

  private async start(): Promise<void> {
    const { channels, microphone, status, accompaniment } = this.options;
    const controller = new AbortController();
    const { signal } = controller;
    const session: Session = { controller, blocks: [], sampleRate: 0, seconds: MAX_TAKE_SECONDS };
    this.session = session;
    stopSound();
    status.clear();
    this.showState();
    try {
      const context = startContext(signal);
      const { sampleRate } = context;
      session.sampleRate = sampleRate;
      const source = await microphone.open(context, {
        stereo: channels > 1,
        signal,
        onLost: (message) => void this.stop().then(() => status.show("warning", message)),
      });
      const played = (session.played = await accompaniment?.(sampleRate));
      let firstFrame: number | undefined;
      if (played) session.seconds = played.length / sampleRate + TAIL_SECONDS;
      await tap(source, { channels, signal }, (block, frame) => {
        firstFrame ??= played ? playAtBlock(context, played, frame) : frame;
        // Chromium's count of frames can lag by a few quanta.
        if (frame > firstFrame - BLOCK_SIZE / 2) this.add(session, block);
      });
    } catch (error) {
      if (signal.aborted) return;
      status.fail(error);
      await this.stop();
    }
  }

  private add({ blocks, sampleRate, seconds }: Session, block: Float32Array[]): void {
    const recorded = (blocks.push(block) * BLOCK_SIZE) / sampleRate;
    this.meter.value = Math.max(this.meter.min, 20 * Math.log10(peak(...block)));
    this.clock.textContent = `${fixed(recorded, 1)} s of ${fixed(seconds, 0)}`;
    if (recorded + BLOCK_SIZE / sampleRate >= seconds) void this.stop();
  }

  private showState(): void {
    const isRecording = this.session !== undefined;
    this.button.textContent = isRecording ? "Stop recording" : this.options.label;
    this.button.classList.toggle("recording", isRecording);
    this.meter.hidden = this.clock.hidden = !isRecording;
    this.clock.textContent = "Waiting for the microphone…";
  }
}

/** Starts a sound just as a later block begins, given the frame of an earlier one. Returns its own. */
function playAtBlock(context: AudioContext, samples: Float32Array, frame: number): number {
  const { sampleRate } = context;
  const buffer = toAudioBuffer({ channels: [samples], sampleRate });
  const source = new AudioBufferSourceNode(context, { buffer });
  source.connect(context.destination);
  const wait = (context.currentTime + LEAD_SECONDS) * sampleRate - frame;
  const start = frame + BLOCK_SIZE * Math.ceil(wait / BLOCK_SIZE);
  source.start(start / sampleRate);
  return start;
}
