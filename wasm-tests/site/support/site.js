import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { chromium } from "playwright-core";
import { preview } from "vite";
import { afterAll, afterEach, beforeAll, expect } from "vitest";
import { chromiumPath } from "../../../scripts/lib/browsers.js";

const DEMO = resolve(import.meta.dirname, "../../../demo");
const PATIENCE_MS = 60_000;

export const SITE_DIR = resolve(process.env.SITE_DIR ?? resolve(DEMO, "dist"));
export const WIDE = { width: 1280, height: 900 };
export const NARROW = { width: 360, height: 740 };

/** Chromium's flags for a microphone that plays a WAV file in a loop. */
export function fakeMicrophone(wavPath, { allow = true } = {}) {
  return [
    allow ? "--use-fake-ui-for-media-stream" : "--use-fake-ui-for-media-stream=deny",
    "--use-fake-device-for-media-stream",
    `--use-file-for-fake-audio-capture=${wavPath}`,
    "--autoplay-policy=no-user-gesture-required",
  ];
}

/** Serves the built site as a plain static host does: from a sub-path, with no special headers. */
async function serveSite() {
  const server = await preview({
    configFile: false,
    root: DEMO,
    base: "/some/sub-path/",
    appType: "mpa",
    build: { outDir: SITE_DIR },
    preview: { host: "127.0.0.1", port: 0, cors: false },
  });
  return { url: server.resolvedUrls.local[0], close: () => server.close() };
}

/** Notes console errors, uncaught exceptions, and requests that leave the given origins. */
function watch(context, origins, problems) {
  context.on("console", (message) => {
    if (message.type() === "error") problems.push(`${message.text()} (${message.location().url})`);
  });
  context.on("weberror", (error) => problems.push(error.error().stack ?? String(error.error())));
  context.on("request", (request) => {
    const { protocol, origin } = new URL(request.url());
    if (protocol !== "data:" && !origins.includes(origin))
      problems.push(`Request to ${request.url()}`);
  });
}

/**
 * Serves the built site from a sub-path for the tests of one file. A page is closed when its test
 * ends, and the test fails if `watch` noted anything.
 */
export function useSite() {
  let server;
  let browser;
  let browserArgs;
  const problems = [];

  async function browserWith(args) {
    if (browserArgs !== String(args)) {
      await browser?.close();
      browser = await chromium.launch({ executablePath: await chromiumPath(), args });
      browserArgs = String(args);
    }
    return browser;
  }

  beforeAll(async () => {
    if (!existsSync(SITE_DIR))
      throw new Error(`No built site in ${SITE_DIR}: run "npm run build".`);
    server = await serveSite();
  });
  afterEach(async () => {
    const noted = [...problems];
    for (const context of browser?.contexts() ?? []) await context.close();
    problems.length = 0;
    expect(noted, "errors in the page, and requests to other origins").toEqual([]);
  });
  afterAll(async () => {
    await browser?.close();
    await server?.close();
  });

  const url = (path) => new URL(path, server.url).href;

  /**
   * Opens a path of the site, such as "audio/", or the full URL of a test's own server. `args` are
   * Chromium's flags, `initScript` runs before the page's scripts, and the other options are those
   * of Playwright's `newContext`.
   */
  async function open(path, { args = [], initScript, ...options } = {}) {
    // Without its service worker, the image page is spared a reload in each new context.
    const settings = { viewport: WIDE, serviceWorkers: "block", ...options };
    const context = await (await browserWith(args)).newContext(settings);
    context.setDefaultTimeout(PATIENCE_MS);
    watch(context, [new URL(server.url).origin, new URL(url(path)).origin], problems);
    const page = await context.newPage();
    if (initScript) await page.addInitScript(initScript);
    await page.goto(url(path));
    return page;
  }

  return { url, open };
}

/** `expect.poll`, with the patience that a busy machine needs. */
export const eventually = (read) => expect.poll(read, { timeout: PATIENCE_MS, interval: 100 });
