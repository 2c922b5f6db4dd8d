// A static server on the loopback address, and Chromium or Firefox to visit it.
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import puppeteer from "puppeteer-core";

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".wasm": "application/wasm" };

export const ISOLATED = {
  "cross-origin-opener-policy": "same-origin",
  "cross-origin-embedder-policy": "require-corp",
};

/** `requests` lists the paths that were asked for. */
export async function serve(folder, headers = {}) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const path = new URL(request.url, "http://127.0.0.1").pathname.replace(/\/$/, "/index.html");
    requests.push(path);
    const body = await readFile(join(folder, path)).catch(() => undefined);
    response.writeHead(body ? 200 : 404, {
      "content-type": TYPES[extname(path)] ?? "text/plain",
      ...headers,
    });
    response.end(body);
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
  Firefox: () => ({ browser: "firefox", executablePath: process.env.FIREFOX_PATH }),
};

/** Opens a page, and gives the value that it puts in `globalThis.outcome`. */
export async function outcomeAt(url, browserName = "Chromium", { timeoutMs = 120_000 } = {}) {
  const browser = await puppeteer.launch({
    ...LAUNCH_OPTIONS[browserName](),
    protocolTimeout: timeoutMs,
  });
  try {
    const page = await browser.newPage();
    const errors = [];
    page.on("pageerror", (error) => errors.push(String(error)));
    await page.goto(url, { timeout: timeoutMs });
    for (const end = Date.now() + timeoutMs; Date.now() < end && errors.length === 0;) {
      // A development server may reload the page meanwhile.
      const outcome = await page.evaluate("globalThis.outcome").catch(() => undefined);
      if (outcome) return outcome;
      await new Promise((resolve) => setTimeout(resolve, 250));
    }
    return { error: errors.join("\n") || "The page gave no outcome." };
  } finally {
    await browser.close();
  }
}
