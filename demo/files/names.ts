import { unusedName } from "../kit/format.ts";
import { type Note, quote } from "./table.ts";

/** Numbers the names that are empty ("Column 3") or repeated ("age (2)"). */
export function uniqueNames(given: string[], noun: string): { names: string[]; notes: Note[] } {
  const taken = new Set<string>();
  const notes: Note[] = [];
  const names = given.map((text, index) => {
    const stem = text || `${noun} ${index + 1}`;
    const name = unusedName(stem, (other) => taken.has(other));
    taken.add(name);
    if (name !== stem && notes.length === 0) {
      const message = `The name ${quote(stem)} is repeated, so repeats are numbered: ${quote(name)}.`;
      notes.push({ tone: "info", message });
    }
    return name;
  });
  return { names, notes };
}
