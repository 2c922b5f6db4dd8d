import { select, setOptions } from "../kit/controls.ts";
import { download } from "../kit/files.ts";
import { type Job, Status } from "../kit/status.ts";
import { inBackground } from "./background.ts";
import { type CsvStyle, styleFor } from "./table.ts";
import type { CsvColumn, CsvOptions } from "./write-csv.ts";

const SEPARATORS = { ",": "Commas", ";": "Semicolons", "\t": "Tabs", "|": "Bars", " ": "Spaces" };

const describe = ({ separator, decimalMark }: CsvStyle) =>
  `${SEPARATORS[separator]} and decimal ${decimalMark === "," ? "commas" : "points"}`;

/** Downloads CSV files, by default in the style of the visitor's own file. */
export class Saver {
  readonly status = new Status();
  readonly style = select<string>({ label: "Write CSV with", options: {} });
  private own = styleFor(".");
  private styles = new Map<string, CsvStyle>();

  constructor() {
    this.follow();
  }

  /** Takes the style of a newly opened file. */
  follow(own = styleFor(".")): void {
    this.own = own;
    this.styles = new Map([own, styleFor("."), styleFor(",")].map((s) => [describe(s), s]));
    setOptions(
      this.style,
      [...this.styles.keys()].map((text) => [text, text]),
    );
  }

  /** `options` overrule the chosen style. */
  save(
    name: string,
    make: (job: Job) => Promise<CsvColumn[]> | CsvColumn[],
    options?: CsvOptions,
  ): void {
    const style = { ...this.styles.get(this.style.value), ...options };
    const all = { changesMarks: style.decimalMark !== this.own.decimalMark, ...style };
    void this.status.run(`Writing ${name}…`, async (job) => {
      download(name, await inBackground("writeCsv", [await make(job), all], job.signal));
    });
  }
}
