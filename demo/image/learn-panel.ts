import type { SparseCoding } from "linear-factors";
import { init, learnAtomsAsync } from "linear-factors/image";
import { button, checkbox, select } from "../kit/controls.ts";
import { el, fillSlots } from "../kit/dom.ts";
import { derivedName, download, downloadJson, filePicker } from "../kit/files.ts";
import { count } from "../kit/format.ts";
import { Results } from "../kit/results.ts";
import { type Job, Status } from "../kit/status.ts";
import { type PatchShape, readDictionary, shapeOf } from "./atoms.ts";
import { type Bases, fitBases } from "./bases.ts";
import { type Basis, Mosaic } from "./mosaic.ts";
import type { Panel } from "./panel.ts";
import type { Photo } from "./photo.ts";

const PATCH_COUNT = 20_000;
/** More than the default, so that the atoms can be seen to form and come out clean. */
const STEPS = 600;

type Atoms = Basis<SparseCoding>;

/** The same settings give the same patches to all four methods. */
interface PatchSettings {
  photo: Photo;
  patches: PatchShape & { count: number; seed: number };
}

export type AtomSettings = (PatchSettings & { nComponents: number }) | { loaded: SparseCoding };

const atomsOf = (model: SparseCoding) => ({ model, summary: count(model.nComponents, "atom") });

async function learn(
  settings: AtomSettings,
  job: Job,
  draft: (atoms: Atoms) => void,
): Promise<Atoms> {
  if ("loaded" in settings) return atomsOf(settings.loaded);
  const { photo, patches, nComponents } = settings;
  const model = await learnAtomsAsync(photo.reduced, {
    ...job,
    ...patches,
    nComponents,
    maxIterations: STEPS,
    onProgress: (progress) => {
      job.onProgress(progress);
      draft({ model: progress.snapshot(), summary: `step ${progress.iteration}` });
    },
  });
  return atomsOf(model);
}

/** Learns the dictionary, or loads one, and shows it beside the bases of PCA, ICA and NMF. */
export class LearnPanel implements Panel {
  readonly element: HTMLElement;
  readonly reports: HTMLElement;
  /** While learning, and after it is cancelled, the atoms so far. */
  readonly atoms: Results<AtomSettings, Atoms>;
  onAtoms?: () => void;

  private readonly bases: Results<PatchSettings, Bases>;
  private readonly status = new Status();
  private readonly mosaics = {
    atoms: this.mosaic(
      "Sparse atoms",
      "Each patch may use only a few, so they become what photographs are made of: edges and lines.",
    ),
    pca: this.mosaic(
      "PCA",
      "Orthogonal, in order of variance. Each fills the patch, like the waves of a Fourier basis.",
    ),
    ica: this.mosaic(
      "ICA",
      "As independent as possible. Edges appear here too, but no more than a patch has dimensions.",
    ),
    nmf: this.mosaic(
      "NMF",
      "Parts can only add light, never cancel, so most take one spot of the patch. Grey is zero.",
    ),
  };
  private readonly patchSize = select({
    label: "Patch size",
    options: { 6: "6 × 6", 8: "8 × 8", 12: "12 × 12", 16: "16 × 16" } as Record<string, string>,
    value: "8",
    onChange: () => this.unload(),
  });
  private readonly atomCount = select({
    label: "Atoms",
    options: { 64: "64", 144: "144", 256: "256", 400: "400" } as Record<string, string>,
    value: "144",
    onChange: () => this.unload(),
  });
  private readonly color = checkbox({
    label: "Colour",
    value: true,
    onChange: () => this.unload(),
  });
  private readonly save = button("Download the dictionary", () =>
    downloadJson(derivedName(this.photo.name, "dictionary.json"), this.atoms.current?.model),
  );
  private readonly origin = el("p", { class: "hint" });

  private photo: Photo;
  /** A loaded dictionary stays when another photograph is opened. */
  private loaded?: { dictionary: SparseCoding; name: string };
  private seed = 0;

  constructor(element: HTMLElement, photo: Photo) {
    this.element = element;
    this.photo = photo;
    this.atoms = new Results({
      controls: element,
      settings: () => this.settings,
      describe: () => "Learning atoms…",
      make: learn,
      onChange: () => this.followAtoms(),
    });
    this.bases = new Results({
      controls: element,
      settings: () => this.patchSettings,
      describe: () => "Fitting PCA, ICA and NMF to the same patches…",
      make: ({ photo, patches }, job, draft) => fitBases(photo.reduced, patches, job, draft),
      onChange: () => {
        this.mosaics.pca.show(this.bases.current?.pca);
        this.mosaics.ica.show(this.bases.current?.ica);
        this.mosaics.nmf.show(this.bases.current?.nmf);
      },
    });
    this.reports = el("div", {}, this.atoms.element, this.bases.element, this.status.element);

    const picker = filePicker({
      label: "Load a dictionary",
      accept: ".json,application/json",
      onFiles: ([file]) => this.load(file).catch(this.status.fail),
    });
    const learnAgain = () => {
      this.seed++;
      this.unload();
    };
    fillSlots(element, {
      controls: [
        this.patchSize.element,
        this.atomCount.element,
        this.color.element,
        button("Learn again", learnAgain, { primary: true }),
      ],
      mosaics: Object.values(this.mosaics).map((mosaic) => mosaic.element),
      files: [this.save, ...picker, this.origin],
    });
  }

  get settings(): AtomSettings {
    if (this.loaded) return { loaded: this.loaded.dictionary };
    return { ...this.patchSettings, nComponents: Number(this.atomCount.value) };
  }

  open(photo: Photo): void {
    this.photo = photo;
    this.color.element.hidden = photo.isGrey;
    this.atoms.forget();
    this.bases.forget();
    this.update();
  }

  show(): void {
    this.atoms.start();
  }

  private get patchSettings(): PatchSettings {
    const { photo, loaded, seed } = this;
    const shape = loaded
      ? shapeOf(loaded.dictionary)
      : { patchSize: Number(this.patchSize.value), color: this.color.value && !photo.isGrey };
    return { photo, patches: { ...shape, count: PATCH_COUNT, seed } };
  }

  private update(): void {
    this.status.clear();
    this.bases.update();
    this.atoms.update();
  }

  private followAtoms(): void {
    const { atoms, bases, photo, loaded } = this;
    this.mosaics.atoms.show(atoms.current);
    this.save.disabled = !atoms.current;
    const source = photo.reduction > 1 ? `a reduced copy of ${photo.name}` : photo.name;
    this.origin.textContent = loaded
      ? `Loaded from ${loaded.name}. It is kept until you learn again.`
      : `From ${count(PATCH_COUNT, "patch", "patches")} of ${source}.`;
    this.onAtoms?.();
    if (this.element.hidden) return;
    if (atoms.state === "none") atoms.start();
    else if (atoms.state === "made" && bases.state === "none") bases.start();
  }

  private async load(file: File): Promise<void> {
    this.status.clear();
    const [dictionary] = await Promise.all([readDictionary(file), init()]);
    this.loaded = { dictionary, name: file.name };
    this.update();
  }

  private unload(): void {
    this.loaded = undefined;
    this.update();
  }

  private mosaic(title: string, caption: string): Mosaic {
    const onDownload = (png: Promise<Blob>) => {
      const name = derivedName(this.photo.name, derivedName(title.toLowerCase(), "mosaic.png"));
      png.then((content) => download(name, content), this.status.fail);
    };
    return new Mosaic({ title, caption, onDownload });
  }
}
