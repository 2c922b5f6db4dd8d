// What must hold of every figure, on its own page.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { figureIds, LiveFigure } from "./lesson/figure.js";
import { expectAccessible, expectLinksToWork, expectNoOverflow } from "./support/checks.js";
import { eventually, NARROW, useSite, WIDE } from "./support/site.js";

const site = useSite();

const guide = readFileSync(new URL("../../docs/lesson.md", import.meta.url), "utf8");
const GUIDE = Array.from(
  guide.matchAll(/^\| (\d+) +\| `([\w-]+)` +\|[^|]+\|(.+)\|$/gm),
  ([, number, id, state]) => ({
    number,
    id,
    keys: Array.from(state.matchAll(/`(\w+)`/g), ([, key]) => key),
  }),
);

/** Changes every control, and drags every handle to a place that is no round number. */
async function changeEverything({ element, page }) {
  const places = await element.evaluate((figure) => {
    for (const input of figure.querySelectorAll(
      ".controls :is(input, select, button:not(.player))",
    )) {
      if (input.type === "range") input[input.value === input.max ? "stepDown" : "stepUp"](3);
      else if (input.options) input.selectedIndex = 1;
      else input.click();
      for (const type of ["input", "change"])
        input.dispatchEvent(new Event(type, { bubbles: true }));
    }
    return figure.querySelectorAll(".handle").length;
  });
  for (let i = 0; i < places; i++) {
    const { x, y, width, height } = await element.locator(".handle").nth(i).boundingBox();
    await page.mouse.move(x + width / 2, y + height / 2);
    await page.mouse.down();
    await page.mouse.move(x + width / 2 - 13.37, y + height / 2 - 17.71);
    await page.mouse.up();
  }
}

test("the guide for teachers lists every figure", () => {
  expect(GUIDE.map(({ id }) => id).toSorted()).toEqual(figureIds());
});

test.each(GUIDE)(
  "$id reads the guide's keys, is accessible, and its address gives back its state",
  async ({ number, id, keys }) => {
    const refused = keys.map((key) => `${key}=?`).join("&");
    const figure = await LiveFigure.open(site, `${id}?${refused}`, { reducedMotion: "reduce" });
    const { element, page } = figure;
    const count = (selector) => element.locator(selector).count();
    expect(await element.locator(".figure-title a").textContent()).toBe(`Figure ${number}`);
    expect(await count(".notice.warning"), "keys").toBe(keys.length);
    expect(await count(".controls :is(input, select, button)"), "controls").toBeLessThanOrEqual(3);
    expect(await count(".readout"), "readouts").toBeGreaterThan(0);
    await expectLinksToWork(page, site);

    const first = await figure.state();
    for (const [viewport, colorScheme] of [
      [NARROW, "dark"],
      [WIDE, "light"],
    ]) {
      await page.setViewportSize(viewport);
      await page.emulateMedia({ colorScheme });
      await expectNoOverflow(page);
      await expectAccessible(page);
    }

    await changeEverything(figure);
    const changed = await figure.state();
    expect(changed.pictures).not.toEqual(first.pictures);
    await figure.click("Copy embed code");
    const [, address] = (await figure.role("textbox", "Embed code").inputValue()).match(
      /src="(.+?)"/,
    );
    await eventually(() => page.url()).toBe(address.replaceAll("&amp;", "&"));
    await page.reload();
    expect(await (await LiveFigure.in(page, id)).state()).toEqual(changed);
    expect(await count(".notice"), "complaints").toBe(0);
  },
);
