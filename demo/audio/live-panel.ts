import { button, readout, select } from "../kit/controls.ts";
import { el, fillSlots, slot } from "../kit/dom.ts";
import { fixed } from "../kit/format.ts";
import { latest } from "../kit/latest.ts";
import { peak } from "../kit/numbers.ts";
import { stopSound } from "../kit/playback.ts";
import { isSilent, weightedSum } from "../kit/signal.ts";
import type { Sound } from "../kit/sound.ts";
import { Status } from "../kit/status.ts";
import { VOICES } from "../samples/index.ts";
import { type LiveGraph, type LiveSignals, type LiveSource, startLiveGraph } from "./live-graph.ts";
import type { Microphone } from "./microphone.ts";
import { MixingPad } from "./mixing-pad.ts";
import { formatDecibels, match } from "./separation.ts";
import { SoloButtons } from "./solo-buttons.ts";
import { BLOCK_SIZE } from "./tap.ts";
import { Track } from "./track.ts";
import { IS_MONO, judge, MIXING_NAMES, SILENT_MICROPHONE } from "./verdict.ts";

/** The readouts and the checks look at this much of the latest sound. */
const RECENT_SECONDS = 2;
const BLOCKS_PER_CHECK = 8;
/** Two microphones get this long, from their first sound, to show that they differ. */
const PATIENCE_SECONDS = 2;
const IDENTITY = [
  [1, 0],
  [0, 1],
];

const SOURCES: Record<LiveSource, string> = {
  voice: "My microphone and a bundled voice",
  microphones: "Two microphones",
  samples: "Two bundled voices",
};

/** Separation as the sound arrives: of two microphones, or of two voices that the page mixes. */
export class LivePanel {
  private readonly status = new Status();
  private readonly pad = new MixingPad(() => this.applyMatrix());
  private readonly solo = new SoloButtons((index) => this.graph?.solo(index));
  private readonly source = select({
    label: "Listen to",
    options: SOURCES,
    onChange: () => this.reset(),
  });
  private readonly mixing = select({
    label: "Kind of mixing",
    options: MIXING_NAMES,
    onChange: () => this.reset(),
  });
  private readonly toggle = button("Start", () => (this.session ? this.stop() : this.start()), {
    primary: true,
  });
  private readonly before = readout("In the mixtures", { quiet: true });
  private readonly after = readout("Separation", { quiet: true });
  private readonly latency = readout("Separator’s delay", { quiet: true });
  private readonly clock = readout("Running for", { quiet: true });
  private readonly rows = [0, 1].map(() => el("div", { class: "tracks columns" }));
  private tracks: Track[] = [];
  private session?: AbortController;
  private graph?: LiveGraph;
  private blockCount = 0;
  /** The microphone has given sound, and in stereo if that was asked for. */
  private isWorking = false;
  private soundSince?: number;

  constructor(
    private readonly panel: HTMLElement,
    private readonly microphone: Microphone,
  ) {
    fillSlots(panel, {
      controls: [this.source.element, this.mixing.element, this.toggle],
      status: [this.status.element],
      pad: [this.pad.element],
      headphones: [this.solo.headphones.element],
      outputs: [this.rows[1]],
      inputs: [this.rows[0]],
      results: [this.before, this.after, this.latency, this.clock].map(({ element }) => element),
    });
    this.reset();
  }

  /** Releases the microphone. The last seconds stay on the page, to be played and saved. */
  stop(): void {
    this.session?.abort();
    this.session = this.graph = undefined;
    this.toggle.textContent = "Start";
    this.solo.setLive(false);
    for (const track of this.tracks) track.setPlayable(this.blockCount > 0);
  }

  private get isMixedByPage(): boolean {
    return this.source.value !== "microphones";
  }

  /** Lays the panel out, empty, for the chosen source. */
  private reset(): void {
    const { isMixedByPage } = this;
    const input = isMixedByPage ? "Mixture" : "Microphone";
    const names = [`${input} 1`, `${input} 2`, "Output 1", "Output 2"];
    const colors = ["x", "x", "c3", "c4"];
    for (const track of this.tracks) track.dispose();
    this.tracks = this.solo
      .create(names)
      .map((solo, i) => new Track({ name: names[i], color: colors[i], actions: [solo] }));
    this.tracks.forEach(({ element }, i) => this.rows[i >> 1].append(element));

    this.pad.setVoices([
      this.source.value === "voice" ? "You" : VOICES.english.name,
      VOICES.russian.name,
    ]);
    this.pad.setCloud(undefined);
    slot(this.panel, "mixing").hidden =
      this.before.element.hidden =
      this.after.element.hidden =
        !isMixedByPage;
    this.mixing.element.hidden = isMixedByPage;
    for (const figure of [this.before, this.after, this.latency, this.clock]) figure.set("–");
    this.status.clear();
    this.blockCount = 0;
    this.stop();
  }

  private async start(): Promise<void> {
    stopSound();
    this.reset();
    const { signal } = (this.session = new AbortController());
    this.toggle.textContent = "Stop";
    this.isWorking = this.source.value === "samples";
    this.soundSince = undefined;
    try {
      this.graph = await startLiveGraph({
        source: this.source.value,
        mixing: this.isMixedByPage ? "instantaneous" : this.mixing.value,
        microphone: this.microphone,
        signal,
        onLost: (message) => {
          this.stop();
          this.status.show("warning", message);
        },
        onSignals: (signals) => this.show(signals),
      });
      this.applyMatrix();
      this.solo.setLive(true);
      this.latency.set(`${fixed(1000 * this.graph.latencySeconds, 0)} ms`);
    } catch (error) {
      if (signal.aborted) return;
      this.stop();
      this.status.fail(error);
    }
  }

  private applyMatrix(): void {
    this.graph?.setMatrix(this.isMixedByPage ? this.pad.matrix : IDENTITY);
  }

  private show({ sampleRate, inputs, outputs, voices }: LiveSignals): void {
    [...inputs, ...outputs].forEach((samples, i) =>
      this.tracks[i].show(samples, sampleRate, BLOCK_SIZE),
    );
    if (++this.blockCount % BLOCKS_PER_CHECK !== 0) return;
    const seconds = (this.blockCount * BLOCK_SIZE) / sampleRate;
    this.clock.set(`${fixed(Math.floor(seconds), 0)} s`);

    const recent = (channels: Float32Array[]) =>
      channels.map((samples) => samples.subarray(-RECENT_SECONDS * sampleRate));
    if (this.isMixedByPage) this.measure(recent(inputs), recent(outputs), recent(voices));
    if (this.isWorking || seconds < 1) return;
    const heard = (this.isMixedByPage ? [voices[0]] : inputs).map((samples) =>
      samples.subarray(-this.blockCount * BLOCK_SIZE),
    );
    this.checkMicrophone({ channels: heard, sampleRate }, seconds);
  }

  private measure(inputs: Float32Array[], outputs: Float32Array[], voices: Float32Array[]): void {
    const zoom = 1.3 / (peak(...inputs) || 1); // to the size of the arrows
    this.pad.setCloud(inputs.map((samples) => weightedSum([samples], [zoom])));
    const bothSpeak = this.isWorking && !voices.some((voice) => isSilent(voice));
    this.before.set(bothSpeak ? formatDecibels(...match(inputs, voices).decibels) : "–");
    this.after.set(bothSpeak ? formatDecibels(...match(outputs, voices).decibels) : "–");
  }

  /** Reports a microphone that has given nothing yet, and stops one that turns out to be mono. */
  private readonly checkMicrophone = latest(async (sound: Sound, seconds: number) => {
    const { session } = this;
    const { faint, mono } = await judge(sound);
    if (!session || session !== this.session || this.isWorking) return;
    if (faint) {
      if (seconds > RECENT_SECONDS) this.status.show("warning", SILENT_MICROPHONE);
      return;
    }
    this.status.clear();
    this.soundSince ??= seconds;
    this.isWorking = this.isMixedByPage || !mono;
    if (this.isWorking || seconds < this.soundSince + PATIENCE_SECONDS) return;
    this.stop();
    const mixInstead = () => {
      this.source.value = "voice";
      void this.start();
    };
    const offer = button("Mix it with a bundled voice instead", mixInstead, { small: true });
    this.status.show("warning", `This microphone ${IS_MONO} `, offer);
  }, this.status.fail);
}
