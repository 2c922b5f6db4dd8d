import { answerTask } from "../kit/background.ts";
import { readEdf } from "./read-edf.ts";
import { readTable } from "./read-table.ts";
import type { ReadOptions } from "./table.ts";
import { writeCsv } from "./write-csv.ts";

/** Workers have it, but the types of the DOM do not. It heeds a byte-order mark. */
declare const FileReaderSync: new () => { readAsText(blob: Blob): string };

const tasks = {
  readTable: (file: Blob, options: ReadOptions) =>
    readTable(new FileReaderSync().readAsText(file), options),
  readEdf: async (file: Blob) => readEdf(new Uint8Array(await file.arrayBuffer())),
  writeCsv,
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
