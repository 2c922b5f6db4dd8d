import { Matrix } from "linear-factors/pca";
import Papa from "papaparse";
import { fetchFile } from "../../kit/files.ts";
import type { Sample } from "../../samples/index.ts";

export interface Table {
  features: Matrix;
  classes: string[];
}

/** One of the site's tables: a header, numeric columns, and the class last. */
export async function loadTable({ name, url }: Sample): Promise<Table> {
  const text = await (await fetchFile(url, name)).text();
  const rows = Papa.parse<string[]>(text, { skipEmptyLines: true }).data.slice(1);
  return {
    features: Matrix.from(rows.map((row) => row.slice(0, -1).map(Number))),
    classes: rows.map((row) => row[row.length - 1]),
  };
}

/** The value of a fully inked pixel in the table of digits. */
export const FULL_INK = 16;
