import type { Photo } from "./photo.ts";

/** A tab of the page. */
export interface Panel {
  readonly element: HTMLElement;
  /** Its progress and messages. */
  readonly reports: HTMLElement;
  /** The photograph has changed. Work on it waits for `show`. */
  open(photo: Photo): void;
  /** The tab has come into view, or is in view and has a new photograph. */
  show(): void;
}

/** The other tabs, each with its name and a way to open a result there. */
export type Destinations = [name: string, open: (photo: Photo) => void][];
