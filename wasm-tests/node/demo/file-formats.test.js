import { expect, test } from "vitest";
import writeExcelFile from "write-excel-file/node";
import { findEncoding } from "../../../demo/files/encoding.ts";
import { readTable } from "../../../demo/files/read-table.ts";
import { readWorkbook } from "../../../demo/files/read-workbook.ts";
import { parseCodes } from "../../../demo/files/reading-options.ts";
import { writeCsv } from "../../../demo/files/write-csv.ts";

const NUMBERS = "1,5;2\n".repeat(50_000);

test.each([
  ["Größe;°C\n" + NUMBERS, "latin1", "Windows-1252"],
  [NUMBERS + "5 \x80;2", "latin1", "Windows-1252"],
  ["I don’t mind the noise in the morning;b\n1;2", "utf8", "utf-8"],
  [NUMBERS + "5 µg;2", "utf8", "utf-8"],
])("an encoding is found from a few letters, wherever they are: %#", async (text, saved, found) => {
  const { encoding } = await findEncoding(new Blob([Buffer.from(text, saved)]));
  expect(encoding).toBe(found);
});

test("a workbook's fullest sheet is read, and written back for the visitor's spreadsheet", async () => {
  const day = { value: new Date(Date.UTC(2024, 2, 1)), format: "dd.mm.yyyy" };
  const wines = [
    ["Weine"],
    ["PLZ", "Tag", "Säure", "Prolin"],
    ["01067", day, 1.234, 1065],
    ["80331", day, null, 735],
    ["04109", day, 2.125, 1480],
  ];
  const sheets = [
    {
      sheet: "Alt",
      data: [
        ["a", "b"],
        [1, 2],
        [5, 3],
      ],
    },
    { sheet: "Neu", data: wines },
  ];
  const file = new Blob([await writeExcelFile(sheets).toBuffer()]);
  const table = await readWorkbook(file, { localMark: "," });
  expect(table.sheets).toEqual({ names: ["Alt", "Neu"], chosen: "Neu" });
  expect([...table.columns[2].values]).toEqual([1.234, NaN, 2.125]);
  expect(await writeCsv(table.columns, table.style).text()).toMatch(
    /^PLZ;Tag;Säure;Prolin\n01067;2024-03-01;1,234;1065\n/,
  );
  expect((await readWorkbook(file, { sheet: "Alt" })).columns[0].name).toBe("a");
  await expect(readWorkbook(file.slice(0, 300))).rejects.toThrow(/damaged/);
});

test.each([
  ["98,99", ["98", "99"]],
  ["-9 -8, 99;no answer", ["-9", "-8", "99", "no answer"]],
  ["-99,9; 7", ["-99,9", "7"]],
])("the codes typed as “%s” are told apart", (typed, codes) => {
  expect(parseCodes(typed, readTable("a;b\n1,5;2\n-99,9;4"))).toEqual(codes);
});
