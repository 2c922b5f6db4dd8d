// Where an electrode of the 10-20 or 10-10 system lies, worked out from its name.
import { Matrix } from "../data/matrix.js";

type Point = [x: number, y: number];

/** Rows, in tenths of the way from the crown to the nose (positive) or the back of the head. */
// prettier-ignore
const ROWS: Partial<Record<string, number>> = {
  N: 5, FP: 4, AF: 3, F: 2, FC: 1, FT: 1, C: 0, T: 0, CP: -1, TP: -1, P: -2, PO: -3, O: -4, I: -5,
};
/** The older names of four electrodes, and the places nearest the ears and the mastoids. */
// prettier-ignore
const ALIASES: Partial<Record<string, string>> = {
  T3: "T7", T4: "T8", T5: "P7", T6: "P8", A1: "T9", A2: "T10", M1: "TP9", M2: "TP10",
};
/** The radius of the ring through Fpz, T7, Oz and T8. That through the nose and the ears is 1. */
const RING = 0.8;

/** "EEG Fp1-F7 (uV)" → ["FP1", "F7"]. */
function electrodesOf(label: string): string[] {
  return label
    .toUpperCase()
    .replace(/[([].*|^\s*(EEG|RAW)[ ._:-]*/g, "")
    .split(/[-–:]/, 2)
    .map((name) => name.replace(/[ .]/g, ""))
    .map((name) => ALIASES[name] ?? name);
}

function positionOf(name: string): Point | undefined {
  const [, letters, suffix] = /^([A-Z]+?)(Z|[1-9]|10)$/.exec(name) ?? [];
  const row = ROWS[letters];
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

/** For each channel, the positions of its electrode and of the one that it is measured against. */
function pairsOf(labels: readonly string[]): (Point | undefined)[][] {
  const names = labels.map(electrodesOf);
  const placed = names.filter(([name]) => positionOf(name));
  // Sensors numbered P1, P2, P3… would all lie in one row, and BioSemi's A1 to D32 are no places.
  const rows = new Set(placed.map(([name]) => name.replace(/Z|\d+/, "")));
  const isScalp = rows.size > 1 && placed.length >= labels.length / 2;
  return names.map((pair) => (isScalp && positionOf(pair[0]) ? pair.map(positionOf) : []));
}

/**
 * Each channel's place on the scalp, from names such as "Fp1", "EEG Fp1-REF" or "RAW_AF7". Seen from
 * above, the nose is at (0, 1) and the right ear at (1, 0). A bipolar channel is placed at its first
 * electrode. All are `undefined` unless half the names are electrodes. It needs no `init()`.
 */
export function electrodePositions(
  names: readonly string[],
): ([x: number, y: number] | undefined)[] {
  return pairsOf(names).map((pair) => pair[0]);
}

/** @internal Channels × 4, as cpp/eeg/scalp.h takes them. */
export function placesOf(labels: readonly string[] = []): Matrix {
  const NOWHERE = [NaN, NaN];
  const rows = pairsOf(labels).map(([own = NOWHERE, other = NOWHERE]) => [...own, ...other]);
  return Matrix.from(rows);
}
