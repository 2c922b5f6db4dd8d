import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { Random } from "../../demo/kit/random.ts";
import { correlation } from "../support/algebra.js";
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

test("one click finds the questionnaire's three traits, and says how well they fit", async () => {
  const page = await openQuestionnaire();
  expect(await readNumber(page, "Dimensions kept")).toBe(3);
  expect(await page.locator("#scree").textContent()).toContain("suggests 3 factors");
  expect(await readNumber(page, "RMSEA")).toBeLessThan(0.05);
  expect(await readNumber(page, "KMO")).toBeGreaterThan(0.8);
  expect(await page.locator("#biplot .legend span").allTextContents()).toEqual([
    "accounts",
    "design",
    "sales",
  ]);

  const order = await page
    .getByRole("region", { name: "Loadings" })
    .getByRole("rowheader")
    .allTextContents();
  expect(
    [0, 5, 10]
      .map((first) =>
        order
          .slice(first, first + 5)
          .sort()
          .join(" "),
      )
      .sort(),
  ).toEqual([
    "bold cheerful outgoing quiet talkative",
    "calm moody tense touchy worried",
    "careless persistent punctual thorough tidy",
  ]);

  const correlations = page.getByRole("region", { name: "Correlations between the factors" });
  expect(await correlations.count()).toBe(0);
  await choose(page, "Rotation", "oblimin");
  await correlations.waitFor();
  await expectAccessible(page);
});

test("the results fit a narrow, dark screen, with every fold open", async () => {
  const page = await openQuestionnaire({ viewport: NARROW, colorScheme: "dark" });
  for (const summary of await page.locator("summary").all()) await summary.click();
  await expectNoOverflow(page);
  await expectAccessible(page);
});

test("columns, standardizing, the scree plot and the biplot's colours all take effect", async () => {
  const page = await openWith("wine.csv", WINE);
  expect(await readNumber(page, "Variance explained")).toBe(WINE_EXPLAINED);

  await page.getByRole("img", { name: "Scree plot" }).click({ position: { x: 70, y: 100 } });
  await eventually(() => readNumber(page, "Variance explained")).toBe(36.2);

  await choose(page, "Colour by", "alcohol");
  expect(await page.locator("#biplot .legend span").first().textContent()).toBe("11.03 to 12.36");

  await page.getByLabel("Standardize").uncheck();
  await page.getByText("proline alone has 99.8% of the variance").waitFor();
  await page.getByText("Choose columns").click();
  await page.getByRole("checkbox", { name: "proline" }).uncheck();
  await eventually(() => readNumber(page, "Columns")).toBe(12);

  await press(page, "Tick none");
  await page.getByText("Tick at least two columns.").waitFor();
  expect(await page.locator("#results").isHidden()).toBe(true);
  await press(page, "Tick all");
  await eventually(() => readNumber(page, "Columns")).toBe(13);
});

test("a European export in UTF-16, with a title, gives the same result and can be answered in kind", async () => {
  const european = WINE.replaceAll(",", ";").replaceAll(".", ",").replaceAll("\n", "\r\n");
  const page = await openWith(
    "Weine.csv",
    Buffer.from(`\uFEFFWeinprüfung\r\n\r\n${european}`, "utf16le"),
  );
  expect(await readNumber(page, "Variance explained")).toBe(WINE_EXPLAINED);
  await page.getByText("Left out above the table: line 1, “Weinprüfung”.").waitFor();
  expect((await downloadCsv(page, "Scores")).text).toMatch(/^cultivar;PC1;PC2;PC3\nA;3,307\d+;/);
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

test("an ambiguous number is asked about, and the reader can be overruled", async () => {
  const page = await site.open("table/");
  await upload(page, "sales.csv", "a;b\n7;1.234\n2;2.500\n9;4.125\n-999;3.000\n5;1.000");
  await page.getByText("“1.234” on line 2 is ambiguous").waitFor();
  await press(page, "Decimal comma");
  await settled(page);
  await page.getByText("How the file is read", { exact: true }).click();
  await page.getByLabel("Also means missing").fill("-999");
  await page.keyboard.press("Enter");
  await eventually(() => readNumber(page, "Missing cells")).toBe(1);
  expect((await downloadCsv(page, "Data for the code")).text).toBe(
    "a,b\n7,1234\n2,2500\n9,4125\nNA,3000\n5,1000\n",
  );
});

test("a file that cannot be read is explained, and the last result stays", async () => {
  const page = await openWith("wine.csv", WINE);
  await upload(page, "camera.png", readFileSync(samplePath("camera.png")));
  await page.getByText("camera.png: This is not a text file.").waitFor();
  await page.locator("input[type=file]").evaluate((input) => {
    const files = new DataTransfer();
    files.items.add(new File([new Uint8Array(100_000_001)], "huge.csv"));
    input.files = files.files;
    input.dispatchEvent(new Event("change"));
  });
  await page.getByText("huge.csv: The file has more than 100 megabytes").waitFor();
  expect((await downloadCsv(page, "Scores")).rows).toHaveLength(178);
});

test("the imputed table fills the gaps well and changes nothing else, and the model loads", async () => {
  const [names, ...truth] = WINE.trim()
    .split("\n")
    .map((line) => line.split(","));
  const j = names.indexOf("flavanoids");
  const isGap = (_, i) => i % 5 === 0;
  const gappy = truth.map((row, i) => (isGap(row, i) ? row.with(j, "NA") : row));
  const page = await openWith("wine.csv", toCsv([names, ...gappy]));
  await choose(page, "Model", "FactorAnalysis");
  await settled(page);
  expect(await readNumber(page, "Missing cells")).toBe(36);

  const imputed = await downloadCsv(page, "Imputed table");
  expect(imputed.names).toEqual(names);
  expect(
    imputed.rows.map((row, i) => (isGap(row, i) ? row.with(j, "NA") : row).map(String)),
  ).toEqual(gappy);
  const hidden = truth.filter(isGap).map((row) => Number(row[j]));
  expect(correlation(imputed.column("flavanoids").filter(isGap), hidden)).toBeGreaterThan(0.85);

  const { loadModel } = await import("linear-factors");
  const { bytes } = await captureDownload(page, () => press(page, "Model (JSON)"));
  expect(loadModel(bytes.toString()).featureNames).toEqual(names.slice(0, -1));
});

test("after an oblique rotation, the scores correlate as the page says the components do", async () => {
  const page = await openWith("wine.csv", WINE);
  await choose(page, "Rotation", "promax");
  await settled(page);
  const scores = await downloadCsv(page, "Scores");
  const cell = page.getByRole("region", { name: "Correlations between" }).getByRole("cell").nth(1);
  const shown = Number((await cell.textContent()).replace("−", "-"));
  expect(Math.abs(shown)).toBeGreaterThan(0.05);
  expect(correlation(scores.column("RC1"), scores.column("RC2"))).toBeCloseTo(shown, 2);
});

test.each([
  ["FactorAnalysis", "oblimin"],
  ["PCA", "none"],
  ["PCA", "promax"],
  ["PPCA", "varimax"],
])("the copied code reproduces %s with rotation %s", async (model, rotation) => {
  const page = await openQuestionnaire({ permissions: ["clipboard-read", "clipboard-write"] });
  await choose(page, "Model", model);
  await choose(page, "Rotation", rotation);
  await settled(page);
  await press(page, "Copy the code");
  await page.getByRole("button", { name: "Copied" }).waitFor();
  const code = await page.evaluate(() => navigator.clipboard.readText());
  const result = runCode(code, await downloadCsv(page, "Data for the code"));

  for (const part of ["Loadings", "Scores"]) {
    const shown = (await downloadCsv(page, part)).rows.map((row) => row.slice(1, 4));
    expect(largestDifference(result[part.toLowerCase()], shown)).toBeLessThan(1e-5);
  }
});

test("where there is no clipboard, the code is selected to copy by hand", async () => {
  const page = await openQuestionnaire({ initScript: () => delete Navigator.prototype.clipboard });
  await press(page, "Copy the code");
  await page.getByText("The browser would not copy it.").waitFor();
  expect(await page.evaluate(() => String(getSelection()))).toContain("FactorAnalysis.fit(");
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
