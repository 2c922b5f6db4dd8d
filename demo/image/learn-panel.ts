import { init, type SparseCoding } from "linear-factors";
import { learnAtomsAsync } from "linear-factors/image";
import { button, checkbox, select } from "../kit/controls.ts";
import { el, fillSlots } from "../kit/dom.ts";
import { derivedName, downloadJson, filePicker } from "../kit/files.ts";
import { count } from "../kit/format.ts";
import { Status } from "../kit/status.ts";
import { type PatchShape, readDictionary, shapeOf } from "./atoms.ts";
import { Bases } from "./bases.ts";
import { Mosaic } from "./mosaic.ts";
import type { Panel } from "./panel.ts";
import type { Photo } from "./photo.ts";

const PATCH_COUNT = 20_000;
/** More than the default, so that the atoms can be seen to form and come out clean. */
const STEPS = 600;

/** Learns the dictionary, or loads one, and shows it beside PCA's and ICA's bases. */
export class LearnPanel implements Panel {
  readonly element: HTMLElement;
  readonly status = new Status();
  /** While learning, and after it is cancelled, the atoms so far. */
  dictionary?: SparseCoding;
  onDictionary?: () => void;

  private readonly atoms = new Mosaic(
    "Sparse atoms",
    "Each patch may use only a few, so they become what photographs are made of: edges and lines.",
  );
  private readonly bases = new Bases();
  private readonly patchSize = select({
    label: "Patch size",
    options: { 6: "6 × 6", 8: "8 × 8", 12: "12 × 12", 16: "16 × 16" } as Record<string, string>,
    value: "8",
    onChange: () => this.learn(),
  });
  private readonly atomCount = select({
    label: "Atoms",
    options: { 64: "64", 144: "144", 256: "256", 400: "400" } as Record<string, string>,
    value: "144",
    onChange: () => this.learn(),
  });
  private readonly color = checkbox({ label: "Colour", value: true, onChange: () => this.learn() });
  private readonly save = button("Download the dictionary", () => this.download());
  private readonly origin = el("p", { class: "hint" });

  private photo?: Photo;
  /** A loaded dictionary stays when another photograph is opened. */
  private isLoaded = false;
  /** The signal of the learning that is under way. */
  private learning?: AbortSignal;
  private hasBases = false;
  /** The same seed gives the same patches to all three methods. */
  private seed = 0;

  constructor(element: HTMLElement) {
    this.element = element;
    const picker = filePicker({
      label: "Load a dictionary",
      accept: ".json,application/json",
      onFiles: ([file]) => this.load(file).catch(this.status.fail),
    });
    const learnAgain = () => {
      this.seed++;
      return this.learn();
    };
    this.save.disabled = true;
    fillSlots(element, {
      controls: [
        this.patchSize.element,
        this.atomCount.element,
        this.color.element,
        button("Learn again", learnAgain, { primary: true }),
      ],
      mosaics: [this.atoms.element, this.bases.pca.element, this.bases.ica.element],
      files: [this.save, ...picker, this.origin],
    });
  }

  get isLearning(): boolean {
    return this.learning !== undefined;
  }

  open(photo: Photo): void {
    this.photo = photo;
    this.color.element.hidden = photo.isGrey;
    this.restart();
    if (!this.isLoaded) this.forget();
  }

  /** Starts whatever is missing. The bases wait until they can be seen. */
  show(): void {
    if (this.isLearning) return;
    if (!this.dictionary) void this.learn();
    else if (!this.hasBases && !this.element.hidden) void this.compare(shapeOf(this.dictionary));
  }

  private restart(): void {
    this.status.cancel();
    this.status.clear();
    this.bases.clear();
    this.hasBases = false;
    this.learning = undefined;
  }

  private forget(): void {
    this.dictionary = undefined;
    this.isLoaded = false;
    this.save.disabled = true;
    this.origin.textContent = "";
    this.atoms.clear();
  }

  private adopt(dictionary: SparseCoding, summary = count(dictionary.nComponents, "atom")): void {
    this.dictionary = dictionary;
    this.save.disabled = false;
    this.atoms.show(dictionary, summary);
  }

  private async learn(): Promise<void> {
    const { photo } = this;
    if (!photo) return;
    this.restart();
    this.forget();
    const shape = {
      patchSize: Number(this.patchSize.value),
      color: this.color.value && !photo.isGrey,
    };
    const source = photo.reduced === photo.pixels ? photo.name : `a reduced copy of ${photo.name}`;
    this.origin.textContent = `From ${count(PATCH_COUNT, "patch", "patches")} of ${source}.`;

    let signal: AbortSignal | undefined;
    const dictionary = await this.status.run("Learning atoms…", (job) => {
      this.learning = signal = job.signal;
      return learnAtomsAsync(photo.reduced, {
        ...job,
        ...this.patchOptions(shape),
        nComponents: Number(this.atomCount.value),
        maxIterations: STEPS,
        onProgress: (progress) => {
          job.onProgress(progress);
          this.adopt(progress.snapshot(), `step ${progress.iteration}`);
        },
      });
    });
    if (this.learning !== signal) return;
    this.learning = undefined;
    if (dictionary) this.adopt(dictionary);
    this.onDictionary?.();
    if (dictionary) this.show();
  }

  private async compare(shape: PatchShape): Promise<void> {
    const { photo } = this;
    if (!photo) return;
    this.hasBases = true;
    await this.status.run("Fitting PCA and ICA to the same patches…", (job) =>
      this.bases.fit(photo.reduced, this.patchOptions(shape), job),
    );
  }

  private patchOptions(shape: PatchShape): PatchShape & { count: number; seed: number } {
    return { ...shape, count: PATCH_COUNT, seed: this.seed };
  }

  private async load(file: File): Promise<void> {
    this.status.clear();
    const [dictionary] = await Promise.all([readDictionary(file), init()]);
    this.restart();
    this.adopt(dictionary);
    this.isLoaded = true;
    this.origin.textContent = `Loaded from ${file.name}. It is kept until you learn again.`;
    this.onDictionary?.();
    this.show();
  }

  private download(): void {
    if (this.photo) downloadJson(derivedName(this.photo.name, "dictionary.json"), this.dictionary);
  }
}
