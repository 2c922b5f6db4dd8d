// Writing PNG files. The encoder knows only pixels, so the chunks about colour are added here.
import { ColorType, Compression, encode, FilterType, initPng } from "@cf-wasm/png/others";
import encoderUrl from "@cf-wasm/png/png.wasm?url";
import crc32 from "crc-32";
import type { Pixels } from "./pixels.ts";

/** The signature and the header chunk, which the chunks about colour may follow. */
const HEADER_BYTES = 33;
/** By the number of channels, from 1. */
const COLOUR_TYPES = [ColorType.Grayscale, ColorType.GrayscaleAlpha, ColorType.RGB, ColorType.RGBA];

function bigEndian(data: Pixels["data"]): Uint8Array {
  if (data instanceof Uint8Array) return data;
  return new Uint8Array(data.map((value) => (value << 8) | (value >> 8)).buffer);
}

export async function writePng(pixels: Pixels, chunks: Blob): Promise<Blob> {
  const { data, width, height, channels } = pixels;
  // The loader wants this form, though its type does not say so.
  await (initPng.promise ?? initPng({ module_or_path: encoderUrl }));
  const file = encode(bigEndian(data), width, height, {
    color: COLOUR_TYPES[channels - 1],
    depth: 8 * data.BYTES_PER_ELEMENT,
    compression: Compression.Fast,
    filter: FilterType.Paeth,
  }) as Uint8Array<ArrayBuffer>;
  const parts = [file.subarray(0, HEADER_BYTES), chunks, file.subarray(HEADER_BYTES)];
  return new Blob(parts, { type: "image/png" });
}

/** A PNG file's chunks by name, each whole: its length, name, content and checksum. */
export function chunksOf(file: Uint8Array<ArrayBuffer>): Map<string, Uint8Array<ArrayBuffer>> {
  const chunks = new Map<string, Uint8Array<ArrayBuffer>>();
  const view = new DataView(file.buffer);
  for (let start = 8, end; start + 12 <= file.length; start = end) {
    end = start + 12 + view.getUint32(start);
    const name = String.fromCharCode(...file.subarray(start + 4, start + 8));
    if (name === "IEND") break;
    chunks.set(name, file.subarray(start, end));
  }
  return chunks;
}

/** The chunk that holds an ICC colour profile. */
export async function profileChunk(profile: Blob): Promise<Blob> {
  const deflated = new Response(profile.stream().pipeThrough(new CompressionStream("deflate")));
  // The chunk's name, the profile's name, and a zero for the method of compression.
  const body = await new Blob(["iCCPProfile\0\0", await deflated.blob()]).arrayBuffer();
  const [length, checksum] = [body.byteLength - 4, crc32.buf(new Uint8Array(body))].map((value) =>
    Uint8Array.of(value >> 24, value >> 16, value >> 8, value),
  );
  return new Blob([length, body, checksum]);
}
