import { inBackground } from "../files/background.ts";
import type { Edf } from "../files/read-edf.ts";
import type { Saver } from "../files/saver.ts";
import { asInFile } from "../files/write-csv.ts";
import { button, checkbox } from "../kit/controls.ts";
import { el } from "../kit/dom.ts";
import { derivedName, download } from "../kit/files.ts";
import type { Job } from "../kit/status.ts";
import { type Choice, removalsOf } from "./choices.ts";
import { csvColumns, edfChanges } from "./downloads.ts";
import { highPassed, remove, type Separation } from "./separation.ts";

/** The downloads. They are made from the ticks, not from the picture, which may be a moment behind. */
export class ExportPanel {
  private readonly filtering = checkbox({ label: "High-pass the download too" });

  constructor(private readonly saver: Saver) {}

  reset(): void {
    this.filtering.value = false;
  }

  elementsFor(fileName: string, separation: Separation, choices: Choice[]): HTMLElement[] {
    const { saver, filtering } = this;
    const { origin } = separation.recording;
    const cleaned = async ({ signal }: Job) => {
      const isFiltered = filtering.value;
      const data = await remove(separation, removalsOf(choices), signal);
      return isFiltered ? highPassed(data, separation, signal) : data;
    };
    const saveCsv = () =>
      saver.save(
        derivedName(fileName, "cleaned.csv"),
        async (job) => csvColumns(separation, await cleaned(job)),
        "table" in origin ? asInFile(origin.table) : {},
      );
    const saveEdf = ({ bytes, encoding, format }: Edf) => {
      const name = derivedName(fileName, `cleaned.${format.toLowerCase()}`);
      void saver.status.run(`Writing ${name}…`, async (job) => {
        const changes = edfChanges(separation, await cleaned(job));
        download(name, await inBackground("writeEdf", [{ bytes, encoding }, changes], job.signal));
      });
    };
    const buttons =
      "edf" in origin
        ? [
            button(`Download the cleaned ${origin.edf.format}`, () => saveEdf(origin.edf), {
              primary: true,
            }),
            button("Export these channels as CSV", saveCsv),
          ]
        : [button("Download the cleaned CSV", saveCsv, { primary: true })];
    filtering.element.hidden = !separation.settings.cutoff;
    const contents =
      "The download is your file, less what is ticked. It keeps its slow waves, its events and all its other signals.";
    return [
      ...buttons,
      saver.style.element,
      filtering.element,
      saver.status.element,
      el("p", { class: "hint" }, contents),
    ];
  }
}
