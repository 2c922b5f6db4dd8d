import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { loadModel } from "linear-factors";
import { expect, onTestFinished, test } from "vitest";
import writeExcelFile from "write-excel-file/node";
import { Random } from "../../demo/kit/random.ts";
import { inWords, ITEMS, qualtricsExport, simulateAnswers } from "../support/surveys.js";
import { samplePath } from "../../support/files.js";
import {
  captureDownload,
  expectAccessible,
  expectNoOverflow,
  readNumber,
} from "./support/checks.js";
import { eventually, NARROW, useSite } from "./support/site.js";
import { choose, downloadCsv, press, settled, toCsv, upload } from "./support/tables.js";

const site = useSite();
const WINE = readFileSync(samplePath("wine.csv"), "utf8");
/** The first three eigenvalues of wine's correlations are 4.706, 2.497 and 1.446, out of 13. */
const WINE_EXPLAINED = 66.5;

async function openWith(name, content, options) {
  const page = await site.open("table/", options);
  await upload(page, name, content);
  await settled(page);
  return page;
}

async function openQuestionnaire(options) {
  const page = await site.open("table/", options);
  await press(page, "Questionnaire");
  await settled(page);
  return page;
}

/** Runs the code in a new folder that holds the package and the data. */
function runCode(code, data) {
  const folder = mkdtempSync(join(tmpdir(), "table-code-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  mkdirSync(join(folder, "node_modules"));
  const installed = join(folder, "node_modules/linear-factors");
  symlinkSync(resolve(import.meta.dirname, "../.."), installed, "junction");
  writeFileSync(join(folder, data.name), data.text);
  const report = "console.log(JSON.stringify({ featureNames, loadings, scores }));";
  writeFileSync(join(folder, "fit.mjs"), code + report);
  const output = execFileSync(process.execPath, ["fit.mjs"], { cwd: folder, encoding: "utf8" });
  return JSON.parse(output.trimEnd().split("\n").at(-1));
}

function largestDifference(a, b) {
  expect(a.flat()).toHaveLength(b.flat().length);
  return Math.max(...a.flatMap((row, i) => row.map((value, j) => Math.abs(value - b[i][j]))));
}

test("one click takes a questionnaire to its scales, intervals, confirmation and report", async () => {
  const page = await openQuestionnaire({ permissions: ["clipboard-read", "clipboard-write"] });
  expect(await page.getByLabel("Correlations", { exact: true }).inputValue()).toBe("polychoric");
  expect(await page.locator("#scree").textContent()).toContain("suggests 3 factors");
  expect(await page.locator("#biplot .legend span").allTextContents()).toEqual([
    "accounts",
    "design",
    "sales",
  ]);
  await page.getByRole("region", { name: "Correlations between the factors" }).waitFor();
  const scales = await page.locator("#subscales ul").allInnerTexts();
  expect(scales.map((text) => text.split("\n").sort().join(" ")).sort()).toEqual([
    "bold cheerful outgoing quiet (reversed) talkative",
    "calm (reversed) moody tense touchy worried",
    "careless (reversed) persistent punctual thorough tidy",
  ]);
  expect(await readNumber(page, "F1 omega")).toBeGreaterThan(0.75);

  await press(page, "Copy the code");
  await page.getByRole("button", { name: "Copied" }).waitFor();
  const code = await page.evaluate(() => navigator.clipboard.readText());
  const result = runCode(code, await downloadCsv(page, "Data for the code"));
  const scores = (await downloadCsv(page, "Scores")).rows.map((row) => row.slice(1));
  expect(largestDifference(result.scores, scores)).toBeLessThan(1e-5);

  await page.getByLabel("95% intervals").check();
  await page.locator("#loadings small").first().waitFor();
  await press(page, "held-out half");
  await page.locator("#confirmation").getByText("the other half (n = 300)").waitFor();
  expect(await readNumber(page, "Confirmatory CFI")).toBeGreaterThan(0.95);

  await press(page, "Copy the report");
  await page.getByText("are on the clipboard").waitFor();
  const report = await page.evaluate(() => navigator.clipboard.readText());
  expect(report).toMatch(/polychoric[^]*WLSMV[^]*Table 1[^]*\ntalkative\t.*\.\d\d \[[^]*Table 3/);
  const { bytes } = await captureDownload(page, () => press(page, "Biplot (SVG)"));
  expect(bytes.toString().match(/<circle/g)).toHaveLength(600 + 3);
  await expectAccessible(page);

  await choose(page, "Dimensions", "2");
  await page.locator("#confirmation").getByText("the other half").waitFor({ state: "hidden" });
});

test("a survey's export keeps the visitor's choices, and fits a narrow, dark screen", async () => {
  const answers = inWords(simulateAnswers()).map((row, i) => (i < 2 ? row.with(0, 98 + i) : row));
  const page = await openWith("survey.csv", qualtricsExport(answers), {
    viewport: NARROW,
    colorScheme: "dark",
  });
  for (const summary of await page.locator("summary").all()) {
    await summary.evaluate((element) => (element.parentElement.open = true));
  }
  await page.getByRole("checkbox", { name: "Q9" }).uncheck();
  await choose(page, "Dimensions", "2");
  await page.getByLabel("Also means missing").fill("98,99");
  await page.keyboard.press("Enter");
  await page.getByText("Cells of 98, 99 were taken as missing").waitFor();
  await page.getByText("Strongly disagree < Disagree < Neutral < Agree < Strongly agree").click();
  await page.getByLabel("Neutral").fill("");
  await page.keyboard.press("Enter");
  await page.getByText("“Neutral” as missing").waitFor();
  expect([await readNumber(page, "Columns"), await readNumber(page, "Dimensions kept")]).toEqual([
    8, 2,
  ]);

  const [chooser] = await Promise.all([
    page.waitForEvent("filechooser"),
    press(page, "second file"),
  ]);
  const buffer = Buffer.from(qualtricsExport(inWords(simulateAnswers(200, 2))));
  await chooser.setFiles({ name: "wave2.csv", mimeType: "text/csv", buffer });
  await page.locator("#confirmation").getByText("200 rows of wave2.csv").waitFor();
  await expectNoOverflow(page);
  await expectAccessible(page);
});

test("columns, models, the scree plot and the biplot's colours all take effect", async () => {
  const page = await openWith("wine.csv", WINE);
  expect(await readNumber(page, "Variance explained")).toBe(WINE_EXPLAINED);
  await page.getByRole("columnheader", { name: "Columns to blame" }).waitFor();

  await page.getByRole("img", { name: "Scree plot" }).click({ position: { x: 70, y: 100 } });
  await eventually(() => readNumber(page, "Variance explained")).toBe(36.2);

  await choose(page, "Colour by", "alcohol");
  await page.getByText("Choose columns: 12 of 13, without alcohol").waitFor();
  await eventually(() => page.locator("#biplot .legend span").first().textContent()).toBe(
    "11.03 to 12.36",
  );
  await choose(page, "Colour by", "cultivar");
  await eventually(() => readNumber(page, "Columns")).toBe(13);

  await page.getByLabel("Standardize").uncheck();
  await page.getByText("proline alone has 99.8% of the variance").waitFor();
  await choose(page, "Model", "NMF");
  await page.getByRole("columnheader", { name: "Part 1" }).first().waitFor();

  await page.getByText("Choose columns").click();
  await press(page, "Tick none");
  await page.getByText("Tick at least two columns.").waitFor();
  expect(await page.locator("#results").isHidden()).toBe(true);
});

test("Excel's files give the same result, and come back as they were written", async () => {
  const german = WINE.replaceAll(",", ";")
    .replaceAll(".", ",")
    .replace("malic_acid", "Äpfelsäure \x80");
  const file = `Weinprüfung\n${german.replaceAll(";A\n", ";Müller\n")}`;
  const page = await openWith("Weine.csv", Buffer.from(file.replace("14,23", ""), "latin1"));
  const { bytes } = await downloadCsv(page, "Imputed table");
  expect(bytes.toString().replace(/\n1[34],\d{9,};/, "\n14,23;")).toBe(
    `\uFEFF${file.replace("\x80", "€")}`,
  );
  const { bytes: saved } = await captureDownload(page, () => press(page, "Model (JSON)"));
  expect(loadModel(saved.toString()).featureNames[1]).toBe("Äpfelsäure €");

  const cells = WINE.trim()
    .split("\n")
    .map((line) => line.split(",").map((cell) => Number(cell) || cell));
  await upload(page, "wine.xlsx", await writeExcelFile(cells).toBuffer());
  await eventually(() => readNumber(page, "Missing cells")).toBe(0);
  expect(await readNumber(page, "Variance explained")).toBe(WINE_EXPLAINED);

  await upload(page, "Weine.txt", Buffer.from(`\uFEFF${file}`, "utf16le"));
  await page.getByText("Left out above the table: line 1, “Weinprüfung”.").waitFor();
});

test("the page asks about what it cannot know, and names a total", async () => {
  const page = await site.open("table/");
  await upload(page, "sales.csv", "a;b\n7;1.234\n2;2.500\n9;4.125\n-999;3.000\n5;1.000");
  await page.getByText("“1.234” on line 2 is ambiguous").waitFor();
  await press(page, "Decimal comma");
  await settled(page);
  expect((await downloadCsv(page, "Data for the code")).text).toBe(
    "a,b\n7,1234\n2,2500\n9,4125\nNA,3000\n5,1000\n",
  );
  await press(page, "They are real values");
  await eventually(() => readNumber(page, "Missing cells")).toBe(0);

  await upload(page, "matrix.csv", ",a,b,c\na,1,,\nb,.72,1,\nc,.63,.56,1");
  await page.getByLabel("Number of cases").fill("145");
  await page.keyboard.press("Enter");
  await eventually(() => readNumber(page, "Rows")).toBe(145);
  expect(await page.locator("#loadings td.salient").allTextContents()).toEqual([
    "0.90",
    "0.80",
    "0.70",
  ]);

  const rows = simulateAnswers().map((row) => [...row, row.reduce((a, b) => a + b)]);
  await upload(page, "scored.csv", toCsv([[...ITEMS, "score"], ...rows]));
  await page.getByText("Choose columns: 9 of 10").click();
  await press(page, "Tick all");
  await press(page, "Untick score");
  await eventually(() => readNumber(page, "Columns")).toBe(9);
});

test("a file that cannot be read is explained, and the last result stays", async () => {
  const initScript = () => delete Navigator.prototype.clipboard;
  const page = await openWith("wine.csv", WINE, { initScript });
  await upload(page, "camera.png", readFileSync(samplePath("camera.png")));
  await page.getByText("camera.png: This is not a text file.").waitFor();
  await page.locator("input[type=file]").evaluate((input) => {
    const files = new DataTransfer();
    files.items.add(new File([new Uint8Array(100_000_001)], "huge.csv"));
    input.files = files.files;
    input.dispatchEvent(new Event("change"));
  });
  await page.getByText("huge.csv: The file has more than 100 megabytes").waitFor();

  // With no clipboard, its code is selected to copy by hand.
  await press(page, "Copy the code");
  await page.getByText("The browser would not copy it.").waitFor();
  expect(await page.evaluate(() => String(getSelection()))).toContain("wine-data.csv");
});

test("cells pasted from a spreadsheet are read, and a stray word is pointed out", async () => {
  const page = await site.open("table/", { permissions: ["clipboard-read", "clipboard-write"] });
  const cells = WINE.replaceAll(",", "\t").replace("13.16", "spilt");
  await page.evaluate((text) => navigator.clipboard.writeText(text), cells);
  await page.keyboard.press("ControlOrMeta+V");
  await settled(page);
  await page.getByText(/“alcohol” has 1 cell that is not a number.*“spilt” on line 4/).waitFor();
  expect(await readNumber(page, "Columns")).toBe(13);
  expect(await readNumber(page, "Missing cells")).toBe(1);
});

test("column names stay text in the page, in the code and in exported CSV", async () => {
  const odd = ["<img src=x onerror=alert(1)>", "=SUM(A1:A9)", 'a"]; `${b}` \\', "__proto__"];
  const header = odd.map((name) => `"${name.replaceAll('"', '""')}"`).join(",");
  const text = WINE.replace("alcohol,malic_acid,ash,alcalinity_of_ash", () => header);
  const page = await openWith("it's (mine).csv", text.replaceAll(",A\n", ",@A\n"));
  expect(await page.locator("main img").count()).toBe(0);
  expect(await page.getByRole("rowheader").allTextContents()).toEqual(expect.arrayContaining(odd));
  expect((await downloadCsv(page, "Loadings")).column("column")[1]).toBe("'=SUM(A1:A9)");
  expect((await downloadCsv(page, "Scores")).column("cultivar")[0]).toBe("'@A");
  const code = await page.getByRole("region", { name: "Code" }).textContent();
  const { featureNames } = runCode(code, await downloadCsv(page, "Data for the code"));
  expect(featureNames.slice(0, 4)).toEqual(odd);
});

test("100,000 rows are analysed, with their row numbers set aside and a sample of them drawn", async () => {
  const random = new Random();
  const rows = Array.from({ length: 100_000 }, (_, i) => {
    const causes = [random.normal(), random.normal(), random.normal()];
    const cells = [...causes, ...causes].map((cause) => (cause + random.normal() / 2).toFixed(4));
    return [i + 1, ...cells];
  });
  const page = await openWith("large.csv", toCsv([["case", ..."abcdef"], ...rows]));
  expect(await readNumber(page, "Rows")).toBe(100_000);
  // Each pair is correlated 0.8, so its first component has (1 + 0.8) / 2 of its variance.
  expect(await readNumber(page, "Variance explained")).toBeCloseTo(90, 0);
  await page.getByText("A random 5,000 rows are drawn").waitFor();
  expect((await downloadCsv(page, "Scores")).column("case").at(-1)).toBe(100_000);
});
