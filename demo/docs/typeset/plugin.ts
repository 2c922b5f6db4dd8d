import { readFileSync } from "node:fs";
import { extname, join } from "node:path";
import type { Plugin } from "vite";
import { typesetManual } from "./manual.ts";

const TEMPLATE = "docs/index.html";

/** Makes /docs/ from the repository's Markdown. */
export function manual(): Plugin {
  return {
    name: "site-manual",
    enforce: "post",

    generateBundle(_, bundle) {
      const template = bundle[TEMPLATE];
      if (template?.type !== "asset") return;
      for (const [name, source] of typesetManual(String(template.source))) {
        if (name === "index.html") template.source = source;
        else this.emitFile({ type: "asset", fileName: `docs/${name}`, source });
      }
    },

    configureServer(server) {
      async function fileNamed(name: string): Promise<string | Uint8Array | undefined> {
        const html = readFileSync(join(server.config.root, TEMPLATE), "utf8");
        return typesetManual(await server.transformIndexHtml(`/${TEMPLATE}`, html)).get(name);
      }
      server.middlewares.use(({ url = "" }, response, next) => {
        const match = /^\/docs\/([\w-]+\.(?:html|json|png|svg|webp))?(?:\?|$)/.exec(url);
        if (!match) return next();
        const name = match[1] ?? "index.html";
        // A browser tells the other kinds by their content.
        const type = { ".html": "text/html", ".svg": "image/svg+xml" }[extname(name)];
        const headers = { ...server.config.server.headers, ...(type && { "Content-Type": type }) };
        fileNamed(name).then(
          (file) => (file ? response.writeHead(200, headers).end(file) : next()),
          next,
        );
      });
    },
  };
}
