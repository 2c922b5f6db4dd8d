import { readFileSync } from "node:fs";
import { join } from "node:path";
import { normalizePath, type Plugin } from "vite";
import { typesetLesson } from "./chapters.ts";

const FOLDER = normalizePath(join(import.meta.dirname, ".."));
const EMBED_PAGE = /\/lesson\/embed\/([\w-]+)\/(index\.html)?$/;

/** Every browser that runs the package reads WOFF2, so KaTeX's other font formats are left out. */
const woff2Only = {
  postcssPlugin: "woff2-only",
  Once(sheet: { replaceValues(pattern: RegExp, text: string): unknown }): void {
    sheet.replaceValues(/,url\([^)]+\.(woff|ttf)\) format\("\w+"\)/g, "");
  },
};

/** Fills in a page's `<!-- lesson:name -->` comments. */
function fill(html: string, parts: Record<string, string>): string {
  return html.replace(/<!-- lesson:(\w+) -->/g, (_, name) => parts[name]);
}

/** Typesets the lesson, and gives each of its figures a page at lesson/embed/<id>/. */
export function lesson(): Plugin {
  let typeset = typesetLesson();

  function embedPage(path: string): string | undefined {
    const id = EMBED_PAGE.exec(path)?.[1];
    const figure = typeset.figures.find((figure) => figure.id === id);
    if (!figure) return undefined;
    return fill(readFileSync(join(FOLDER, "embed.html"), "utf8"), { ...figure });
  }

  return {
    name: "site-lesson",
    enforce: "pre",

    config() {
      const input = typeset.figures.map(({ id }) => `${FOLDER}/embed/${id}/index.html`);
      return { build: { rolldownOptions: { input } }, css: { postcss: { plugins: [woff2Only] } } };
    },
    resolveId: { filter: { id: EMBED_PAGE }, handler: (id) => id },
    load: { filter: { id: EMBED_PAGE }, handler: embedPage },

    transformIndexHtml: {
      order: "pre",
      handler: (html) => fill(html, { contents: typeset.contents, chapters: typeset.chapters }),
    },

    configureServer(server) {
      server.watcher.on("change", (file) => {
        if (!/lesson.(chapters|snippets|exercises)/.test(file)) return;
        try {
          typeset = typesetLesson();
          server.ws.send({ type: "full-reload" });
        } catch (error) {
          server.config.logger.error(`${file}: ${error}`);
        }
      });
      server.middlewares.use(({ url = "" }, response, next) => {
        const [path] = url.split("?");
        const html = embedPage(path);
        if (!html) return next();
        server.transformIndexHtml(path.replace(/\/$/, "/index.html"), html).then((page) => {
          const headers = { ...server.config.server.headers, "Content-Type": "text/html" };
          response.writeHead(200, headers).end(page);
        }, next);
      });
    },
  };
}
