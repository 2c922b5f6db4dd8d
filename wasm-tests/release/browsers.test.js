// The package in a page: with no bundler, and through each of the usual ones.
import { readdirSync, readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { freePort, ISOLATED, outcomeAt, serve } from "../../support/browsers.js";
import { consumer } from "./support/consumer.js";

const FITS = { threads: 1, variance: 8, asyncMatches: true };
const WORKS = { ...FITS, audioMatches: true };
const MAIN = 'import { checkPage, report } from "./checks.js"; report(checkPage());';
const page = (script) =>
  `<!doctype html><title>Consumer</title><link rel="icon" href="data:,"><script type="module" src="${script}"></script>`;

async function served(folder, headers) {
  const server = await serve(folder, headers);
  onTestFinished(server.close);
  return server;
}

const binariesIn = ({ requests }) =>
  requests
    .filter((path) => path.endsWith(".wasm"))
    .map((path) => path.split("/").at(-1))
    .sort();

/** With no bundler the imports name files, here at `base`. */
function plainSite(base, main = MAIN) {
  const site = consumer({
    files: {
      "index.html": page("main.js"),
      "main.js": main,
      "own-worker.js":
        'import { checkFits } from "./checks.js"; checkFits().then(postMessage, (error) => postMessage({ error: String(error) }));',
    },
  });
  const rewrite = `
    const text = fs.readFileSync("checks.js", "utf8");
    fs.writeFileSync("checks.js", text.replace(/"linear-factors\\/?(\\w*)"/g, (_, name) => \`"${base}node_modules/linear-factors/dist/\${name || "index"}.js"\`));`;
  site.run("node", "-e", rewrite);
  return site;
}

describe.each(["Chromium", "Firefox", "WebKit"])("with no bundler, in %s", (browser) => {
  const build = browser === "WebKit" ? "simd" : "relaxed-simd";
  const binaries = ["audio-", "image-", ""].map((prefix) => `${prefix}${build}.wasm`);

  test("under a strict content security policy, with one binary for each entry point", async () => {
    const policy = {
      "content-security-policy": "default-src 'self' data:; script-src 'self' 'wasm-unsafe-eval'",
    };
    const server = await served(plainSite("./").folder, policy);
    expect(await outcomeAt(server.url, browser)).toEqual(WORKS);
    expect(binariesIn(server)).toEqual(binaries);
  });

  test("cross-origin isolated, where a large job gets threads", async () => {
    const server = await served(plainSite("./").folder, ISOLATED);
    // WebKit hides the true count.
    const cores =
      browser === "WebKit" ? (availableParallelism() < 8 ? 4 : 8) : availableParallelism();
    const threads = Math.min(cores, 8);
    expect(await outcomeAt(server.url, browser)).toEqual({ ...WORKS, threads });
    expect(binariesIn(server)).toEqual(
      [...binaries, ...(threads > 1 ? [`${build}-threads.wasm`] : [])].sort(),
    );
  });

  test.each([{}, ISOLATED])(
    "from a second origin, as from a CDN, with the headers %o",
    async (headers) => {
      const cdn = await served(consumer().folder, {
        "access-control-allow-origin": "*",
        "cross-origin-resource-policy": "cross-origin",
      });
      const policy = `script-src 'self' 'wasm-unsafe-eval' ${cdn.url}; connect-src ${cdn.url}; worker-src blob: ${cdn.url}`;
      const server = await served(plainSite(cdn.url).folder, {
        ...headers,
        "content-security-policy": policy,
      });
      expect(await outcomeAt(server.url, browser)).toEqual({
        ...WORKS,
        threads: expect.any(Number),
      });
    },
  );

  test("inside the user's own worker", async () => {
    const main =
      'new Worker("own-worker.js", { type: "module" }).onmessage = ({ data }) => (globalThis.outcome = data);';
    const server = await served(plainSite("./", main).folder);
    expect(await outcomeAt(server.url, browser)).toEqual(FITS);
  });
});

describe("with no configuration", () => {
  const files = { "index.html": page("./main.js"), "main.js": MAIN };

  test("Vite 8 serves it and builds it", async () => {
    const site = consumer({ packages: ["vite@8"], files });
    expect(
      await outcomeAt(await site.serveWith("vite", ["--host", "127.0.0.1"], await freePort())),
    ).toEqual(WORKS);
    site.tool("vite", "build");
    expect(await outcomeAt((await served(join(site.folder, "dist"))).url)).toEqual(WORKS);
    expect(await outcomeAt((await served(join(site.folder, "dist"), ISOLATED)).url)).toMatchObject({
      asyncMatches: true,
    });
  });

  test("webpack 5 builds it, with no warning but about size", async () => {
    const site = consumer({
      packages: ["webpack@5", "webpack-cli@6"],
      files: { "dist/index.html": page("./main.js"), "main.js": MAIN },
    });
    const printed = site.tool("webpack", "./main.js", "--mode", "production", "--no-performance");
    expect(printed).not.toMatch(/warning/i);
    expect(await outcomeAt((await served(join(site.folder, "dist"))).url)).toEqual(WORKS);
  });

  test("Next.js renders it on the server and runs it in the page", async () => {
    const site = consumer({
      packages: ["next@16", "react@19", "react-dom@19"],
      files: {
        "app/layout.js": "export default ({ children }) => <html><body>{children}</body></html>;",
        "app/page.js": `"use client";
          import { useEffect } from "react";
          import { Matrix } from "linear-factors";
          import { checkPage, report } from "../checks.js";
          export default function Page() {
            useEffect(() => report(checkPage()), []);
            return <p>{"rows: " + Matrix.from([[1], [2]]).rows}</p>;
          }`,
      },
    });
    site.tool("next", "build");
    const url = await site.serveWith(
      "next",
      ["start", "--hostname", "127.0.0.1"],
      await freePort(),
    );
    expect(await (await fetch(url)).text()).toContain("rows: 2");
    expect(await outcomeAt(url)).toEqual(WORKS);
  });
});

test.each([
  ["vite", ["vite@8"], ["build"]],
  ["webpack", ["webpack@5", "webpack-cli@6"], ["./main.js", "--mode", "production"]],
])(
  "%s copies only the binaries of the entry point that is imported",
  async (tool, packages, args) => {
    const main = `import { PCA } from "linear-factors/pca";
    PCA.fitAsync([[0], [4]]).then((model) => (globalThis.outcome = model.explainedVariance[0]));`;
    const html = page("./main.js");
    const site = consumer({
      packages,
      files: { "index.html": html, "dist/index.html": html, "main.js": main },
    });
    site.tool(tool, ...args);
    const sizes = (folder, pattern) =>
      readdirSync(join(site.folder, folder), { recursive: true })
        .filter((name) => pattern.test(name))
        .map((name) => readFileSync(join(site.folder, folder, name)).length)
        .sort();
    expect(sizes("dist", /\.wasm$/)).toEqual(
      sizes("node_modules/linear-factors/dist", /^pca-.*\.wasm$/),
    );
    expect(await outcomeAt((await served(join(site.folder, "dist"))).url)).toBe(8);
  },
);

test("Vite 7 serves it once it is left out of pre-bundling", async () => {
  const config = 'export default { optimizeDeps: { exclude: ["linear-factors"] } };';
  const site = consumer({
    packages: ["vite@7"],
    files: { "index.html": page("./main.js"), "main.js": MAIN, "vite.config.js": config },
  });
  expect(
    await outcomeAt(await site.serveWith("vite", ["--host", "127.0.0.1"], await freePort())),
  ).toEqual(WORKS);
});
