import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import {
  COLOUR_RULES,
  dropLikeFormulas,
  expectAccessible,
  expectLinksToWork,
  expectNoOverflow,
} from "./support/checks.js";
import { NARROW, SITE_DIR, useSite, WIDE } from "./support/site.js";

const site = useSite();

const paths = readdirSync(SITE_DIR, { recursive: true })
  .map((file) => `/${file.replaceAll("\\", "/")}`)
  .filter((file) => file.endsWith("/index.html"))
  .map((file) => file.slice(0, -"index.html".length));

test("the site has all of its pages", () => {
  expect(paths).toEqual(
    expect.arrayContaining(["/", "/lesson/", "/audio/", "/image/", "/signals/", "/table/"]),
  );
});

// lesson-figures.test.js does the same for the figures' own pages, while it has them open.
test.each(paths.filter((path) => !path.startsWith("/lesson/embed/")))(
  "%s is accessible and fits, wide and at 360 px, light and dark",
  async (path) => {
    const page = await site.open(`.${path}`, { reducedMotion: "reduce" });
    await page.waitForLoadState("networkidle");
    await expectLinksToWork(page, site);
    for (const viewport of [NARROW, WIDE]) {
      await page.setViewportSize(viewport);
      await expectNoOverflow(page);
    }

    await dropLikeFormulas(page);
    for (const [viewport, schemes] of [
      [WIDE, ["light", "dark"]],
      [NARROW, ["dark", "light"]],
    ]) {
      await page.setViewportSize(viewport);
      for (const colorScheme of schemes) {
        await page.emulateMedia({ colorScheme });
        await expectNoOverflow(page);
        await expectAccessible(page, "html", colorScheme === schemes[0] ? undefined : COLOUR_RULES);
      }
    }
  },
);
