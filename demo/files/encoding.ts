import { chardet } from "jschardet";
import type { Note } from "./table.ts";

/**
 * A table has too few letters to tell one code page from another: with all of them allowed, "Größe"
 * above numbers passes for Chinese. So only Excel's usual one is, and the visitor can name another.
 */
const LIKELY = ["ascii", "utf-8", "utf-8-sig", "utf-16", "cp1252"];

const CODE_PAGE_NOTE: Note = {
  tone: "info",
  message:
    "The text is read as Western European (Windows-1252). If letters look wrong, choose its " +
    "encoding under “How the file is read”.",
};

export async function findEncoding(file: Blob): Promise<{ encoding: string; notes: Note[] }> {
  const bytes = new Uint8Array(await file.arrayBuffer());
  const found = chardet.detect(bytes, { includeEncodings: LIKELY, maxBytes: bytes.length + 1 });
  const encoding = found.encoding ?? "utf-8"; // None is found for what is not text.
  return { encoding, notes: encoding === "Windows-1252" ? [CODE_PAGE_NOTE] : [] };
}
