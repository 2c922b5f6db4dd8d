import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { pagesIn } from "../node/docs/pages.js";
import { expectAccessible, expectNoOverflow } from "./support/checks.js";
import { eventually, NARROW, SITE_DIR, useSite } from "./support/site.js";

const site = useSite();
const FOLDER = join(SITE_DIR, "docs");
const read = (name) => readFileSync(join(FOLDER, name), "utf8");

test("every page is served, and each link and picture in it leads somewhere", () => {
  const files = readdirSync(FOLDER);
  const pages = files.filter((name) => name.endsWith(".html"));
  expect(pages.length).toBeGreaterThan(pagesIn("docs", { recursive: true }).length);
  const ids = new Map(pages.map((name) => [name, new Set(read(name).match(/(?<= id=")[^"]+/g))]));
  const leadsSomewhere = (page, address) => {
    const [file, anchor] = decodeURI(address).split("#");
    return anchor ? ids.get(file || page)?.has(anchor) : files.includes(file);
  };
  const broken = pages.flatMap((page) =>
    read(page)
      .match(/(?<=<(?:a href|img src)=")(?!\.|\w+:)[^"]+/g)
      .filter((address) => !leadsSomewhere(page, address))
      .map((address) => `${page}: ${address}`),
  );
  expect(broken).toEqual([]);
});

test("a visitor gets from the front page to a section by searching", async () => {
  const page = await site.open("");
  await page.getByRole("navigation").getByRole("link", { name: "Docs" }).click();
  await page.getByRole("searchbox").fill("heywod");
  await page.locator("#results a").first().click();
  await page.waitForURL(/docs\/.+\.html/);
  expect(await page.locator("main").textContent()).toMatch(/heywood/i);

  await page.getByRole("searchbox").fill("<b>zzzz");
  await eventually(() => page.locator("#found").textContent()).toMatch(/No section/);
});

test("an example runs on the sample data, after the examples above it", async () => {
  const page = await site.open("docs/pca.html");
  const example = page.locator(".program").nth(1);
  const [, claim] = /\/\/ → (.)/.exec(await example.locator("pre").textContent());
  await example.getByRole("button", { name: "Run" }).click();
  await eventually(() => example.getByRole("status").textContent()).toBe("Finished.");
  expect(await example.locator(".error").allTextContents()).toEqual([]);
  expect(await example.getByRole("log").textContent()).toContain(`→ ${claim}`);
});

test.each(["pca.html", "performance.html"])("%s is accessible on a phone", async (name) => {
  const page = await site.open(`docs/${name}`, { viewport: NARROW });
  await expectNoOverflow(page);
  await expectAccessible(page);
});
