// The test's server sends no headers, and serves from a sub-path, as GitHub Pages does.
import { expect, test } from "vitest";
import { readNumber } from "./support/checks.js";
import { eventually, useSite } from "./support/site.js";

const site = useSite();

const isIsolated = (page) => page.evaluate(() => crossOriginIsolated);

/** Notes, across reloads, whether the page had any control to use when it was left. */
function noteDepartures() {
  addEventListener("pagehide", () => {
    const note = document.querySelector("button, input") ? "with controls;" : "empty;";
    sessionStorage.departures = (sessionStorage.departures ?? "") + note;
  });
}

async function openAndDenoise(options) {
  const page = await site.open("image/#denoise", options);
  await page.getByRole("status", { name: "Open image" }).getByText("simulated").waitFor();
  await eventually(() => readNumber(page, "Noise σ")).toBeGreaterThan(3);
  return page;
}

test("a service worker isolates the page and its workers, before there is work to lose", async () => {
  const page = await openAndDenoise({ serviceWorkers: "allow", initScript: noteDepartures });
  // A busy machine may be too slow for the first visit.
  const departures = await page.evaluate(() => sessionStorage.departures);
  expect(departures).toBe((await isIsolated(page)) ? "empty;" : undefined);
  await page.evaluate(() => navigator.serviceWorker.ready);
  if (!departures) await page.reload();
  await eventually(() => readNumber(page, "Noise σ")).toBeGreaterThan(3);
  expect(await isIsolated(page)).toBe(true);

  const scopes = await page.evaluate(async () =>
    (await navigator.serviceWorker.getRegistrations()).map(({ scope }) => scope),
  );
  expect(scopes.sort(), "no other page is touched").toEqual(["assets/", "image/"].map(site.url));
});

test("without service workers, the page works on one thread", async () => {
  const page = await openAndDenoise({ initScript: () => delete Navigator.prototype.serviceWorker });
  expect(await isIsolated(page)).toBe(false);
});
