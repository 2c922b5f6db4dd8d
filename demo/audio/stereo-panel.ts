import { button, readout, select } from "../kit/controls.ts";
import { fillSlots, slot } from "../kit/dom.ts";
import { download, dropZone } from "../kit/files.ts";
import type { Sound } from "../kit/sound.ts";
import { type Job, Status } from "../kit/status.ts";
import type { Microphone } from "./microphone.ts";
import { Recorder } from "./recorder.ts";
import { ROOM_DESCRIPTION, simulateRoom } from "./room.ts";
import { formatDecibels, match, siSdr } from "./separation.ts";
import { readSound, SOUND_FILES, toWav } from "./sound-files.ts";
import { TrackList, voiceColor } from "./track.ts";
import { MIXING_NAMES, whyNotStereo } from "./two-channels.ts";

const SAMPLE_RATE = 48_000;
const MAX_SECONDS = 60;
const MAX_CHANNELS = 4;

const NOTES = {
  simulated:
    "Each source is one talker as microphone 1 heard them. The simulation knows the true voices, so the page can measure the power of each over all else in its track.",
  real: "Each source is one talker as microphone 1 heard them. The true voices of a real recording are unknown, so there is no figure in dB: judge by ear. While one track plays, Play on another solos it from the same place.",
};

interface Scene {
  title: string;
  sound: Sound;
  /** Each voice alone at the first microphone, where that is known. */
  truth?: Float32Array[];
}

/** Two microphones or more: a take, a file or a simulated room goes through `separate`. */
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
    onChange: () => void this.run(async () => this.scene),
  });
  private scene?: Scene;

  constructor(
    private readonly panel: HTMLElement,
    microphone: Microphone,
    private readonly useAsVoice: (file: File) => void,
  ) {
    const open = (file: File) => this.run((job) => this.read(file, job));
    const simulate = () =>
      this.run(async () => ({ title: ROOM_DESCRIPTION, ...(await simulateRoom()) }));
    this.recorder = new Recorder({
      label: "Record in stereo",
      channels: 2,
      microphone,
      status: this.status,
      onTake: open,
    });
    fillSlots(panel, {
      controls: [
        button("Try a simulated room", simulate, { primary: true }),
        this.recorder.element,
        dropZone({
          label: "Open a stereo file",
          hint: "or drop it here",
          accept: SOUND_FILES,
          onFiles: ([file]) => open(file),
        }),
      ],
      status: [this.status.element],
      heading: [button("Download all channels", () => this.save(), { small: true })],
      microphones: [this.microphoneTracks.element],
      results: [this.mixing, this.found, this.before, this.after].map(({ element }) => element),
      sources: [this.sourceTracks.element],
    });
  }

  stop(): void {
    void this.recorder.stop();
  }

  private save(): void {
    const name = "microphones.wav";
    if (this.scene) download(name, toWav(this.scene.sound, name));
  }

  private async read(file: File, { onWarning }: Job): Promise<Scene | undefined> {
    const sound = await readSound(file, {
      sampleRate: SAMPLE_RATE,
      maxSeconds: MAX_SECONDS,
      onWarning,
    });
    if (sound.channels.length > MAX_CHANNELS) {
      throw new Error(
        `“${file.name}” has ${sound.channels.length} channels, and the most is ${MAX_CHANNELS}.`,
      );
    }
    const reason = whyNotStereo(sound.channels);
    if (!reason) return { title: file.name, sound };
    const useAsVoice = () => {
      this.status.clear();
      this.useAsVoice(file);
    };
    const offer = button("Mix it with another voice instead", useAsVoice, { small: true });
    this.status.show("warning", `“${file.name}” ${reason} `, offer);
    return undefined;
  }

  /** Separates a new scene. If there turns out to be none, the last one stays on the page. */
  private run(getScene: (job: Job) => Promise<Scene | undefined>): Promise<void> {
    return this.status.run("Separating…", async (job) => {
      const scene = await getScene(job);
      if (!scene || job.signal.aborted) return;
      this.showScene(scene);
      const { channels, sampleRate } = scene.sound;
      const { separateAsync } = await import("linear-factors/audio");
      const { sources, mixing } = await separateAsync(channels, {
        sampleRate,
        mixing: this.mixing.value,
        ...job,
      });
      this.found.set(MIXING_NAMES[mixing]);
      this.showSources(scene, sources);
    });
  }

  private showScene(scene: Scene): void {
    const { title, sound, truth } = (this.scene = scene);
    slot(this.panel, "heard").hidden = slot(this.panel, "separated").hidden = false;
    slot(this.panel, "title").textContent = title;
    slot(this.panel, "note").textContent = truth ? NOTES.simulated : NOTES.real;
    this.before.element.hidden = this.after.element.hidden = !truth;
    if (truth)
      this.before.set(formatDecibels(...truth.map((voice) => siSdr(sound.channels[0], voice))));
    this.found.set("–");
    this.after.set("–");
    this.sourceTracks.clear();
    this.microphoneTracks.show(
      sound.channels.map((samples, i) => ({ name: `Microphone ${i + 1}`, color: "x", samples })),
      sound.sampleRate,
    );
  }

  private showSources({ sound, truth }: Scene, sources: Float32Array[]): void {
    const matched = truth && match(sources, truth);
    if (matched) this.after.set(formatDecibels(...matched.decibels));
    this.sourceTracks.show(
      sources.map((_, i) => ({
        name: `Source ${i + 1}`,
        color: voiceColor(i),
        samples: sources[matched?.order[i] ?? i],
        note: matched && formatDecibels(matched.decibels[i]),
      })),
      sound.sampleRate,
    );
  }
}
