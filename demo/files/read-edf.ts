// The data records of EDF, and the annotations of EDF+: https://www.edfplus.info/specs/edfplus.html
import { count, grouped } from "../kit/format.ts";
import { sum } from "../kit/numbers.ts";
import {
  blockOf,
  type EdfHeader,
  isAnnotations,
  readEdfHeader,
  recordsIn,
  type SignalHeader,
} from "./edf-header.ts";
import { checkLimit } from "./limits.ts";
import { uniqueNames } from "./names.ts";
import { type Note, quote, ReadError } from "./table.ts";

export interface EdfSignal {
  /** Among the signals of the header. */
  index: number;
  name: string;
  unit: string;
  sampleRate: number;
  /** In `unit`. */
  values: Float64Array;
}

export interface Annotation {
  /** In seconds from the start of the file. */
  onset: number;
  text: string;
}

export interface Edf {
  /** The whole file, and the encoding of its annotations, for writing it back. */
  bytes: Uint8Array;
  encoding: string;
  format: "EDF" | "BDF";
  recordSeconds: number;
  signals: EdfSignal[];
  /** When each record starts, in seconds. EDF+ may leave gaps between records. */
  recordStarts: Float64Array;
  annotations: Annotation[];
  notes: Note[];
}

const SPACE = 32;

function readSamples(records: Uint8Array, header: EdfHeader, signal: SignalHeader): Float64Array {
  const { recordBytes, sampleBytes } = header;
  const { gain, offset, samplesPerRecord, start } = signal;
  const view = new DataView(records.buffer, records.byteOffset, records.length);
  const values = new Float64Array((records.length / recordBytes) * samplesPerRecord);
  for (let i = 0; i < values.length; i++) {
    const record = Math.floor(i / samplesPerRecord);
    const at = record * recordBytes + start + (i % samplesPerRecord) * sampleBytes;
    const digital =
      sampleBytes === 2
        ? view.getInt16(at, true)
        : view.getUint16(at, true) + 65536 * view.getInt8(at + 2);
    values[i] = gain * digital + offset;
  }
  return values;
}

/**
 * A list is "+onset [0x15 duration] 0x14 text 0x14 … 0x00". A record's first list has an empty
 * text, and its onset is the record's start.
 */
function readTimeline(
  bytes: Uint8Array,
  header: EdfHeader,
  encoding: string,
): Pick<Edf, "recordStarts" | "annotations"> {
  const decoder = new TextDecoder(encoding);
  const channels = header.signals.filter(isAnnotations);
  const annotations: Annotation[] = [];
  const recordStarts = new Float64Array(recordsIn(bytes, header));
  for (let record = 0; record < recordStarts.length; record++) {
    recordStarts[record] = record === 0 ? 0 : recordStarts[record - 1] + header.recordSeconds;
    const lists = channels.flatMap((channel) =>
      decoder
        .decode(blockOf(bytes, header, channel, record))
        .split("\0")
        .filter(Boolean),
    );
    lists.forEach((list, index) => {
      const [timing, ...texts] = list.split("\x14");
      const onset = parseFloat(timing);
      if (!Number.isFinite(onset)) return;
      if (index === 0 && texts[0] === "") recordStarts[record] = onset;
      for (const text of texts) if (text) annotations.push({ onset, text });
    });
  }
  return { recordStarts, annotations };
}

/** The annotations' words. They ought to be UTF-8, but many recorders write their own code page. */
export function annotationText(bytes: Uint8Array): Blob {
  const header = readEdfHeader(bytes);
  const words: number[] = [];
  for (const channel of header.signals.filter(isAnnotations)) {
    for (let record = 0; record < recordsIn(bytes, header); record++) {
      for (const byte of blockOf(bytes, header, channel, record)) {
        if (byte > 0) words.push(Math.max(byte, SPACE));
      }
    }
  }
  return new Blob([Uint8Array.from(words)]);
}

/** Reads EDF, EDF+ and BDF. */
export function readEdf(bytes: Uint8Array, encoding = "utf-8"): Edf {
  const header = readEdfHeader(bytes);
  const { headerBytes, recordBytes, recordCount, recordSeconds } = header;
  const notes: Note[] = [];
  const warn = (message: string) => notes.push({ tone: "warning", message });

  const usable = header.signals.filter((signal) => {
    if (isAnnotations(signal)) return false;
    // The largest sample must stay finite too.
    const hasRange = signal.gain !== 0 && Number.isFinite(2 ** 24 * signal.gain + signal.offset);
    if (!hasRange) warn(`${quote(signal.label)} is left out: the header gives it no usable range.`);
    return hasRange;
  });
  if (usable.length === 0) throw new ReadError("The EDF file holds no signals that can be read.");
  if (recordSeconds < 1e-9) throw new ReadError("The EDF file's records have no duration.");

  const present = recordsIn(bytes, header);
  if (present === 0) throw new ReadError("The EDF file ends before its first record does.");
  if (recordCount >= 0 && present !== recordCount) {
    warn(
      `The header states ${count(recordCount, "record")}, but the file holds ` +
        `${grouped(present)}. All that it holds were read.`,
    );
  }
  const lengths = usable.map(({ samplesPerRecord }) => present * samplesPerRecord);
  checkLimit("rows", Math.max(...lengths));
  checkLimit("values", sum(lengths));

  const records = bytes.subarray(headerBytes, headerBytes + present * recordBytes);
  // Some recorders pad labels with dots.
  const labels = usable.map(({ label }) => label.replace(/\.+$/, ""));
  const distinct = uniqueNames(labels, "Signal");
  const signals = usable.map((signal, index) => ({
    index: header.signals.indexOf(signal),
    name: distinct.names[index],
    unit: signal.unit,
    sampleRate: signal.samplesPerRecord / recordSeconds,
    values: readSamples(records, header, signal),
  }));
  return {
    bytes,
    encoding,
    format: header.sampleBytes === 3 ? "BDF" : "EDF",
    recordSeconds,
    signals,
    ...readTimeline(bytes, header, encoding),
    notes: [...notes, ...distinct.notes],
  };
}
