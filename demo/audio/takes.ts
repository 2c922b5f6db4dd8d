// What the visitor has recorded exists nowhere else, so the page asks before it is left.
import type { Sound } from "../kit/sound.ts";
import { wavParts } from "./wav.ts";

let count = 0;

/** A WAV file, so that it can go wherever a dropped file can. */
export class Take extends File {
  /** Something of it has been downloaded. */
  isSaved = false;

  constructor(readonly sound: Sound) {
    super(wavParts(sound), `Take ${++count}`, { type: "audio/wav" });
  }
}

const atRisk: (() => boolean)[] = [];

/** Leaving the page needs the visitor's consent while this holds. */
export function askBeforeLeaving(condition: () => boolean): void {
  atRisk.push(condition);
}

export const isUnsaved = (file: File | undefined): boolean => file instanceof Take && !file.isSaved;

export function noteSaved(file: File | undefined): void {
  if (file instanceof Take) file.isSaved = true;
}

addEventListener("beforeunload", (event) => {
  if (atRisk.some((condition) => condition())) event.preventDefault();
});
