import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { expectAccessible, expectNoOverflow } from "./support/checks.js";
import { NARROW, SITE_DIR, useSite, WIDE } from "./support/site.js";

const site = useSite();

const LOOKS = [
  [WIDE, "light"],
  [NARROW, "dark"],
  [WIDE, "dark"],
  [NARROW, "light"],
];

const paths = readdirSync(SITE_DIR, { recursive: true })
  .map((file) => `/${file.replaceAll("\\", "/")}`)
  .filter((file) => file.endsWith("/index.html"))
  .map((file) => file.slice(0, -"index.html".length));

test("the site has all of its pages", () => {
  expect(paths).toEqual(
    expect.arrayContaining(["/", "/lesson/", "/audio/", "/image/", "/signals/", "/table/"]),
  );
});

test.each(paths)("%s is accessible and fits, wide and at 360 px, light and dark", async (path) => {
  const page = await site.open(`.${path}`);
  await page.waitForLoadState("networkidle");
  // A figure is also checked as a part of the lesson, so two of the four looks do for its own page.
  for (const [viewport, colorScheme] of path.includes("/embed/") ? LOOKS.slice(0, 2) : LOOKS) {
    await page.setViewportSize(viewport);
    await page.emulateMedia({ colorScheme });
    await expectNoOverflow(page);
    await expectAccessible(page);
  }

  const links = await page
    .locator("a[href]")
    .evaluateAll((anchors) => anchors.map(({ href }) => href.split("#")[0]));
  const ownLinks = [...new Set(links)].filter((link) => link.startsWith(site.url("/")));
  for (const link of ownLinks)
    expect((await fetch(link, { method: "HEAD", redirect: "manual" })).status, link).toBe(200);
});
