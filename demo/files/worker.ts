import { answerTask } from "../kit/background.ts";
import { annotationText, type Edf, readEdf } from "./read-edf.ts";
import { readTable } from "./read-table.ts";
import type { ReadOptions, Table } from "./table.ts";
import { writeCsv } from "./write-csv.ts";
import { writeEdf } from "./write-edf.ts";

/** Workers have it, but the types of the DOM do not. A byte-order mark overrules `encoding`. */
declare const FileReaderSync: new () => { readAsText(blob: Blob, encoding: string): string };

// The libraries behind encoding.ts and read-workbook.ts are large, and so are loaded on demand.
async function readText(file: Blob, options: ReadOptions): Promise<Table> {
  const { encoding, notes } = options.encoding
    ? { encoding: options.encoding, notes: [] }
    : await (await import("./encoding.ts")).findEncoding(file);
  const table = readTable(new FileReaderSync().readAsText(file, encoding), options);
  return { ...table, notes: [...notes, ...table.notes] };
}

async function readRecording(file: Blob): Promise<Edf> {
  const bytes = new Uint8Array(await file.arrayBuffer());
  const { encoding } = await (await import("./encoding.ts")).findEncoding(annotationText(bytes));
  return readEdf(bytes, encoding);
}

const tasks = {
  readTable: readText,
  readWorkbook: async (file: Blob, options: ReadOptions) =>
    (await import("./read-workbook.ts")).readWorkbook(file, options),
  readEdf: readRecording,
  writeCsv,
  writeEdf,
};

export type Tasks = typeof tasks;

/** The buffers of a table's columns or a recording's signals, which move without a copy. */
function buffersOf(result: Awaited<ReturnType<Tasks[keyof Tasks]>>): Transferable[] {
  if (result instanceof Blob) return [];
  const series = "columns" in result ? result.columns : result.signals;
  return series.map(({ values }) => values.buffer);
}

answerTask(async ({ task, args }: { task: keyof Tasks; args: unknown[] }) => {
  const result = await Reflect.apply(tasks[task], undefined, args);
  return [result, { transfer: buffersOf(result) }];
});
