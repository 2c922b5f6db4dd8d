import type { Status } from "../kit/status.ts";
import type { Photo } from "./photo.ts";

/** A tab of the page. */
export interface Panel {
  readonly element: HTMLElement;
  readonly status: Status;
  /** The photograph has changed. Work on it waits for `show`. */
  open(photo: Photo): void;
  /** The tab has come into view, or is in view and has a new photograph. */
  show(): void;
}
