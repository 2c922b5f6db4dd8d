import { button, readout } from "../kit/controls.ts";
import { fillSlots, slot } from "../kit/dom.ts";
import { pointOf } from "../kit/geometry.ts";
import { latest } from "../kit/latest.ts";
import { weightedSum } from "../kit/signal.ts";
import { type Job, Status } from "../kit/status.ts";
import type { Microphone } from "./microphone.ts";
import { MixingPad } from "./mixing-pad.ts";
import { formatDecibels, match } from "./separation.ts";
import { TrackList, voiceColor } from "./track.ts";
import { type Voice, VOICE_RATE, VoiceList } from "./voices.ts";

const TOO_ALIKE =
  "These mixtures hold fewer different signals than there are voices, so no method can unmix them. " +
  "Give each voice a direction of its own, and check that no voice is there twice.";

/** All that the separation sees: the mixtures. */
async function unmix(mixtures: Float32Array[], job: Job) {
  const { ICA, LinearFactorsError, Matrix } = await import("linear-factors");
  const data = Matrix.fromColumns(mixtures);
  try {
    const model = await ICA.fitAsync(data, { nComponents: mixtures.length, ...job });
    const scores = await model.transformAsync(data, { signal: job.signal });
    return { model, sources: mixtures.map((_, j) => Float32Array.from(scores.column(j))) };
  } catch (error) {
    const isRank = error instanceof LinearFactorsError && error.code === "rank";
    throw isRank ? new Error(TOO_ALIKE, { cause: error }) : error;
  }
}

/** The page mixes the voices through a matrix, and ICA unmixes them. */
export class MixPanel {
  readonly voices: VoiceList;
  private readonly pad = new MixingPad(() => this.remix());
  private readonly mixtureTracks = new TrackList();
  private readonly outputTracks = new TrackList();
  private readonly status = new Status();
  private readonly before = readout("In the mixtures", { quiet: true });
  private readonly after = readout("Separation");
  private current: Voice[] = [];
  private mixtures: Float32Array[] = [];
  /** After the first click on Unmix, every change is unmixed again. */
  private isUnmixing = false;

  constructor(
    private readonly panel: HTMLElement,
    microphone: Microphone,
    separateInstead: (files: File[]) => void,
  ) {
    this.voices = new VoiceList(microphone, (voices) => this.setVoices(voices), separateInstead);
    const start = () => {
      this.isUnmixing = true;
      this.refit();
    };
    fillSlots(panel, {
      "voice-controls": this.voices.controls,
      "voice-status": [this.voices.status.element],
      voices: [this.voices.tracks.element],
      pad: [this.pad.element],
      mixtures: [this.mixtureTracks.element],
      unmix: [button("Unmix", start, { primary: true }), this.before.element, this.after.element],
      outputs: [this.outputTracks.element],
      "unmix-status": [this.status.element],
    });
  }

  stop(): void {
    void this.voices.recorder.stop();
  }

  private setVoices(voices: Voice[]): void {
    this.current = voices;
    this.clearResult();
    slot(this.panel, "mixing").hidden = voices.length < 2;
    if (voices.length < 2) return this.mixtureTracks.clear();
    this.pad.setVoices(voices.map(({ name }) => name));
    this.remix();
  }

  private remix(): void {
    const signals = this.current.map(({ samples }) => samples);
    this.mixtures = this.pad.matrix.map((weights) => weightedSum(signals, weights));
    this.pad.setCloud(this.mixtures);
    this.before.set(formatDecibels(...match(this.mixtures, signals).decibels));
    this.mixtureTracks.show(
      this.mixtures.map((samples, i) => ({ name: `Mixture ${i + 1}`, color: "x", samples })),
      VOICE_RATE,
    );
    if (this.isUnmixing) this.refit();
  }

  private readonly refit = latest(async () => {
    const { current: voices, mixtures } = this;
    if (voices.length < 2) return;
    const outputs = slot(this.panel, "outputs");
    outputs.ariaBusy = "true";
    const result = await this.status.run("Unmixing…", (job) => unmix(mixtures, job));
    outputs.ariaBusy = String(mixtures !== this.mixtures && this.current.length >= 2);
    if (!result || voices !== this.current) return this.clearResult();

    const { model, sources } = result;
    const { order, decibels } = match(
      sources,
      voices.map(({ samples }) => samples),
    );
    this.after.set(formatDecibels(...decibels));
    this.pad.setFoundAxes(order.map((j) => pointOf(model.loadings.column(j))));
    this.outputTracks.show(
      order.map((source, i) => ({
        name: `Output ${i + 1}`,
        color: voiceColor(i),
        samples: sources[source],
        note: formatDecibels(decibels[i]),
      })),
      VOICE_RATE,
    );
  }, this.status.fail);

  private clearResult(): void {
    this.outputTracks.clear();
    this.pad.setFoundAxes([]);
    this.after.set("–");
  }
}
