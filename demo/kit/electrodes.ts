// Where an electrode of the 10-20 or 10-10 system lies, worked out from its name.
import type { Point } from "./pen.ts";

/** Rows, in tenths of the way from the crown to the nose (positive) or the back of the head. */
const ROWS = new Map(
  Object.entries({
    N: 5,
    FP: 4,
    AF: 3,
    F: 2,
    FC: 1,
    FT: 1,
    C: 0,
    T: 0,
    CP: -1,
    TP: -1,
    P: -2,
    PO: -3,
    O: -4,
    I: -5,
  }),
);
/** The older names of four electrodes, and the places nearest the ears and the mastoids. */
const ALIASES = new Map(
  Object.entries({
    T3: "T7",
    T4: "T8",
    T5: "P7",
    T6: "P8",
    A1: "T9",
    A2: "T10",
    M1: "TP9",
    M2: "TP10",
  }),
);
const REFERENCE = /[-:](REF|LE|AVG?|CAR|[AM][12]|A1A2)$/;
/** The radius of the ring through Fpz, T7, Oz and T8. That through the nose and the ears is 1. */
const RING = 0.8;

/** "EEG Fp1-REF (uV)" → "FP1". */
function bareName(label: string): string {
  const name = label
    .toUpperCase()
    .replace(/\s*[([].*[)\]]$/, "")
    .replace(/^(EEG|RAW)[ ._:-]*/, "")
    .replace(/\.+$/, "")
    .replace(REFERENCE, "");
  return ALIASES.get(name) ?? name;
}

/** Seen from above, with the nose at (0, 1) and the right ear at (1, 0). */
export function electrodePosition(label: string): Point | undefined {
  const [, letters, suffix] = /^([A-Z]+?)(Z|[1-9]|10)$/.exec(bareName(label)) ?? [];
  const row = ROWS.get(letters);
  if (row === undefined) return undefined;
  const midline = row / 5;
  if (suffix === "Z") return [0, midline];

  // Odd numbers are on the left. 7 and 8 are on the ring, where each row is 18° from the next.
  const side = Number(suffix) % 2 === 1 ? -1 : 1;
  const step = Math.ceil(Number(suffix) / 2);
  const angle = (Math.sign(row) * Math.min(4, Math.abs(row)) * Math.PI) / 10;
  const [x, y] = [side * Math.cos(angle), Math.sin(angle)];
  if (step === 5 || Math.abs(row) === 5) return [x, y];
  const along = Math.abs(row) === 4 ? 1 : step / 4;
  return [along * RING * x, midline + along ** 2 * (RING * y - midline)];
}

/** Each channel's position, if enough have one for these to be electrodes on a scalp. */
export function scalpPositions(labels: string[]): (Point | undefined)[] | undefined {
  const positions = labels.map(electrodePosition);
  const placed = positions.filter((position) => position !== undefined);
  // Sensors numbered P1, P2, P3… or C1, C2, C3… would all lie in one row.
  const letters = new Set(labels.filter((_, j) => positions[j]).map((label) => bareName(label)[0]));
  return placed.length >= Math.max(4, labels.length / 2) && letters.size > 1
    ? positions
    : undefined;
}
