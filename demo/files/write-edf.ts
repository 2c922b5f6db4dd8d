// Writes an EDF or BDF back with new samples in some signals. Every other byte of the header and of
// the records is kept, so nothing is lost that the reader does not understand.
import { sum } from "../kit/numbers.ts";
import {
  blockOf,
  type EdfHeader,
  isAnnotations,
  type Place,
  placeOf,
  readEdfHeader,
  RECORD_COUNT,
  RECORD_SECONDS,
  recordsIn,
  type SignalField,
  type SignalHeader,
} from "./edf-header.ts";
import type { Edf, EdfSignal } from "./read-edf.ts";

export interface EdfChanges {
  signals: Pick<EdfSignal, "index" | "values">[];
  /** Corrects the clock: a record's duration, and every annotation's time, are multiplied by it. */
  stretch?: number;
}

/** A signal as it is to be written. */
interface Written {
  fields: Partial<Record<SignalField, number>>;
  blockBytes: number;
  block(record: number): Uint8Array;
}

const NUMBER_WIDTH = 8;
/** The onset, and the duration if there is one, at the start of each list of annotations. */
// eslint-disable-next-line no-control-regex
const TIMES = /(?<=^|\0)([+-])([\d.]+)(?:\x15([\d.]+))?/g;

/** In plain digits, since EDF has no exponents. */
const plain = (value: number) => value.toFixed(9).replace(/\.?0+$/, "");

/** The number nearest to `value`, on the side that `round` goes to, that a header's field can hold. */
function fitted(value: number, round: (value: number) => number): number {
  for (let decimals = NUMBER_WIDTH - 2; decimals >= 0; decimals--) {
    const rounded = round(value * 10 ** decimals) / 10 ** decimals;
    if (plain(rounded).length <= NUMBER_WIDTH) return rounded;
  }
  throw new Error(`${plain(value)} is too large for an EDF header.`);
}

/** On the signal's own scale if they fit it, and otherwise on one that spans them. */
function writtenSamples(values: Float64Array, signal: SignalHeader, sampleBytes: number): Written {
  let { gain, offset } = signal;
  let fields: Written["fields"] = {};
  const digital = (value: number) => Math.round((value - offset) / gain);
  const least = values.reduce((a, b) => Math.min(a, b));
  const most = values.reduce((a, b) => Math.max(a, b));
  const limit = 2 ** (8 * sampleBytes - 1);
  const first = Math.max(-limit, Math.min(...signal.digitalRange));
  const last = Math.min(limit - 1, Math.max(...signal.digitalRange));
  if ([least, most].map(digital).some((sample) => sample < first || sample > last)) {
    const low = fitted(least - Math.abs(gain), Math.floor);
    const high = fitted(most + Math.abs(gain), Math.ceil);
    fields = { physicalMin: low, physicalMax: high, digitalMin: -limit, digitalMax: limit - 1 };
    gain = (high - low) / (2 * limit - 1);
    offset = low + gain * limit;
  }
  const { samplesPerRecord } = signal;
  const buffer = new Uint8Array(samplesPerRecord * sampleBytes);
  const block = (record: number) => {
    for (let i = 0; i < samplesPerRecord; i++) {
      const sample = digital(values[record * samplesPerRecord + i]);
      for (let byte = 0; byte < sampleBytes; byte++)
        buffer[i * sampleBytes + byte] = sample >> (8 * byte);
    }
    return buffer;
  };
  return { fields, blockBytes: buffer.length, block };
}

/** In UTF-8, as EDF+ asks. The signal grows if that, or longer times, need more room. */
function writtenAnnotations(
  { bytes, encoding }: Pick<Edf, "bytes" | "encoding">,
  header: EdfHeader,
  signal: SignalHeader,
  stretch: number,
): Written {
  const [decoder, encoder] = [new TextDecoder(encoding), new TextEncoder()];
  const stretched = (_: string, sign: string, onset: string, duration?: string) =>
    sign +
    [onset, duration].flatMap((time) => (time ? plain(stretch * Number(time)) : [])).join("\x15");
  const blocks = Array.from({ length: recordsIn(bytes, header) }, (_, record) => {
    const block = blockOf(bytes, header, signal, record);
    // Up to the zero that closes the last list.
    const text = decoder.decode(block.subarray(0, block.findLastIndex(Boolean) + 2));
    return encoder.encode(stretch === 1 ? text : text.replace(TIMES, stretched));
  });
  const samplesPerRecord = blocks.reduce(
    (most, { length }) => Math.max(most, Math.ceil(length / header.sampleBytes)),
    signal.samplesPerRecord,
  );
  const blockBytes = samplesPerRecord * header.sampleBytes;
  return { fields: { samplesPerRecord }, blockBytes, block: (record) => blocks[record] };
}

export function writeEdf(source: Pick<Edf, "bytes" | "encoding">, changes: EdfChanges): Blob {
  const { bytes } = source;
  const header = readEdfHeader(bytes);
  const { signals, headerBytes, sampleBytes } = header;
  const isStretched = (changes.stretch ?? 1) !== 1;
  const recordSeconds = isStretched
    ? fitted(header.recordSeconds * (changes.stretch ?? 1), Math.round)
    : header.recordSeconds;
  const written = signals.map((signal, index): Written => {
    if (isAnnotations(signal)) {
      return writtenAnnotations(source, header, signal, recordSeconds / header.recordSeconds);
    }
    const change = changes.signals.find((changed) => changed.index === index);
    if (change) return writtenSamples(change.values, signal, sampleBytes);
    const blockBytes = signal.samplesPerRecord * sampleBytes;
    return { fields: {}, blockBytes, block: (record) => blockOf(bytes, header, signal, record) };
  });

  const records = recordsIn(bytes, header);
  const file = new Uint8Array(
    headerBytes + records * sum(written.map(({ blockBytes }) => blockBytes)),
  );
  const put = ([start, width]: Place, value: number) =>
    file.set(new TextEncoder().encode(plain(value).padEnd(width)), start);
  file.set(bytes.subarray(0, headerBytes));
  put(RECORD_COUNT, records);
  if (isStretched) put(RECORD_SECONDS, recordSeconds);
  written.forEach(({ fields }, index) => {
    for (const [name, value] of Object.entries(fields)) {
      put(placeOf(name as SignalField, index, signals.length), value);
    }
  });
  for (let record = 0, at = headerBytes; record < records; record++) {
    for (const { block, blockBytes } of written) {
      file.set(block(record), at);
      at += blockBytes;
    }
  }
  return new Blob([file], { type: "application/octet-stream" });
}
