import Papa from "papaparse";
import { readBytes } from "./read.js";

/** A record for each row, and apart from them the last column, which is the row's class. */
async function readTable(url) {
  const text = new TextDecoder().decode(await readBytes(url));
  const [names, ...rows] = Papa.parse(text, { dynamicTyping: true, skipEmptyLines: true }).data;
  const record = (row) => Object.fromEntries(names.slice(0, -1).map((name, j) => [name, row[j]]));
  return [rows.map(record), rows.map((row) => row.at(-1))];
}

/** Fisher's 150 flowers: sepal_length, sepal_width, petal_length and petal_width, in centimetres. */
export const [iris, irisSpecies] = await readTable(
  new URL("../../demo/samples/iris.csv", import.meta.url),
);

/** 178 wines, with 13 chemical measurements in unlike units. */
export const [wine, wineCultivars] = await readTable(
  new URL("../../demo/samples/wine.csv", import.meta.url),
);

const [digitRecords, labels] = await readTable(
  new URL("../../demo/samples/digits.csv", import.meta.url),
);

/** 1,797 handwritten digits, each an array of 8 × 8 pixels from 0 to 16. */
export const digits = digitRecords.map((record) => Object.values(record));
export const digitLabels = labels;
