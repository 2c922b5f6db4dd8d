import { readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { LIMITS } from "../../../demo/files/limits.ts";
import { readTable } from "../../../demo/files/read-table.ts";
import { cellText, ReadError, styleFor } from "../../../demo/files/table.ts";
import { asInFile, writeCsv } from "../../../demo/files/write-csv.ts";

const [NAMES, ...ROWS] = readFileSync(new URL("../../../demo/samples/wine.csv", import.meta.url))
  .toString()
  .split("\n")
  .slice(0, 9)
  .map((line) => line.split(","));
const NUMBERS = NAMES.slice(0, -1).map((_, j) => ROWS.map((row) => Number(row[j])));

const join = (rows, separator = ",") => rows.map((row) => row.join(separator)).join("\n") + "\n";
const respell = (change) => [NAMES, ...ROWS.map((row) => row.map((c) => (+c ? change(+c) : c)))];
const inLocale = (locale) => respell((value) => value.toLocaleString(locale));
const quoted = (rows) => rows.map((row) => row.map((cell) => `"${cell}"`));
const padded = (...cells) => NAMES.map((_, j) => cells[j] ?? "");
const WINE = join([NAMES, ...ROWS]);

const numbersOf = (table) => table.columns.filter((c) => c.isNumeric).map((c) => [...c.values]);
const namesOf = (table) => table.columns.map(({ name }) => name);
const notesOf = (table) => table.notes.map(({ message }) => message).join("\n");

describe("the same table is read, with nothing to remark, from a file with", () => {
  test.each(
    Object.entries({
      commas: WINE,
      "a byte-order mark": `\uFEFF${WINE}`,
      "Windows line ends": WINE.replaceAll("\n", "\r\n"),
      "two kinds of line end": WINE.replace("\n", "\r\n"),
      "blank rows": join([NAMES, [], ROWS[0], ["  "], padded(), ...ROWS.slice(1), padded(), []]),
      tabs: join([NAMES, ...ROWS], "\t"),
      "aligned columns": join(
        [NAMES, ...ROWS].map((row) => ["", ...row]),
        "   ",
      ),
      "semicolons and decimal commas": WINE.replaceAll(",", ";").replaceAll(".", ","),
      "quoted numbers": join(quoted([NAMES, ...ROWS])),
      "quoted decimal commas": join(quoted(respell((value) => `${value}`.replace(".", ",")))),
      "a space before each quote": join(quoted([NAMES, ...ROWS]), ", "),
      "a separator after each row": join([NAMES, ...ROWS.map((row) => [...row, ""])]),
      exponents: join(respell((value) => value.toExponential().toUpperCase())),
      "full-width digits": WINE.replace("14.23", "１４．２３"),
      "a Markdown table's rules": join(
        [NAMES, NAMES.map(() => "---"), ...ROWS].map((row) => ["", ...row, ""]),
        " | ",
      ),
      "a code fence": "```csv\n" + WINE + "```",
    }),
  )("%s", (_, text) => {
    const table = readTable(text);
    expect(namesOf(table)).toEqual(NAMES);
    expect(numbersOf(table)).toEqual(NUMBERS);
    expect(table.notes).toEqual([]);
  });
});

describe("the same table is read, with a note that names the line, from a file with", () => {
  test.each([
    ["a title", `Wines, 1991\n\n${WINE}`, /above the table: line 1, “Wines, 1991”/],
    ["a padded title", join([padded("Wines"), padded(), NAMES, ...ROWS]), /line 1, “Wines”/],
    ["settings", join([padded("Rate", "256"), ["Gain", ...ROWS[0]], NAMES, ...ROWS]), /2 lines/],
    ["a sep= line", `sep=;\n${WINE.replaceAll(",", ";")}`, /line 1, “sep=”/],
    ["group names", join([padded("Taste", "", "Colour"), NAMES, ...ROWS]), /line 1, “Taste/],
    ["units", join([NAMES, NAMES.map(() => "mg/l"), ...ROWS]), /names: line 2, “mg\/l/],
    ["dashes for units", join([NAMES, NAMES.map(() => "-"), ...ROWS]), /names: line 2/],
    ["a repeated header", join([NAMES, ...ROWS.toSpliced(5, 0, NAMES)]), /rows: line 7/],
    ["a comment", join([NAMES, ...ROWS.toSpliced(5, 0, ["# new batch"])]), /line 7, “# new/],
    ["a footer", join([NAMES, ...ROWS, padded("Source: UCI")]), /below the table: line 10/],
    ["totals", join([NAMES, ...ROWS, padded("Total", "15.4", "19.9")]), /line 10, “Total/],
    ["thousands commas", join(quoted(inLocale("en"))), /“1,065” on line 2 is read as 1065/],
    ["thousands points", join(inLocale("de"), ";"), /“1.065” on line 2 is read as 1065/],
    ["thousands spaces", join(inLocale("fr"), ";"), /on line 2 is read as 1065/],
  ])("%s", (_, text, note) => {
    const table = readTable(text);
    expect(namesOf(table)).toEqual(NAMES);
    expect(numbersOf(table)).toEqual(NUMBERS);
    expect(notesOf(table)).toMatch(note);
  });
});

describe("the header", () => {
  test("may be absent, with either decimal mark", () => {
    const numbersOnly = join(ROWS.map((row) => row.slice(0, 3)));
    for (const text of [numbersOnly, numbersOnly.replaceAll(",", ";").replaceAll(".", ",")]) {
      const table = readTable(text);
      expect(namesOf(table)).toEqual(["Column 1", "Column 2", "Column 3"]);
      expect(numbersOf(table)).toEqual(NUMBERS.slice(0, 3));
      expect(notesOf(table)).toMatch(/line 1 is read as data/);
    }
  });

  test("is not a first row that has one stray word, or answers that happen to count up", () => {
    expect(readTable(join(ROWS).replace("14.23", "#REF!")).lines).toHaveLength(ROWS.length);
    expect(readTable("1,2,3\n3,1,4\n1,5,2\n2,2,3").headerLine).toBe(0);
  });

  test("may be years, which is said and can be overruled", () => {
    const text = "country,2019,2020,2021\nChad,1.5,2.5,2\nPeru,3,1.25,4\nFiji,2,2,1";
    expect(namesOf(readTable(text))).toEqual(["country", "2019", "2020", "2021"]);
    expect(notesOf(readTable(text))).toMatch(/Line 1 is read as column names.*“2019”/);
    expect(numbersOf(readTable(text, { headerLine: 0 }))[0]).toEqual([2019, 1.5, 3, 2]);
  });

  test("lines up with its columns when R leaves out the name of the row names", () => {
    const table = readTable('"a" "b"\n"1" 5.5 7\n"2" 6.5 9\n');
    expect(namesOf(table)).toEqual(["Column 1", "a", "b"]);
    expect(numbersOf(table)[1]).toEqual([5.5, 6.5]);
  });

  test("is split at the comma, not the space, over whole numbers", () => {
    expect(namesOf(readTable("a, b, c\n1, 5, 3\n4, 2, 6"))).toEqual(["a", "b", "c"]);
  });

  test("gives every column a name of its own", () => {
    expect(namesOf(readTable("a,a,,b\n1,2,3,4\n5,7,6,9"))).toEqual(["a", "a (2)", "Column 3", "b"]);
  });
});

describe("cells", () => {
  const second = (cell, options) => readTable(`a;b\n1;2\n3;${cell}\n5;6\n7;9`, options);

  test.each(["", "NA", "n/a", "NaN", "#N/A", ".", "-", "?", "NULL"])("“%s” is missing", (cell) => {
    const table = second(cell);
    expect(table.columns[1]).toMatchObject({ missing: 1, values: Float64Array.of(2, NaN, 6, 9) });
    expect(table.notes).toEqual([]);
  });

  test.each(["about 4", "#DIV/0!", "Inf", "1e999", "0x10", "<0.5", "10²", "1.2.3", "1,23,4"])(
    "a stray “%s” is pointed out, and its column stays",
    (cell) => {
      const table = second(cell);
      expect(numbersOf(table)[1]).toEqual([2, NaN, 6, 9]);
      expect(notesOf(table)).toContain(`“b” has 1 cell that is not a number`);
      expect(notesOf(table)).toContain(`“${cell}” on line 3`);
    },
  );

  test.each([
    ["−4.5", -4.5],
    ["(4.5)", -4.5],
    ["4.5-", -4.5],
    ["-$1,234.50", -1234.5],
    ["1.234,5 €", 1234.5],
    ["1'234.5", 1234.5],
    ["12,34,567", 1234567],
    ["14.3%", 0.143],
  ])("“%s” is %d", (cell, value) => {
    expect(numbersOf(second(cell))[1][1]).toBe(value);
  });

  test("a code for missing values is suspected, and taken when it is named", () => {
    expect(notesOf(second("-999.0"))).toMatch(/“b” holds -999/);
    expect(second("-999.0", { missingCodes: ["-999"] }).columns[1].missing).toBe(1);
  });

  test("identifiers keep their leading zeros and all their digits", () => {
    for (const id of ["007", "12345678901234567891"]) {
      expect(cellText(second(id).columns[1], 1)).toBe(id);
    }
  });

  test("a row of NA is a row, and a short row is named", () => {
    const table = readTable("a,b,c\nNA,NA,NA\n1,2,3\n4,5\n7,9,8");
    expect(numbersOf(table)[2]).toEqual([NaN, 3, NaN, 8]);
    expect(notesOf(table)).toMatch(/Line 4 has fewer cells/);
  });

  test("line numbers count the line breaks inside quotes", () => {
    const table = readTable('note,a,b\n"two\nlines",1,2\nx,oops,4\ny,5,6\nz,7,9');
    expect(notesOf(table)).toContain("“oops” on line 4");
  });
});

describe("a number such as 1.234", () => {
  const text = "a;b\n7;1.234\n8;2.500\n";

  test("is asked about when nothing in the file settles it", () => {
    expect(() => readTable(text)).toThrow(/“1.234” on line 2 is ambiguous: it is 1.234 .* 1234/);
    expect(() => readTable('a,b\n7,"1,234"\n8,"2,500"')).toThrow(/“1,234” on line 2/);
    expect(numbersOf(readTable(text, { decimalMark: "." }))[1]).toEqual([1.234, 2.5]);
    expect(numbersOf(readTable(text, { decimalMark: "," }))[1]).toEqual([1234, 2500]);
  });

  test("is settled by one number far below, in any column", () => {
    const long = text + "9;3\n".repeat(500);
    expect(numbersOf(readTable(`${long}0,5;3`))[1][0]).toBe(1234);
    expect(numbersOf(readTable(`${long}0.5;3`))[1][0]).toBe(1.234);
  });

  test("follows its own column where columns differ", () => {
    expect(numbersOf(readTable(`${text}0,5;0.5`))[1][0]).toBe(1.234);
  });
});

describe("a file is refused, with the cause, if it", () => {
  test.each([
    ["is empty", " \n", /empty/],
    ["has only a header", join([NAMES]), /No rows of numbers/],
    ["is prose", "Tasted on days 1 2\nand all of them were red", /No rows of numbers/],
    ["is a workbook", "PK\x03\x04\x14\0\0", /not a text file/],
    ["has an unquoted comma", WINE.replace("13.2,", "13,2,"), /Line 3 has 15 cells.* 14/],
    ["has unquoted decimal commas", "a,b\n4,5,2,5\n3,5,4,5", /Line 1 has 2 column names/],
    ["has an open quote", WINE.replace("13.2,", '"13.2,'), /Line 3 has a quotation mark/],
    ["opens a quote in its header", `"${WINE}`, /Line 1 has a quotation mark/],
    ["is too wide", "1,".repeat(LIMITS.columns) + "1", /more than 1,000 columns/],
  ])("%s", (_, text, cause) => {
    expect(() => readTable(text)).toThrow(cause);
  });
});

test("any text gives columns of one length, or a ReadError", () => {
  const pieces = [...',,,;;\t \n\n\n"|.-%', "1", "23", "456", "0,5", "1.234", "a", "NA", "Total"];
  const texts = fc.string({ unit: fc.constantFrom(...pieces), maxLength: 60, size: "max" });
  fc.assert(
    fc.property(texts, fc.option(fc.nat(3), { nil: undefined }), (text, headerLine) => {
      try {
        const { columns, lines } = readTable(text, { headerLine });
        return columns.every(({ values }) => values.length === lines.length);
      } catch (error) {
        if (error instanceof ReadError) return true;
        throw error;
      }
    }),
    { seed: 1, numRuns: 3000 },
  );
});

describe("a closing row is left out by its numbers, in any language, if it holds", () => {
  const sums = NUMBERS.map((values) => values.reduce((a, b) => a + b));
  const means = sums.map((total) => (total / ROWS.length).toFixed(2));
  test.each([
    ["sums", [[...sums.map((total) => total.toFixed(2)), "Summe"]]],
    ["rounded means", [[...means, "平均"]]],
    ["sums, with no name and a row below", [[...sums, ""], ROWS[0].with(-1, "Écart")]],
  ])("%s", (_, footer) => {
    const table = readTable(join([NAMES, ...ROWS, ...footer]));
    expect(numbersOf(table)).toEqual(NUMBERS);
    expect(notesOf(table)).toMatch(/below the table: .*line 10/);
  });

  test("but not the middle answer to every question", () => {
    const answers = [1, 5, 2, 4, 3, 3].map((answer) => Array(30).fill(answer));
    expect(readTable(join(answers)).lines).toHaveLength(6);
  });
});

describe("a survey's export", () => {
  const answers = ["Oui,Non,Non", "Non,Oui,Non", "Oui,Oui,Oui", "Non,Non,Oui"];
  const rows = answers.map((cells, i) => `P${i},${cells}\n`).join("");

  test("may have only words, and people who answered nothing", () => {
    const table = readTable(`who,a,b,c\n${rows}P9,,,\n`);
    expect([namesOf(table), table.lines.length]).toEqual([["who", "a", "b", "c"], 5]);
  });

  test("may name its items below the question that spans them", () => {
    const table = readTable(`Respondent,Do you agree?,,Why?\n,Tidy,Calm,Response\n${rows}`);
    expect(namesOf(table)).toEqual(["Respondent", "Tidy", "Calm", "Why?"]);
    expect(table.notes).toEqual([]);
  });

  test("may have the wording and a line of JSON below the names", () => {
    const table = readTable(`id,Q1,Q2,Q3\nid,Tidy,Calm,Bold\n{a},{b},{c},{d}\n${rows}`);
    expect(table.columns[2]).toMatchObject({ name: "Q2", label: "Calm" });
  });
});

describe("written CSV", () => {
  const FILE = [
    "Kunden 2024",
    ";PLZ;Version;Artikel;Telefon;Trend;Ertrag;Ertrag",
    "1;01067;1.10;12E3;+49 30 1;+;-241,66 €;1.205,50",
    ";;;;;;;",
    "",
    "99;80331;1.1;A17;+49 30 2;--;NA;99",
    "3;04109;2.0;B2;+49 30 3;-;3,10 €;7,0",
    ";;;;;;;\n",
  ].join("\n");

  test("gives a file back as it was written, after a byte-order mark", async () => {
    const table = readTable(FILE, { missingCodes: ["99"] });
    const blob = writeCsv(table.columns, { ...table.style, ...asInFile(table) });
    expect(Buffer.from(await blob.arrayBuffer()).toString()).toBe(`\uFEFF${FILE}`);
  });

  test("changes only the cells whose values changed, and numbers the blank rows too", async () => {
    const { columns, style, blanks } = readTable(FILE);
    const filled = { ...columns[6], values: columns[6].values.with(1, 0.5) };
    expect(await writeCsv([filled], { ...style, blanks, rowNumbers: "Row" }).text()).toBe(
      "Row;Ertrag\n1;-241,66 €\n2;\n\n3;0,5\n4;3,10 €\n5;\n",
    );
    expect(await writeCsv([columns[7]], { changesMarks: true }).text()).toBe(
      'Ertrag (2)\n"1,205.50"\n99\n7.0\n',
    );
  });

  test.each([
    ["a;b\n1;2\n5;3", {}, ";,"],
    ["a;b\n1.5;2\n5;3", {}, ";."],
    ["a\tb\n1,5\t2\n5\t3", {}, "\t,"],
    ["a b\n1 2\n5 3", {}, ",."],
    ["a\tb\n1\t2\n5\t3", { localMark: "," }, ";,"],
  ])("takes its style from %j", (text, options, [separator, decimalMark]) => {
    expect(readTable(text, options).style).toEqual({ separator, decimalMark });
  });

  test("is read back to the last bit, in either style", async () => {
    const value = fc.double({ noNaN: true, noDefaultInfinity: true }).map((x) => x + 0);
    const rows = fc.array(fc.tuple(value, value), { minLength: 1 });
    await fc.assert(
      fc.asyncProperty(rows, fc.constantFrom(".", ","), async (pairs, mark) => {
        const columns = [0, 1].map((j) => [0.5, ...pairs.map((pair) => pair[j])]);
        const named = columns.map((values, j) => ({ name: `x${j}`, values }));
        const text = await writeCsv(named, styleFor(mark)).text();
        expect(numbersOf(readTable(text))).toEqual(columns);
      }),
      { seed: 1 },
    );
  });

  test("keeps names and labels from running as formulas, and negative numbers as numbers", async () => {
    const columns = [
      { name: "=1+1", values: [-1.5, NaN] },
      { name: "label", words: ["@SUM(A1)\n", "-2+3"] },
    ];
    expect(await writeCsv(columns, styleFor(",")).text()).toBe(
      `"'=1+1";label\n-1,5;"'@SUM(A1)\n"\n;"'-2+3"\n`,
    );
  });
});
