import { el } from "../kit/dom.ts";
import { derivedName, download } from "../kit/files.ts";
import { Status } from "../kit/status.ts";
import { inBackground } from "./background.ts";
import type { Photo } from "./photo.ts";
import type { Picture } from "./picture.ts";

interface Result {
  photo: Photo;
  picture: Picture;
}

export interface DeliveryOptions {
  /** As in "denoised". */
  done: string;
  photo(): Photo;
  /** The full size under the present settings, whatever becomes of them meanwhile. */
  obtain(): Promise<Result | undefined>;
  isCurrent(result: Result): boolean;
}

/** Hands a result to a file, or to another tab. Each request ends in that, or in a message. */
export class Deliveries {
  readonly element = el("div");
  private readonly options: DeliveryOptions;
  /** A second press while a file is on its way does not bring another copy. */
  private readonly beingWritten = new Set<Result>();
  private readonly over: Status[] = [];

  constructor(options: DeliveryOptions) {
    this.options = options;
  }

  download(): Promise<void> {
    return this.deliver("The download starts when the result is ready.", async (result, status) => {
      if (!result) return status.show("info", "Nothing was downloaded.");
      if (this.beingWritten.has(result)) return;
      this.beingWritten.add(result);
      const { pixels, encoding } = result.picture;
      const file = await status.run("Writing the PNG…", ({ signal }) =>
        inBackground("encode", [pixels, encoding.chunks], signal),
      );
      this.beingWritten.delete(result);
      if (!file) return;
      const name = this.nameOf(result);
      download(name, new Blob([file], { type: "image/png" }));
      if (this.options.isCurrent(result)) return;
      status.show("info", `${name} has the settings as they were when you pressed Download.`);
    });
  }

  carry(open: (photo: Photo) => void): Promise<void> {
    return this.deliver("The other tab opens when the result is ready.", (result, status) => {
      if (result?.photo !== this.options.photo()) {
        return status.show("info", "Nothing was carried over.");
      }
      const { photo, picture } = result;
      open({ ...photo, ...picture, name: this.nameOf(result), isClean: false, source: photo });
    });
  }

  /** Removes the messages of the requests that are over. */
  clear(): void {
    for (const status of this.over.splice(0)) status.element.remove();
  }

  private async deliver(
    promise: string,
    finish: (result: Result | undefined, status: Status) => unknown,
  ): Promise<void> {
    const status = new Status();
    this.clear();
    this.element.append(status.element);
    status.show("info", promise);
    const result = await this.options.obtain();
    status.clear();
    await finish(result, status);
    this.over.push(status);
  }

  private nameOf({ photo }: Result): string {
    return derivedName(photo.name, `${this.options.done}.png`);
  }
}
