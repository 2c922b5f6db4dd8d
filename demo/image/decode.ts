// Reads an image file's own values, with no conversion of colour, depth or alpha.
import decodePng from "@jsquash/png/decode.js";
import decodeWebp from "@jsquash/webp/decode.js";
import ExifReader, { type ExpandedTags } from "exifreader";
import { renderInStrips } from "../kit/canvas.ts";
import { pixelCount } from "./area.ts";
import { type Decoded, pack, type Rgba } from "./pack.ts";
import { chunksOf, profileChunk } from "./png.ts";

type Bytes = Uint8Array<ArrayBuffer>;

/** A PNG's chunks that say what its colours mean. */
const COLOUR_CHUNKS = ["iCCP", "cICP", "sRGB", "gAMA", "cHRM"];
/** The bytes that a format puts before each piece of an ICC profile. */
const PROFILE_WRAPPERS: Record<string, number> = { jpeg: 18, webp: 8 };

/** Some formats that browsers read, such as BMP, have no tags. */
function readTags({ buffer }: Bytes): ExpandedTags {
  const excludeTags = { xmp: true, thumbnail: true, makerNotes: true } as const;
  try {
    return ExifReader.load(buffer, { expanded: true, includeOffsets: true, excludeTags });
  } catch {
    return {};
  }
}

const orientationOf = (tags: ExpandedTags) => Number(tags.exif?.Orientation?.value ?? 1);

async function readPng(file: Bytes, tags: ExpandedTags): Promise<Decoded> {
  const chunks = chunksOf(file);
  const [depth, colourType] = file.subarray(24, 26);
  const rgba = await (depth === 16
    ? decodePng(file.buffer, { bitDepth: 16 })
    : decodePng(file.buffer));
  return pack(rgba, {
    chunks: new Blob(COLOUR_CHUNKS.map((name) => chunks.get(name) ?? "")),
    needsRgb: chunks.has("iCCP") && (colourType & 2) !== 0,
    orientation: orientationOf(tags),
  });
}

/**
 * Takes an RGB or grey profile out of the file, and leaves zeros. So Safari, which applies a profile
 * even when asked not to, finds none. Any other kind, such as CMYK, is left for the browser.
 */
function takeProfile(
  file: Bytes,
  tags: ExpandedTags,
): { profile: Blob; isRgb: boolean } | undefined {
  const wrapper = PROFILE_WRAPPERS[tags.file?.FileType?.value ?? ""] ?? 0;
  const blocks = tags.metadataRange?.blocks.filter(({ type }) => type === "icc") ?? [];
  const pieces = blocks.map(({ start, end }) => file.subarray(start + wrapper, end));
  const space = new TextDecoder().decode(pieces[0]?.subarray(16, 20));
  if (space !== "RGB " && space !== "GRAY") return undefined;
  const length = new DataView(file.buffer).getUint32(pieces[0].byteOffset);
  const profile = new Blob(pieces).slice(0, length);
  for (const piece of pieces) piece.fill(0);
  return { profile, isRgb: space === "RGB " };
}

/** The browser turns the image as its EXIF orientation says. */
async function readByBrowser(file: Bytes, isRaw: boolean): Promise<Rgba> {
  const colorSpaceConversion = isRaw ? "none" : "default";
  const bitmap = await createImageBitmap(new Blob([file]), { colorSpaceConversion });
  const data = new Uint8ClampedArray(4 * pixelCount(bitmap));
  renderInStrips(
    bitmap,
    (context) => context.drawImage(bitmap, 0, 0),
    (strip, firstPixel) => data.set(strip, 4 * firstPixel),
  );
  const { width, height } = bitmap;
  bitmap.close();
  return { data, width, height };
}

/** PNG and WebP go to libraries, since a canvas rounds the colours of half-transparent pixels. */
export async function decode(blob: Blob): Promise<Decoded> {
  const file = new Uint8Array(await blob.arrayBuffer());
  const tags = readTags(file);
  const format = tags.file?.FileType?.value;
  if (format === "png") return readPng(file, tags);
  const taken = takeProfile(file, tags);
  const chunks = taken ? await profileChunk(taken.profile) : new Blob();
  const form = { chunks, needsRgb: taken?.isRgb ?? false };
  if (format === "webp" && !tags.riff?.Animation?.value) {
    return pack(await decodeWebp(file.buffer), { ...form, orientation: orientationOf(tags) });
  }
  return pack(await readByBrowser(file, taken !== undefined), { ...form, orientation: 1 });
}
