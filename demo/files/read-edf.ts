// The data records of EDF, and the annotations of EDF+: https://www.edfplus.info/specs/edfplus.html
import { count, grouped } from "../kit/format.ts";
import { sum } from "../kit/numbers.ts";
import { type EdfHeader, readEdfHeader, type SignalHeader } from "./edf-header.ts";
import { checkLimit } from "./limits.ts";
import { uniqueNames } from "./names.ts";
import { type Note, quote, ReadError } from "./table.ts";

export interface EdfSignal {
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
  signals: EdfSignal[];
  /** When each record starts, in seconds. EDF+ may leave gaps between records. */
  recordStarts: Float64Array;
  annotations: Annotation[];
  notes: Note[];
}

const isAnnotations = ({ label }: SignalHeader) => /^[EB]DF Annotations$/.test(label);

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
  records: Uint8Array,
  header: EdfHeader,
): Pick<Edf, "recordStarts" | "annotations"> {
  const decoder = new TextDecoder();
  const channels = header.signals.filter(isAnnotations);
  const annotations: Annotation[] = [];
  const recordStarts = new Float64Array(records.length / header.recordBytes);
  for (let record = 0; record < recordStarts.length; record++) {
    recordStarts[record] = record === 0 ? 0 : recordStarts[record - 1] + header.recordSeconds;
    const lists = channels.flatMap(({ start, samplesPerRecord }) => {
      const from = record * header.recordBytes + start;
      const bytes = records.subarray(from, from + samplesPerRecord * header.sampleBytes);
      return decoder.decode(bytes).split("\0").filter(Boolean);
    });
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

/** Reads EDF, EDF+ and BDF. */
export function readEdf(bytes: Uint8Array): Edf {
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

  const present = Math.floor((bytes.length - headerBytes) / recordBytes);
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
    name: distinct.names[index],
    unit: signal.unit,
    sampleRate: signal.samplesPerRecord / recordSeconds,
    values: readSamples(records, header, signal),
  }));
  return { signals, ...readTimeline(records, header), notes: [...notes, ...distinct.notes] };
}
