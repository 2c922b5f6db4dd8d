// The lesson as an article: its text, its weight, and how its figures start and pause.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { figureIds, LiveFigure } from "./lesson/figure.js";
import {
  dropLikeFormulas,
  expectAccessible,
  expectNoOverflow,
  frames,
  touch,
} from "./support/checks.js";
import { eventually, NARROW, SITE_DIR, useSite } from "./support/site.js";

const site = useSite();

const fetched = (page) =>
  page.evaluate(() => performance.getEntriesByType("resource").map(({ name }) => name));

test("text, formulas, derivations and feedback all work without any script", async () => {
  const page = await site.open("lesson/", { javaScriptEnabled: false });
  expect(await page.locator(".katex math").count()).toBeGreaterThan(200);
  expect(await page.locator("article").innerText()).not.toMatch(/\$|:::/);

  const derivation = page.locator("details", { hasText: "the zero-noise limit" });
  expect(await derivation.locator(".equation").first().isVisible()).toBe(false);
  await derivation.locator("summary").click();
  expect(await derivation.locator(".equation").first().isVisible()).toBe(true);

  const question = page.getByRole("group", { name: /50 features, 3 factors/ });
  const feedback = () => question.locator(".feedback:visible").allTextContents();
  expect(await feedback()).toEqual([]);
  await question.getByLabel("In three clusters.").check();
  expect(await feedback()).toEqual([expect.stringMatching(/^Not so\. Factors are amounts/)]);
  await question.getByLabel(/flat three-dimensional sheet/).check();
  expect(await feedback()).toEqual([expect.stringMatching(/^Right\./)]);
});

test("every chapter has questions with one right answer, a snippet, an exercise and references", async () => {
  const page = await site.open("lesson/");
  const chapters = await page.locator("section.chapter").all();
  expect(chapters).toHaveLength(9);
  for (const chapter of chapters) {
    for (const part of [".question", ".snippet", ".exercise", ".references li"]) {
      expect(await chapter.locator(part).count(), part).toBeGreaterThan(0);
    }
  }
  for (const question of await page.locator(".question").all()) {
    expect(await question.locator(".right").count()).toBe(1);
  }
  const brokenLinks = await page
    .locator("a[href^='#']")
    .evaluateAll((links) =>
      links.map(({ hash }) => hash).filter((id) => !document.querySelector(id)),
    );
  expect(brokenLinks).toEqual([]);
});

test("no WebAssembly loads up front, and the first figure is reached within 100 KB of script", async () => {
  const page = await site.open("lesson/", { viewport: NARROW });
  await frames(page, 5);
  expect((await fetched(page)).filter((url) => url.endsWith(".wasm"))).toEqual([]);
  expect(await page.locator("figure.ready").count()).toBe(0);

  await LiveFigure.in(page, "template");
  const urls = await fetched(page);
  const bytes = urls
    .filter((url) => url.endsWith(".js"))
    .map((url) => gzipSync(readFileSync(join(SITE_DIR, url.replace(site.url(""), "")))).length);
  expect(bytes.length).toBeGreaterThan(1);
  expect(bytes.reduce((total, size) => total + size)).toBeLessThan(100_000);
  expect(urls.filter((url) => /KaTeX_Math.*woff2$/.test(url))).not.toEqual([]);
  expect(await page.locator("figure.ready").count()).toBe(1);
});

test("where WebAssembly is switched off, a figure says that it could not start", async () => {
  const page = await site.open("lesson/#posterior", {
    initScript: () => delete window.WebAssembly,
  });
  await eventually(() => page.locator("#posterior .notice").textContent()).toMatch(
    /could not start.*WebAssembly/,
  );
});

test("a playing figure pauses out of sight, and goes on when it is back", async () => {
  const page = await site.open("lesson/");
  const figure = await LiveFigure.in(page, "stripes");
  const frame = async () => Number(await figure.role("slider", "Frame").inputValue());
  await figure.click("Play");
  await eventually(frame).toBeGreaterThan(1);

  await page.evaluate(() => scrollTo(0, 0));
  await frames(page, 5);
  const pausedAt = await frame();
  await frames(page, 40);
  expect(await frame()).toBe(pausedAt);

  await figure.element.scrollIntoViewIfNeeded();
  await eventually(frame).toBeGreaterThan(pausedAt);
});

test.each([
  ["no-preference", "Pause", true],
  ["reduce", "Play", false],
])(
  "with reduced motion set to %s, the first figure offers %s",
  async (reducedMotion, text, moves) => {
    const figure = await LiveFigure.open(site, "template", { reducedMotion });
    const graph = () => figure.picture("The directed graph: each factor points to each feature");
    expect(await figure.role("button", text).count()).toBe(1);
    await figure.page.evaluate(() => document.fonts.ready);
    const first = await graph();
    await frames(figure.page, 20);
    await eventually(async () => (await graph()) !== first).toBe(moves);
  },
);

test("a finger drags a handle without scrolling the page", async () => {
  const page = await site.open("lesson/", { viewport: NARROW, hasTouch: true, isMobile: true });
  const figure = await LiveFigure.in(page, "posterior");
  const handle = figure.role("slider", "Reading 1");
  await handle.hover();
  const { x, y, width, height } = await handle.boundingBox();
  const top = async () => (await figure.element.boundingBox()).y;
  const topBefore = await top();

  const finger = (down) => [{ x: x + width / 2, y: y + height / 2 + down }];
  await touch(page, ...[0, 20, 40, 60].map(finger));

  await eventually(() => figure.number("Posterior mean")).toBeLessThan(10);
  expect(await top()).toBeCloseTo(topBefore, -1);
});

test("Shift+Tab stops at a figure that is yet to load, and lands on its last control", async () => {
  const page = await site.open("lesson/");
  await page.evaluate(() => {
    const stops = [...document.querySelectorAll("a, summary, input, [tabindex]")];
    stops[stops.indexOf(document.querySelector("#rotation .placeholder")) + 1].focus({
      preventScroll: true,
    });
  });
  await page.keyboard.press("Shift+Tab");
  await page.locator("#rotation button:focus", { hasText: "Copy embed code" }).waitFor();
});

test("Back from a figure's own page returns to the same place, and the same settings", async () => {
  const page = await site.open("lesson/", { viewport: NARROW, reducedMotion: "reduce" });
  for (const id of ["template", "pca-by-hand", "covariance"]) await LiveFigure.in(page, id);
  const figure = await LiveFigure.in(page, "posterior");
  await figure.press("Reading 1", "ArrowUp");
  const link = figure.element.getByText("Open on its own page");
  await link.scrollIntoViewIfNeeded();
  const top = async () => (await figure.element.boundingBox()).y;
  const before = await top();
  await link.click();
  await page.waitForURL(/embed/);
  await page.goBack();
  await page.locator("#posterior.ready").waitFor();
  expect(Math.abs((await top()) - before)).toBeLessThan(3);
  expect(await figure.text("Posterior mean")).toBe("18/14 ≈ 1.286");
});

test("printing draws every figure first, and then the lesson is accessible and fits a phone", async () => {
  function notePrinting() {
    window.print = () => {
      const isDrawn = (canvas) =>
        canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.some(Boolean);
      window.printed = [...document.querySelectorAll("figure.ready:not(.busy)")]
        .filter((figure) => [...figure.querySelectorAll("canvas")].every(isDrawn))
        .map(({ id }) => id);
    };
  }
  const looks = { viewport: NARROW, colorScheme: "dark", reducedMotion: "reduce" };
  const page = await site.open("lesson/", { ...looks, initScript: notePrinting });
  await page.keyboard.press("ControlOrMeta+p");
  await eventually(() => page.evaluate(() => window.printed?.toSorted())).toEqual(figureIds());
  await page.evaluate(() => {
    for (const details of document.querySelectorAll("details")) details.open = true;
    for (const choice of document.querySelectorAll(".choice:first-of-type input")) choice.click();
  });
  const tooWide = await page
    .locator(".equation")
    .evaluateAll((all) =>
      all.filter((e) => e.scrollWidth > e.clientWidth + 2).map((e) => e.textContent),
    );
  expect(tooWide).toEqual([]);
  expect(await page.locator("figure .notice").allTextContents()).toEqual([]);
  await expectNoOverflow(page);
  await dropLikeFormulas(page);
  await expectAccessible(page);
});
