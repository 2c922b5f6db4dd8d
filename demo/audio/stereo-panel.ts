import { button, readout, select, setOptions } from "../kit/controls.ts";
import { fillSlots, slot } from "../kit/dom.ts";
import { derivedName, download, dropZone } from "../kit/files.ts";
import { Results } from "../kit/results.ts";
import { type Job, Status } from "../kit/status.ts";
import type { Microphone } from "./microphone.ts";
import { type PieceOptions, type SeparatedTapes, separateInPieces } from "./pieces.ts";
import { Recorder } from "./recorder.ts";
import { readScene, type Scene, simulatedScene } from "./scenes.ts";
import { formatDecibels, match } from "./separation.ts";
import { SOUND_FILES } from "./sound-files.ts";
import { formatOf } from "./streams.ts";
import { askBeforeLeaving, isUnsaved, noteSaved } from "./takes.ts";
import { type TrackContent, TrackList, voiceColor } from "./track.ts";
import { IS_MONO, MIXING_NAMES } from "./verdict.ts";
import type { Tape } from "./wav.ts";

const NOTES = {
  simulated:
    "Each source is one talker as microphone 1 heard them. The simulation knows the true voices, so the page can measure the power of each over all else in its track.",
  real: "Each source is one talker as microphone 1 heard them. The true voices of a real recording are unknown, so there is no figure in dB: judge by ear. While one track plays, Play on another solos it from the same place.",
  doubtful: "These sources are probably still mixed. The warning above says why.",
};

interface Settings extends PieceOptions {
  scene?: Scene;
}

interface Outcome extends SeparatedTapes {
  /** Of each source, where the truth is known. */
  decibels?: number[];
}

async function separateScene({ scene, ...options }: Settings, job: Job): Promise<Outcome> {
  if (!scene) throw new Error("There is no recording yet.");
  const { streams, truth, title } = scene;
  let decibels: number[] | undefined;
  const tapes = await separateInPieces(streams, options, job, (sources) => {
    if (!truth) return sources;
    const matched = match(sources, truth.voices);
    decibels = matched.decibels;
    return matched.order.map((k) => sources[k]);
  });
  if (!tapes.mixing) throw new Error(`“${title}” ${IS_MONO}`);
  return { ...tapes, decibels };
}

/** Two microphones or more: a take, files or a simulated room go through `separate`. */
export class StereoPanel {
  private readonly status = new Status();
  private readonly recorder: Recorder;
  private readonly microphoneTracks = new TrackList();
  private readonly sourceTracks = new TrackList();
  private readonly found = readout("Treated as");
  private readonly before = readout("At microphone 1");
  private readonly after = readout("Separation");
  private readonly mixing = select({
    label: "Kind of mixing",
    options: { auto: "Decide from the sound", ...MIXING_NAMES },
    onChange: () => this.results.start(),
  });
  private readonly talkers = select<string>({
    label: "Talkers",
    options: {},
    onChange: () => this.results.start(),
  });
  private readonly again = button("Separate", () => this.results.start(), { primary: true });
  private readonly saveAll = button("Download all channels", () => this.save(), { small: true });
  private readonly results: Results<Settings, Outcome>;
  private scene?: Scene;
  private shown?: Outcome;

  constructor(
    private readonly panel: HTMLElement,
    microphone: Microphone,
    private readonly useAsVoice: (file: File) => void,
  ) {
    this.recorder = new Recorder({
      label: "Record in stereo",
      channels: 2,
      microphone,
      status: this.status,
      onTake: (take) => this.open([take]),
    });
    this.results = new Results<Settings, Outcome>({
      controls: slot(panel, "results"),
      settings: () => ({
        scene: this.scene,
        mixing: this.mixing.value,
        nSources: Number(this.talkers.value),
      }),
      describe: () => "Separating…",
      make: separateScene,
      onChange: () => this.showOutcome(),
    });
    const settings = [this.mixing, this.talkers].map(({ element }) => element);
    const figures = [this.found, this.before, this.after].map(({ element }) => element);
    fillSlots(panel, {
      controls: [
        button("Try a simulated room", () => this.load(simulatedScene), { primary: true }),
        this.recorder.element,
        dropZone({
          label: "Open a recording",
          hint: "or drop it here: one stereo file, or a file for each microphone",
          accept: SOUND_FILES,
          multiple: true,
          onFiles: (files) => this.open(files),
        }),
      ],
      status: [this.status.element],
      heading: [this.saveAll],
      results: [...settings, this.again, ...figures],
      work: [this.results.element],
      sources: [this.sourceTracks.element],
      microphones: [this.microphoneTracks.element],
    });
    askBeforeLeaving(() => isUnsaved(this.scene?.made));
  }

  stop(): void {
    void this.recorder.stop();
  }

  /** The files' channels, side by side, are the microphones. */
  open(files: File[]): Promise<void> {
    return this.load(async (job) => {
      const scene = await readScene(files, job);
      if (typeof scene !== "string") return scene;
      const useAsVoice = () => {
        this.status.clear();
        this.useAsVoice(files[0]);
      };
      const offer = button("Mix it with another voice instead", useAsVoice, { small: true });
      if (!job.signal.aborted) this.status.show("warning", `${scene} `, offer);
      return undefined;
    });
  }

  private save(): void {
    const made = this.scene?.made;
    if (made) download(derivedName(made.name, "microphones.wav"), made);
    noteSaved(made);
  }

  /** If there turns out to be no new scene, the last one stays on the page. */
  private async load(getScene: (job: Job) => Promise<Scene | undefined>): Promise<void> {
    const scene = await this.status.run("Reading…", getScene);
    if (!scene) return;
    const { title, truth, made, streams } = (this.scene = scene);
    const { channelCount } = formatOf(streams);
    const counts = Array.from({ length: channelCount - 1 }, (_, i) => String(channelCount - i));
    setOptions(
      this.talkers,
      counts.map((count) => [count, count]),
    );
    this.talkers.element.hidden = channelCount === 2;
    this.mixing.value = "auto";
    slot(this.panel, "scene").hidden = false;
    slot(this.panel, "title").textContent = title;
    this.saveAll.hidden = !made;
    this.before.element.hidden = this.after.element.hidden = !truth;
    if (truth) this.before.set(formatDecibels(...truth.before));
    this.results.forget();
    this.results.start();
  }

  private showOutcome(): void {
    const { current: outcome, state } = this.results;
    this.again.hidden = state === "making" || state === "made";
    slot(this.panel, "outcome").hidden = !outcome;
    if (outcome === this.shown) return;
    this.shown = outcome;
    this.found.set(outcome?.mixing ? MIXING_NAMES[outcome.mixing] : "–");
    this.after.set(outcome?.decibels ? formatDecibels(...outcome.decibels) : "–");
    this.sourceTracks.clear();
    this.microphoneTracks.clear();
    if (!outcome || !this.scene) return;

    const { sources, microphones, decibels, isSeparated } = outcome;
    const { fileName, made } = this.scene;
    const trackOf = (tape: Tape, name: string, color: string): TrackContent => {
      const saving = { origin: fileName, onSave: () => noteSaved(made) };
      return { name, color, samples: tape.snippets, tape, ...saving };
    };
    slot(this.panel, "note").textContent =
      NOTES[isSeparated ? (decibels ? "simulated" : "real") : "doubtful"];
    this.sourceTracks.show(
      sources.map((tape, i) => ({
        ...trackOf(tape, `Source ${i + 1}`, voiceColor(i)),
        note: decibels && formatDecibels(decibels[i]),
      })),
      sources[0].sampleRate,
    );
    this.microphoneTracks.show(
      microphones.map((tape, i) => trackOf(tape, `Microphone ${i + 1}`, "x")),
      sources[0].sampleRate,
    );
  }
}
