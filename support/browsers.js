// A static server on the loopback address, and Chromium, Firefox or WebKit to visit it.
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import puppeteer from "puppeteer-core";
import { launchWebKit } from "./webkit.js";

const TYPES = {
  ".css": "text/css",
  ".html": "text/html",
  ".js": "text/javascript",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

export const ISOLATED = {
  "cross-origin-opener-policy": "same-origin",
  "cross-origin-embedder-policy": "require-corp",
};

/** `requests` lists the paths that were asked for. `editHtml` may change each page. */
export async function serve(folder, headers = {}, editHtml = (html) => html) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const path = new URL(request.url, "http://127.0.0.1").pathname.replace(/\/$/, "/index.html");
    requests.push(path);
    const body = await readFile(join(folder, path)).catch(() => undefined);
    response.writeHead(body ? 200 : 404, {
      "content-type": TYPES[extname(path)] ?? "text/plain",
      ...headers,
    });
    response.end(body && path.endsWith(".html") ? editHtml(String(body)) : body);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const { port } = server.address();
  const close = () => new Promise((resolve) => server.close(resolve).closeAllConnections());
  return { url: `http://127.0.0.1:${port}/`, port, requests, close };
}

export async function freePort() {
  const { port, close } = await serve(".");
  await close();
  return String(port);
}

const LAUNCH_OPTIONS = {
  Chromium: () => ({
    executablePath: process.env.CHROMIUM_PATH,
    args: [
      "--disable-quic",
      "--disable-component-update",
      ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
    ],
  }),
  Firefox: () => ({
    browser: "firefox",
    executablePath: process.env.FIREFOX_PATH,
    // With no sound device, an AudioContext would never start.
    extraPrefsFirefox: { "media.cubeb.force_mock_context": true },
  }),
};

/**
 * One tab of a browser: `goto(url)`, `evaluate(source)`, `click(xpath)`, which waits for its
 * element, and `close()`. `errors` lists the uncaught exceptions, where the browser tells of them.
 */
export async function launch(browserName, timeoutMs = 120_000) {
  if (browserName === "WebKit") {
    return { ...(await launchWebKit(await freePort(), timeoutMs)), errors: [] };
  }
  const browser = await puppeteer.launch({
    ...LAUNCH_OPTIONS[browserName](),
    protocolTimeout: timeoutMs,
  });
  const page = await browser.newPage();
  page.setDefaultTimeout(timeoutMs);
  const errors = [];
  page.on("pageerror", (error) => errors.push(String(error)));
  return {
    goto: (url) => page.goto(url),
    evaluate: (source) => page.evaluate(source),
    click: (xpath) => page.locator(`xpath/${xpath}`).click(),
    close: () => browser.close(),
    errors,
  };
}

/** Opens a page, and gives the value that it puts in `globalThis.outcome`. */
export async function outcomeAt(url, browserName = "Chromium", { timeoutMs = 120_000 } = {}) {
  const { goto, evaluate, close, errors } = await launch(browserName, timeoutMs);
  try {
    await goto(url);
    for (const end = Date.now() + timeoutMs; Date.now() < end && errors.length === 0;) {
      // A development server may reload the page meanwhile.
      const outcome = await evaluate("globalThis.outcome").catch(() => undefined);
      if (outcome) return outcome;
      await new Promise((resolve) => setTimeout(resolve, 250));
    }
    return { error: errors.join("\n") || "The page gave no outcome." };
  } finally {
    await close();
  }
}
