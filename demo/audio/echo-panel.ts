import type { EchoRemoval } from "linear-factors/audio";
import { button, readout, select, setOptions } from "../kit/controls.ts";
import { fillSlots, slot } from "../kit/dom.ts";
import { filePicker } from "../kit/files.ts";
import { decibels, fixed } from "../kit/format.ts";
import { peak } from "../kit/numbers.ts";
import { Results } from "../kit/results.ts";
import { toMono, weightedSum } from "../kit/signal.ts";
import { type Job, Status } from "../kit/status.ts";
import { bundledVoice } from "../samples/bundled-voice.ts";
import { VOICES } from "../samples/index.ts";
import type { Microphone } from "./microphone.ts";
import { synthesizeMusic } from "./music.ts";
import { MAX_TAKE_SECONDS, Recorder } from "./recorder.ts";
import { LOUDSPEAKER_DESCRIPTION, ROOM_RATE, simulateLoudspeaker } from "./room.ts";
import { readSound, requireLength, SOUND_FILES } from "./sound-files.ts";
import { askBeforeLeaving, isUnsaved, noteSaved, type Take } from "./takes.ts";
import { TrackList, voiceColor } from "./track.ts";
import { judge, SILENT_MICROPHONE } from "./verdict.ts";

/** Low enough that small loudspeakers hardly distort. */
const PLAYED_PEAK = 0.5;
const SOUNDS = { voices: "Two announcers, in turn", music: "Music, synthesized" };

const NOT_HEARD =
  "The microphone did not hear the loudspeaker, so there is nothing to take out. Take off any " +
  "headphones and turn the volume up. Some systems cancel the echo themselves, whatever a page asks.";

interface Scene {
  title: string;
  recording: Float32Array;
  played: Float32Array;
  sampleRate: number;
  take?: Take;
}

interface Outcome extends EchoRemoval {
  /** What the microphone heard. */
  heard: "loudspeaker" | "talker" | "nothing";
}

async function removeEchoOf({ scene }: { scene?: Scene }, job: Job): Promise<Outcome> {
  if (!scene) throw new Error("There is no take yet.");
  const { recording, played, sampleRate } = scene;
  const { removeEchoAsync } = await import("linear-factors/audio");
  const removal = await removeEchoAsync(recording, played, { sampleRate, ...job, onWarning() {} });
  if (!removal.report.warnings.some(({ code }) => code === "no-echo"))
    return { ...removal, heard: "loudspeaker" };
  const { faint } = await judge({ channels: [recording], sampleRate });
  return { ...removal, heard: faint ? "nothing" : "talker" };
}

async function announcers(sampleRate: number): Promise<Float32Array> {
  const [first, second] = await Promise.all(
    [VOICES.italian, VOICES.russian].map((sample) => bundledVoice(sample, sampleRate)),
  );
  const both = new Float32Array(first.length + second.length);
  both.set(first);
  both.set(second, first.length);
  return both;
}

/** One microphone, mixed by the air: the visitor talks over the loudspeaker, and gets their voice back. */
export class EchoPanel {
  private readonly status = new Status();
  private readonly verdict = new Status();
  private readonly recorder: Recorder;
  private readonly results: Results<{ scene?: Scene }, Outcome>;
  private readonly sound = select<string>({ label: "The loudspeaker plays", options: SOUNDS });
  private readonly again = button("Remove the echo", () => this.results.start(), { primary: true });
  private readonly tracks = new TrackList();
  private readonly delay = readout("Loudspeaker to microphone");
  private readonly reduction = readout("The take is quieter by");
  private readonly peakReduction = readout("At best, in a pause");
  private ownSound?: File;
  private scene?: Scene;
  private shown?: Outcome;

  constructor(
    private readonly panel: HTMLElement,
    microphone: Microphone,
    private readonly mixInstead: (take?: Take) => void,
  ) {
    this.recorder = new Recorder({
      label: "Play and record",
      primary: true,
      channels: 1,
      microphone,
      status: this.status,
      accompaniment: (sampleRate) => this.played(sampleRate),
      onTake: (take, played) =>
        this.load(async () => {
          requireLength(take.sound, take);
          const { channels, sampleRate } = take.sound;
          return { title: take.name, recording: channels[0], played, sampleRate, take };
        }),
    });
    this.results = new Results({
      controls: slot(panel, "results"),
      settings: () => ({ scene: this.scene }),
      describe: () => "Removing the echo…",
      make: removeEchoOf,
      onChange: () => this.showOutcome(),
    });
    const figures = [this.delay, this.reduction, this.peakReduction];
    fillSlots(panel, {
      sound: [
        this.sound.element,
        ...filePicker({
          label: "Choose your own",
          accept: SOUND_FILES,
          onFiles: ([file]) => this.choose(file),
        }),
      ],
      controls: [this.recorder.element, button("Try a simulated room", () => this.simulate())],
      status: [this.status.element],
      heading: [this.again],
      work: [this.results.element, this.verdict.element],
      tracks: [this.tracks.element],
      results: figures.map(({ element }) => element),
    });
    askBeforeLeaving(() => isUnsaved(this.scene?.take));
  }

  stop(): void {
    void this.recorder.stop();
  }

  private async readOwn(file: File, sampleRate: number, job?: Job): Promise<Float32Array> {
    const limit = { seconds: MAX_TAKE_SECONDS, onWarning: job?.onWarning ?? (() => {}) };
    return toMono((await readSound(file, { sampleRate, limit })).channels);
  }

  /** It is read once now, so that a bad file is refused before the take. */
  private async choose(file: File): Promise<void> {
    if (!(await this.status.run("Reading…", (job) => this.readOwn(file, ROOM_RATE, job)))) return;
    this.ownSound = file;
    setOptions(this.sound, [...Object.entries(SOUNDS), ["own", file.name]], "own");
  }

  private async played(sampleRate: number): Promise<Float32Array> {
    const file = this.sound.value === "own" && this.ownSound;
    const bundled = this.sound.value === "music" ? synthesizeMusic : announcers;
    const samples = await (file ? this.readOwn(file, sampleRate) : bundled(sampleRate));
    return weightedSum([samples], [PLAYED_PEAK / peak(samples)]);
  }

  private simulate(): Promise<void> {
    return this.load(async () => {
      const played = await this.played(ROOM_RATE);
      const recording = await simulateLoudspeaker(played);
      return { title: LOUDSPEAKER_DESCRIPTION, recording, played, sampleRate: ROOM_RATE };
    });
  }

  private async load(getScene: () => Promise<Scene>): Promise<void> {
    const scene = await this.status.run("Preparing…", getScene);
    if (!scene) return;
    this.scene = scene;
    slot(this.panel, "scene").hidden = false;
    slot(this.panel, "title").textContent = scene.title;
    this.tracks.clear();
    this.showTracks(scene);
    this.results.forget();
    this.results.start();
  }

  private showOutcome(): void {
    const { current: outcome, state } = this.results;
    this.again.hidden = state !== "stopped";
    slot(this.panel, "figures").hidden = outcome?.heard !== "loudspeaker";
    if (outcome === this.shown || !this.scene) return;
    this.shown = outcome;
    this.verdict.clear();
    if (!outcome) return;
    if (outcome.heard !== "loudspeaker") return this.offerMixing(outcome.heard === "talker");
    this.delay.set(`${fixed((1000 * outcome.delay) / this.scene.sampleRate, 0)} ms`);
    this.reduction.set(decibels(outcome.reduction));
    this.peakReduction.set(decibels(outcome.peakReduction));
    this.showTracks(this.scene, outcome.sound);
  }

  private offerMixing(hasTalker: boolean): void {
    const take = hasTalker ? this.scene?.take : undefined;
    const offer = button("Let the page do the mixing instead", () => this.mixInstead(take), {
      small: true,
    });
    this.verdict.show("warning", `${NOT_HEARD} `, offer);
    if (!hasTalker) this.verdict.show("warning", SILENT_MICROPHONE);
  }

  /** The take and its result share one scale, so that what is left of the echo is heard as it is. */
  private showTracks({ recording, played, sampleRate, take }: Scene, sound?: Float32Array): void {
    const origin = take?.name ?? "simulated-room";
    const shared = { origin, peak: peak(recording), onSave: () => noteSaved(take) };
    const talker = { name: take ? "You alone" : "The talker alone", color: voiceColor(0) };
    this.tracks.show(
      [
        { name: "Microphone", color: "x", samples: recording, ...shared },
        ...(sound ? [{ ...talker, samples: sound, ...shared }] : []),
        {
          name: "Loudspeaker",
          color: voiceColor(1),
          samples: played.subarray(0, recording.length),
          origin,
          waveformOnly: true,
        },
      ],
      sampleRate,
    );
  }
}
