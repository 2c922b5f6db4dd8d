import { checkbox } from "../kit/controls.ts";
import { download } from "../kit/files.ts";
import { type Job, Status } from "../kit/status.ts";
import { inBackground } from "./background.ts";
import type { CsvColumn, CsvOptions } from "./write-csv.ts";

/** Downloads CSV files, and offers decimal commas to those whose own file had them. */
export class Saver {
  readonly status = new Status();
  readonly style = checkbox({ label: "With semicolons and decimal commas" });

  offerDecimalCommas(isOffered: boolean): void {
    this.style.element.hidden = !isOffered;
    this.style.value &&= isOffered;
  }

  save(
    name: string,
    make: (job: Job) => Promise<CsvColumn[]> | CsvColumn[],
    options?: CsvOptions,
  ): void {
    void this.status.run(`Writing ${name}…`, async (job) => {
      const style = options ?? { decimalCommas: this.style.value };
      download(name, await inBackground("writeCsv", [await make(job), style], job.signal));
    });
  }
}
