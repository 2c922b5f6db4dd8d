import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { expect } from "vitest";

/** The rules whose outcome can differ between the light and the dark scheme. */
export const COLOUR_RULES = ["color-contrast", "link-in-text-block"];

const AXE = createRequire(import.meta.url).resolve("axe-core/axe.min.js");

/** Fails on any violation that axe-core rates serious or critical, within a selector if given. */
export async function expectAccessible(page, selector = "html", runOnly = undefined) {
  if (!(await page.evaluate(() => "axe" in window)))
    await page.evaluate(await readFile(AXE, "utf8"));
  const violations = await page.evaluate(
    async ([scope, runOnly]) => {
      const options = { resultTypes: ["violations"], ...(runOnly && { runOnly }) };
      return (await window.axe.run(scope, options)).violations;
    },
    [selector, runOnly],
  );
  const serious = violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) =>
      nodes.map((node) => `${id} at ${node.target}: ${node.failureSummary}`),
    );
  expect(serious).toEqual([]);
}

/**
 * Typeset formulas are four fifths of the lesson's elements, and of axe's work. This keeps the first
 * to show each colour on each background, and replaces the others with a letter.
 */
export function dropLikeFormulas(page) {
  return page.evaluate(() => {
    const seen = new Set();
    for (const formula of document.querySelectorAll(".katex")) {
      const surroundings = [formula.checkVisibility()];
      for (let parent = formula.parentElement; parent; parent = parent.parentElement) {
        surroundings.push(parent.tagName, parent.className);
      }
      const colours = ["", ...(formula.innerHTML.match(/\bsym-\w+|\bname\b/g) ?? [])];
      const before = seen.size;
      for (const colour of colours) seen.add(`${colour} ${surroundings}`);
      if (seen.size === before) formula.replaceWith("x");
    }
  });
}

/** Fails if a link to the site itself leads nowhere, or only by a redirection. */
export async function expectLinksToWork(page, site) {
  const links = await page
    .locator("a[href]")
    .evaluateAll((anchors) => anchors.map(({ href }) => href.split("#")[0]));
  const ownLinks = [...new Set(links)].filter((link) => link.startsWith(site.url("/")));
  for (const link of ownLinks)
    expect((await fetch(link, { method: "HEAD", redirect: "manual" })).status, link).toBe(200);
}

export function frames(page, count) {
  return page.evaluate(async (left) => {
    while (left-- > 0) await new Promise(requestAnimationFrame);
  }, count);
}

/** Fails if the page scrolls sideways. */
export async function expectNoOverflow(page) {
  await frames(page, 2); // plots follow a resize within a frame
  const excess = await page.evaluate(
    () => document.documentElement.scrollWidth - document.documentElement.clientWidth,
  );
  expect(excess, "pixels past the right edge").toBe(0);
}

/** The file that the page downloads when `action` runs, as `{ name, bytes }`. */
export async function captureDownload(page, action) {
  const [download] = await Promise.all([page.waitForEvent("download"), action()]);
  return { name: download.suggestedFilename(), bytes: await readFile(await download.path()) };
}

/** The first number in a readout, or NaN while it shows none. `scope` is a page or a locator. */
export async function readNumber(scope, label) {
  const text = await scope.getByRole("status", { name: label, exact: true }).textContent();
  return Number(
    text
      .replaceAll("−", "-")
      .match(/-?\d[\d,]*(\.\d+)?/)?.[0]
      .replaceAll(",", ""),
  );
}

/** Drags an element with the mouse, by `dx` and `dy` pixels. */
export async function drag(locator, dx, dy) {
  await locator.hover();
  const { x, y, width, height } = await locator.boundingBox();
  const { mouse } = locator.page();
  await mouse.down();
  await mouse.move(x + width / 2 + dx, y + height / 2 + dy, { steps: 4 });
  await mouse.up();
}

/** Puts fingers down, moves them, and lifts them. Each step has an `{ x, y }` for each finger. */
export async function touch(page, first, ...moves) {
  const devtools = await page.context().newCDPSession(page);
  const send = (type, points) =>
    devtools.send("Input.dispatchTouchEvent", {
      type,
      touchPoints: points.map((point, id) => ({ id, ...point })),
    });
  await send("touchStart", first);
  for (const points of moves) await send("touchMove", points);
  await send("touchEnd", []);
}
