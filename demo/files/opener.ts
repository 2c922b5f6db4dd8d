import { button } from "../kit/controls.ts";
import { el } from "../kit/dom.ts";
import { dropZone } from "../kit/files.ts";
import { grouped } from "../kit/format.ts";
import { type Job, Status } from "../kit/status.ts";
import { reducedMotion } from "../kit/theme.ts";
import { inBackground } from "./background.ts";
import { checkLimit, LIMITS } from "./limits.ts";
import { showNotes } from "./notes.ts";
import type { Edf } from "./read-edf.ts";
import { localMark, readTableFile, TABLE_FILES } from "./read-file.ts";
import { readingOptions } from "./reading-options.ts";
import { type Note, ReadError, type ReadOptions, type Table } from "./table.ts";

/** For text that the page itself has made into a file. */
const OWN_TEXT = { encoding: "utf-8" };

/** What a page made of a file. To refuse one, it throws, and keeps what it was showing. */
export interface Opened {
  summary: string;
  notes: Note[];
  /** Settles when the first results are on the page. */
  ready: Promise<void>;
}

export interface OpenerOptions {
  label: string;
  /** By the text of its button. The first stands out. */
  samples: Record<string, (job: Job) => Promise<File>>;
  /** `isReread` if it is the last file again, under other options of reading. */
  onTable: (
    table: Table,
    fileName: string,
    isReread: boolean,
    job: Job,
  ) => Opened | Promise<Opened>;
  /** Without it, EDF files are not offered. */
  onEdf?: (edf: Edf, fileName: string) => Opened;
  /** Formats that the picker offers only so that `check` can throw, and say what to do. */
  refused?: { extensions: string[]; check: (file: File) => Promise<void> };
}

/** The top of both pages: a place to drop a file, the samples, and how the file was read. */
export function opener({ label, samples, onTable, onEdf, refused }: OpenerOptions): HTMLElement[] {
  const status = new Status();
  const summary = el("p", { class: "file-summary", hidden: true, "aria-live": "polite" });
  const notes = el("div", { class: "notes", hidden: true });
  const reading = readingOptions((change) => reread(change));
  let reread: (change: ReadOptions) => void = () => {};
  let shown: File | undefined;

  function show(file: File, opened: Opened): void {
    summary.replaceChildren(el("strong", {}, file.name), `: ${opened.summary}`);
    summary.hidden = false;
    showNotes(notes, opened.notes);
    if (file === shown) return;
    shown = file;
    // The results lie below the fold. Bring them up, unless the visitor has scrolled meanwhile.
    const scrolled = scrollY;
    void opened.ready.then(() => {
      if (scrollY === scrolled)
        summary.scrollIntoView({ behavior: reducedMotion.matches ? "instant" : "smooth" });
    });
  }

  async function read(file: File, options: ReadOptions, job: Job): Promise<void> {
    const { signal } = job;
    reading.element.hidden = true;
    await refused?.check(file);
    checkLimit("megabytes", file.size / 1e6);
    if (onEdf && /\.([eb]df|rec)$/i.test(file.name)) {
      return show(file, onEdf(await inBackground("readEdf", [file], signal), file.name));
    }
    reread = (change) => open(async () => file, { ...options, ...change });
    reading.element.hidden = false;
    reading.show(options);
    const table = await readTableFile(file, options, signal);
    reading.show(options, table);
    show(file, await onTable(table, file.name, file === shown, job));
  }

  function open(source: (job: Job) => Promise<File>, options: ReadOptions = {}): void {
    void status.run("Reading…", async (job) => {
      const file = await source(job);
      await read(file, options, job).catch((error: unknown) => {
        if (!(error instanceof ReadError)) throw error;
        const choices = error.choices.map((choice) =>
          button(choice.text, () => reread(choice.options), { small: true }),
        );
        const answers = choices.length > 0 && el("span", { class: "row answers" }, ...choices);
        const tone = answers ? "warning" : "error";
        status.show(tone, el("strong", {}, file.name), `: ${error.message}`, answers);
      });
    });
  }

  const extensions = [...(onEdf ? ["edf", "bdf", "rec"] : []), ...(refused?.extensions ?? [])];
  const zone = dropZone({
    label,
    hint: "or drop one here, or paste cells from a spreadsheet",
    accept: [TABLE_FILES, ...extensions.map((extension) => `.${extension}`)].join(),
    onFiles: ([file]) => open(async () => file),
    onText: (text) => open(async () => new File([text], "pasted.csv"), { ...OWN_TEXT, localMark }),
  });
  const sampleButtons = Object.entries(samples).map(([text, source], index) =>
    button(text, () => open(source, OWN_TEXT), { primary: index === 0 }),
  );
  const limits =
    `Up to ${LIMITS.megabytes} MB, ${grouped(LIMITS.rows)} rows, ${grouped(LIMITS.columns)} ` +
    `columns and ${LIMITS.values / 1e6} million values. The file stays on your device.`;
  zone.append(el("p", { class: "hint limits" }, limits));
  return [
    zone,
    el(
      "div",
      { class: "row" },
      el("span", { class: "hint" }, "Or try a sample:"),
      ...sampleButtons,
    ),
    status.element,
    summary,
    notes,
    reading.element,
  ];
}
