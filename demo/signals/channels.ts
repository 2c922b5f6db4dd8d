// Which of a file's signals are worth separating, and whether they are EEG.
import { electrodePositions } from "linear-factors";
import type { Candidate } from "../files/picker.ts";
import { isConstant, isCounter } from "../files/series.ts";
import { best, countOf } from "../kit/lists.ts";

export interface Signal {
  /** Among the table's columns, or the signals of the EDF header. */
  index: number;
  name: string;
  unit: string;
  /** With no gaps. */
  values: Float64Array;
}

export type Channel = Signal & Candidate;

const MARKER = /^(markers?|status|trig(gers?)?|events?|stim?|labels?|class|annotations?)(?![a-z])/i;
/** What headsets and sleep laboratories record beside the electrodes. */
const NOT_EEG = new RegExp(
  "time|count|index|interpol|batter|mark|trig|status|accel|gyro|mot\\.|aux|digital|analog|other|used|" +
    "quality|cq|hsi|(^|[^a-z])(eq|pow)|delta|theta|alpha|beta|gamma|e[ckmo]g|resp|spo2|pleth|pulse|temp|photic",
  "i",
);
/** The 10-05 system's places between those of the 10-10, such as FCC3h. */
const HALFWAY = /^(EEG\W*)?(AF[pF]|F[FC][CT]|FTT|[CT][CPT]P|[CT]PP|P[PO]O|OI)(z|\d+h?)\b/i;
const NUMBERED = /^(ch(an(nel)?)?|e(lectrode)?)[ _.]?\d+\b/i;
const VOLTS = new Map(Object.entries({ v: 1, mv: 1e-3, uv: 1e-6, µv: 1e-6, μv: 1e-6, nv: 1e-9 }));

/** In hertz. The library marks no artefacts below it. */
export const LEAST_EEG_RATE = 40;

export const voltsPer = (unit: string): number | undefined => VOLTS.get(unit.toLowerCase());

/** A few whole numbers that seldom change, as a trigger line has. */
function holdsCodes(values: Float64Array): boolean {
  if (!values.every(Number.isInteger)) return false;
  const changes = values.filter((value, i) => value !== values[i - 1]);
  return changes.length < values.length / 20 && new Set(changes).size <= 32;
}

function flawOf({ name, values }: Signal): string | undefined {
  if (isConstant(values)) return "flat";
  if (isCounter(values)) return "a counter?";
  return MARKER.test(name) || holdsCodes(values) ? "markers?" : undefined;
}

/** By their places on the scalp, or else by the largest group that is named or measured as EEG is. */
function findElectrodes(signals: Signal[], sampleRate = Infinity): Signal[] {
  const possible = signals.filter(({ name }) => !NOT_EEG.test(name) && !MARKER.test(name));
  const matching = (pattern: RegExp) => possible.filter(({ name }) => pattern.test(name));
  // In the company of two known electrodes, any one name is placed on its own merits.
  const placed = possible.filter(({ name }) => electrodePositions([name, "Cz", "Oz"])[0]);
  const onScalp = countOf(electrodePositions(placed.map(({ name }) => name)), Boolean);
  // T1, T2, P1 and P2 are likelier to be temperatures and pressures.
  const areSensors =
    placed.every(({ name }) => /^[ACFMPT]\d\b/i.test(name)) &&
    placed.some(({ name }) => /^[CFPT]1\b/i.test(name));
  if (!areSensors && onScalp >= Math.max(2, possible.length / 4))
    return [...placed, ...matching(HALFWAY)];

  const numbered = matching(NUMBERED);
  const found = best(
    [
      matching(/^E[EX]G/i),
      possible.filter(({ unit }) => voltsPer(unit) === 1e-6),
      numbered.length >= 4 && sampleRate >= 100 ? numbered : [],
    ],
    ({ length }) => length,
  );
  // A lone electrode can still be told from the eyes beside it.
  return found.length === 1
    ? [...found, ...signals.filter(({ name }) => /EOG/i.test(name))]
    : found;
}

/** Of an EEG only the electrodes start ticked. Elsewhere, all that is not flat, a counter or markers. */
export function sortChannels(
  signals: Signal[],
  sampleRate?: number,
): { channels: Channel[]; isEeg: boolean } {
  const electrodes = new Set(findElectrodes(signals, sampleRate));
  const isEeg = electrodes.size >= 2 && !(sampleRate && sampleRate < LEAST_EEG_RATE);
  const channels = signals.map((signal) => {
    const remark =
      flawOf(signal) ?? (isEeg && !electrodes.has(signal) ? "not an electrode" : undefined);
    return { ...signal, remark, isTicked: !remark };
  });
  return { channels, isEeg };
}
