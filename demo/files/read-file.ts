import { inBackground } from "./background.ts";
import { checkLimit } from "./limits.ts";
import type { DecimalMark, ReadOptions, Table } from "./table.ts";

/** For a file picker. */
export const TABLE_FILES = ".csv,.tsv,.xlsx,.txt,.tab,.dat";

export const localMark: DecimalMark = (0.5).toLocaleString().includes(",") ? "," : ".";

/** Reads delimited text or a workbook, in a worker. */
export function readTableFile(
  file: File,
  options: ReadOptions,
  signal: AbortSignal,
): Promise<Table> {
  checkLimit("megabytes", file.size / 1e6);
  return /\.xls[xm]$/i.test(file.name)
    ? inBackground("readWorkbook", [file, { ...options, localMark }], signal)
    : inBackground("readTable", [file, options], signal);
}
