// The header of the European Data Format: https://www.edfplus.info/specs/edf.html
import { checkLimit } from "./limits.ts";
import { quote, ReadError } from "./table.ts";

export interface SignalHeader {
  label: string;
  unit: string;
  /** physical = gain · digital + offset. Not finite if the header's ranges are unusable. */
  gain: number;
  offset: number;
  digitalRange: [number, number];
  samplesPerRecord: number;
  /** In bytes, from the start of a record. */
  start: number;
}

export interface EdfHeader {
  signals: SignalHeader[];
  headerBytes: number;
  recordBytes: number;
  /** 2, or 3 in BioSemi's variant, BDF. */
  sampleBytes: number;
  /** As stated: −1 if the recorder never came back to fill it in. */
  recordCount: number;
  recordSeconds: number;
}

/** The fixed part's length, and also each signal's. */
const BLOCK = 256;
/** Each field is given for all the signals before the next: [bytes per signal before it, width]. */
const SIGNAL_FIELDS = {
  label: [0, 16],
  unit: [96, 8],
  physicalMin: [104, 8],
  physicalMax: [112, 8],
  digitalMin: [120, 8],
  digitalMax: [128, 8],
  samplesPerRecord: [216, 8],
};
export type SignalField = keyof typeof SIGNAL_FIELDS;
/** Where a field starts, and its width. */
export type Place = [start: number, width: number];

export const RECORD_COUNT: Place = [236, 8];
export const RECORD_SECONDS: Place = [244, 8];

export function placeOf(name: SignalField, index: number, signalCount: number): Place {
  const [before, width] = SIGNAL_FIELDS[name];
  return [BLOCK + before * signalCount + index * width, width];
}

export const isAnnotations = ({ label }: SignalHeader): boolean =>
  /^[EB]DF Annotations$/.test(label);

/** The whole records that a file holds, whatever its header states. */
export function recordsIn(bytes: Uint8Array, { headerBytes, recordBytes }: EdfHeader): number {
  return Math.floor((bytes.length - headerBytes) / recordBytes);
}

/** A signal's bytes in one record. */
export function blockOf(
  bytes: Uint8Array,
  header: EdfHeader,
  signal: SignalHeader,
  record: number,
): Uint8Array {
  const from = header.headerBytes + record * header.recordBytes + signal.start;
  return bytes.subarray(from, from + signal.samplesPerRecord * header.sampleBytes);
}

const toNumber = (text: string) => (text === "" ? NaN : Number(text.replace(",", ".")));

function checked(text: string, what: string, isValid: (value: number) => boolean): number {
  const value = toNumber(text);
  if (Number.isFinite(value) && isValid(value)) return value;
  throw new ReadError(`The EDF header is damaged: it gives ${quote(text)} as ${what}.`);
}

export function readEdfHeader(bytes: Uint8Array): EdfHeader {
  const decoder = new TextDecoder("latin1");
  const field = (start: number, width: number) =>
    decoder
      .decode(bytes.subarray(start, start + width))
      .replaceAll("\0", " ")
      .trim();
  const isCount = (value: number) => Number.isInteger(value) && value > 0;

  const isBdf = field(1, 7) === "BIOSEMI";
  if (bytes.length < BLOCK || (field(0, 8) !== "0" && !isBdf)) {
    throw new ReadError("This is not an EDF file: it does not start with an EDF header.");
  }
  const signalCount = checked(field(252, 4), "the number of signals", isCount);
  checkLimit("columns", signalCount);
  const headerBytes = BLOCK * (1 + signalCount);
  if (bytes.length < headerBytes) throw new ReadError("The EDF file ends inside its header.");

  const sampleBytes = isBdf ? 3 : 2;
  let recordBytes = 0;
  const signals = Array.from({ length: signalCount }, (_, index): SignalHeader => {
    const text = (name: SignalField) => field(...placeOf(name, index, signalCount));
    const label = text("label");
    const what = `the samples per record of ${quote(label)}`;
    const samplesPerRecord = checked(text("samplesPerRecord"), what, isCount);
    const [low, high] = [toNumber(text("physicalMin")), toNumber(text("physicalMax"))];
    const [first, last] = [toNumber(text("digitalMin")), toNumber(text("digitalMax"))];
    const gain = (high - low) / (last - first);
    const start = recordBytes;
    recordBytes += samplesPerRecord * sampleBytes;
    return {
      label,
      unit: text("unit"),
      gain,
      offset: low - gain * first,
      digitalRange: [first, last],
      samplesPerRecord,
      start,
    };
  });
  return {
    signals,
    headerBytes,
    recordBytes,
    sampleBytes,
    recordCount: checked(field(...RECORD_COUNT), "the number of records", Number.isInteger),
    recordSeconds: checked(
      field(...RECORD_SECONDS),
      "a record's duration",
      (seconds) => seconds >= 0,
    ),
  };
}
